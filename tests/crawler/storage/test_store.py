import asyncio
import errno
import gzip
import itertools
import signal
import subprocess
import sys
import time
import zlib

import pytest
from warcio.archiveiterator import ArchiveIterator

import motvec
from motvec.crawler.storage.store import Store
from motvec.crawler.storage.warc import WarcFiles
from sites import Reply, french, linked, page, stored

PAGES = 30
PATHS = sorted(f"/{n}" for n in range(PAGES))
ARCHIVE_MB = 0.006  # about four pages


@pytest.fixture
def tree(website):
    """Each page leads to three more, and to one that robots.txt forbids."""
    children = {
        n: [f"/{c}" for c in range(3 * n + 1, 3 * n + 4) if c < PAGES] for n in range(PAGES)
    }
    pages = {f"/{n}": page(french(n), [*links, f"/prive/{n}"]) for n, links in children.items()}
    return website({"/robots.txt": "User-agent: *\nDisallow: /prive", "*": pages.get})


def interrupt(site, out, requests, signal_number):
    """Run the command, signal it while it waits for a response, and give its exit status."""
    pages = site.routes["*"]

    def reply(path):
        if len(site.log) == requests:
            process.send_signal(signal_number)
            process.wait(60)
        return pages(path)

    site.routes["*"] = reply
    command = [sys.executable, "-m", "motvec", "crawl", f"{site.url}/0", "-o", out, "--delay", "0"]
    with subprocess.Popen([*command, "--archive-size", str(ARCHIVE_MB)]) as process:
        status = process.wait(60)
    site.routes["*"] = pages
    return status


@pytest.mark.slow
def test_a_killed_crawl_resumes_and_stores_each_page_once(tree, crawl, out):
    assert interrupt(tree, out, 16, signal.SIGKILL) == -signal.SIGKILL
    assert 0 < len(stored(out)) < PAGES
    killed = time.time()
    summary = crawl(f"{tree.url}/0", archive_size=ARCHIVE_MB, delay=20)
    assert stored(out) == PATHS
    assert (summary["pages"], summary["refused"]) == (PAGES, {"robots.txt": PAGES})
    assert not [path for path in tree.asked if path.startswith("/prive")]
    assert not [request for request in tree.log if killed < request.start < killed + 20]
    files = sorted((out / "archives").iterdir())
    assert [file.name for file in files] == [f"{n:05}.warc.gz" for n in range(len(files))]
    assert len(files) > 2


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_fetched_in_closed_archives(tree, out):
    assert interrupt(tree, out, 8, signal.SIGINT) == 130
    assert stored(out) == sorted(path for path in tree.asked[:8] if path in PATHS)
    assert not list(out.glob("archives/*.open"))


@pytest.mark.parametrize("pages_written", [1, 7, 8])
@pytest.mark.slow
def test_a_full_disk_loses_no_page(tree, crawl, out, monkeypatch, pages_written):
    write, counter = WarcFiles.write, itertools.count()

    def failing(self, response):
        write(self, response)
        if next(counter) == pages_written:
            self.sync()
            [archive] = out.glob("archives/*.open")
            archive.write_bytes(archive.read_bytes() + b"\x1f\x8b\x08")
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "commit_if_due", Store.commit)
        patch.setattr(WarcFiles, "write", failing)
        with pytest.raises(OSError, match="No space"):
            crawl(f"{tree.url}/0", archive_size=ARCHIVE_MB)
    assert crawl(f"{tree.url}/0", max_pages=12)["pages"] == len(set(stored(out))) == 12
    assert len(stored(out)) == 12
    assert len([path for path in tree.asked if path in PATHS]) == 13


def test_headers_that_are_not_ascii_are_archived_as_sent(website, crawl, out):
    sent = b"HTTP/1.1 404 Non trouv\xe9\r\nX-Nom: \xe9t\xc3\xa9\r\nContent-Length: 0\r\n\r\n"
    crawl(website(linked("/a") | {"/a": sent}), contact="équipe@example.org")
    content = gzip.decompress(motvec.Crawl(out).archives[0].read_bytes())
    assert sent in content
    assert "(+équipe@example.org)\r\nAccept".encode() in content


def test_records_are_warc_1_1_with_digests_each_compressed_alone(website, crawl, out):
    body = gzip.compress(page("Le cœur d’or de la forêt.").encode("cp1252"))
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/html; charset=ISO-8859-1"}
    site = website({"/": Reply(lambda: [body[:20], body[20:]], 200, headers)})
    assert crawl(site)["words"] == 6
    [archive] = motvec.Crawl(out).archives
    with archive.open("rb") as file:
        records = [
            (record, record.content_stream().read())
            for record in ArchiveIterator(file, check_digests="raise")
        ]
    [(info, facts), (request, _), (response, content)] = records
    assert [record.rec_type for record, _ in records] == ["warcinfo", "request", "response"]
    assert all(r.rec_headers.protocol == "WARC/1.1" and r.digest_checker.passed for r, _ in records)
    assert b"(+a@example.org)" in facts
    assert info.rec_headers["WARC-Filename"] == archive.name
    assert request.http_headers["Host"] == site.host
    assert request.rec_headers["WARC-Concurrent-To"] == response.rec_headers["WARC-Record-ID"]
    assert response.http_headers["Transfer-Encoding"] is None
    assert content == gzip.decompress(body)
    assert zlib.decompressobj(31).decompress(archive.read_bytes()).count(b"WARC/1.1") == 1


def test_a_finished_crawl_asks_for_nothing_more(website, crawl, out):
    site = website(linked("/a"))
    first, asked = crawl(site), len(site.log)
    assert crawl(site) == first
    assert (len(site.log), len(motvec.Crawl(out).archives)) == (asked, 1)


def test_a_lost_or_damaged_frontier_never_costs_the_archives(website, crawl, out):
    site = website(linked("/a"))
    crawl(site)
    (out / "frontier.sqlite").write_bytes(b"pas une base" * 100)
    with pytest.raises(motvec.FileError, match=r"frontier\.sqlite: file is not a database"):
        crawl(site)
    (out / "frontier.sqlite").unlink()
    with pytest.raises(motvec.FileError, match="cannot go on"):
        crawl(site)
    assert stored(out) == ["/", "/a"]


def test_it_runs_inside_an_event_loop_as_in_a_notebook(website, crawl):
    async def cell():
        return crawl(website(linked("/a")))

    assert asyncio.run(cell())["pages"] == 2
