import asyncio
import errno
import gzip
import json
import signal
import subprocess
import sys
import time
import zlib

import pytest
from warcio.archiveiterator import ArchiveIterator

import motvec
from motvec.crawler.storage import store
from motvec.crawler.storage import warc as archives
from sites import Reply, french, linked, page, stored

PAGES = 120


def tree():
    """Each page leads to three more, and to one that robots.txt forbids."""
    children = {
        n: [f"/{c}" for c in range(3 * n + 1, 3 * n + 4) if c < PAGES] for n in range(PAGES)
    }
    routes = {f"/{n}": page(french(n), [*links, f"/prive/{n}"]) for n, links in children.items()}
    return routes | {"/robots.txt": "User-agent: *\nDisallow: /prive\nCrawl-delay: 0.03"}


def start(site, out):
    command = [sys.executable, "-m", "motvec", "crawl", f"{site.url}/0", "-o", out, "--json"]
    return subprocess.Popen(
        [*command, "--delay", "0", "--archive-size", "0.03"], stdout=subprocess.PIPE
    )


def wait_for(site, requests, process):
    deadline = time.monotonic() + 60
    while len(site.log) < requests:
        assert time.monotonic() < deadline
        assert process.poll() is None
        time.sleep(0.005)


def test_a_crawl_killed_three_times_stores_each_page_once(website, out):
    site = website(tree())
    for requests in (10, 55, 100):
        with start(site, out) as process:
            wait_for(site, requests, process)
            process.kill()
    with start(site, out) as process:
        summary = json.load(process.stdout)
    assert stored(out) == sorted(f"/{n}" for n in range(PAGES))
    assert (summary["pages"], summary["refused"]) == (PAGES, {"robots.txt": PAGES})
    assert not [path for path in site.asked if path.startswith("/prive")]
    assert min(site.gaps()) >= 0.03
    files = sorted((out / "archives").iterdir())
    assert [file.name for file in files] == [f"{n:05}.warc.gz" for n in range(len(files))]
    assert len(files) > 2
    check = subprocess.run([sys.executable, "-m", "warcio.cli", "check", *files], check=False)
    assert check.returncode == 0


def test_ctrl_c_keeps_what_was_fetched_in_closed_archives(website, out):
    site = website(tree())
    with start(site, out) as process:
        wait_for(site, 8, process)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert len(stored(out)) >= len([path for path in site.asked if path[1:].isdigit()]) - 1
    assert not list(out.glob("archives/*.open"))


def test_a_full_disk_loses_no_page(website, crawl, out, monkeypatch):
    site = website(linked(*(f"/{n}" for n in range(10))))
    write = archives.Archives.write

    def half_written(self, answer):
        write(self, answer)
        if len(site.log) == 8:
            self._file.write(b"\x1f\x8b\x08")
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(store, "_COMMIT_SECONDS", 0)
        patch.setattr(archives.Archives, "write", half_written)
        with pytest.raises(OSError, match="No space"):
            crawl(site)
    assert crawl(site)["pages"] == 11
    assert stored(out) == ["/", *(f"/{n}" for n in range(10))]
    assert len([path for path in site.asked if path[1:].isdigit()]) == 11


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
