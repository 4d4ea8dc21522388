import gzip
import random
import zlib
from itertools import accumulate

import pytest

import motvec
from archives_made import ENGLISH, SENTENCES, arc_records, http, page, record, response
from motvec.corpus.readers import read_records
from motvec.corpus.records import MAX_BODY_BYTES, Record

WARC = [response(page(sentence)) for sentence in SENTENCES[:3]]
ARC = arc_records(*map(page, SENTENCES[:2]))


def read(path, content):
    """The records that come out, and the damage reported after them."""
    path.write_bytes(content)
    records = []
    try:
        records.extend(read_records(path))
    except motvec.FileError as error:
        return records, str(error)
    return records, None


def by_record(records):
    return b"".join(map(gzip.compress, records))


def whole_file(records):
    return gzip.compress(b"".join(records))


def recoverable(compressed):
    """All that zlib can make of gzip members, the last of which may be cut."""
    plain = b""
    while compressed:
        member = zlib.decompressobj(31)
        plain += member.decompress(compressed)
        compressed = member.unused_data
    return plain


@pytest.mark.parametrize("store", [b"".join, by_record, whole_file])
@pytest.mark.parametrize("records", [WARC[:2], ARC], ids=["warc", "arc"])
def test_pages_come_with_their_address_and_date(corpus_of, records, store):
    corpus = corpus_of(store(records))
    assert [document.text for document in corpus] == SENTENCES[:2]
    assert {document.url.partition(":")[2] for document in corpus} == {"//exemple.fr/"}
    assert {document.date for document in corpus} == {"2024-03-12T08:00:00Z"}
    assert corpus.summary["damaged"] == []


def test_wet_text_is_not_taken_for_html(corpus_of):
    text = f"{SENTENCES[0]}\nLa balise <b> met le texte en gras."
    corpus = corpus_of(by_record([record(text.encode(), "conversion", media="text/plain")]))
    assert [document.text for document in corpus] == [text]


@pytest.mark.parametrize(("records", "gap"), [(WARC[:2], 4), (ARC, 1)], ids=["warc", "arc"])
def test_a_plain_archive_cut_at_any_byte(tmp_path, records, gap):
    path, content = tmp_path / "cut", b"".join(records)
    intact, _ = read(path, content)
    ends = list(accumulate(map(len, records)))
    for cut in range(len("filedesc://"), len(content)):
        whole = sum(end - gap <= cut for end in ends)
        start = [0, *ends][whole]
        found, damage = read(path, content[:cut])
        assert found == intact[:whole], cut
        if cut <= start:  # between two records, where nothing can show it
            assert damage is None, cut
        else:
            assert damage.startswith(f"{path}: the record at offset {start:,} "), cut


@pytest.mark.parametrize("store", [by_record, whole_file])
def test_a_gzipped_archive_cut_at_any_byte(tmp_path, store):
    path, content = tmp_path / "cut.warc.gz", store(WARC)
    intact, _ = read(path, content)
    ends = list(accumulate(map(len, WARC)))
    between = [len(by_record(WARC[:n])) for n in (1, 2)] if store is by_record else []
    for cut in range(1, len(content)):
        size = len(recoverable(content[:cut]))
        found, damage = read(path, content[:cut])
        if size >= len("WARC/1"):
            assert found == intact[: sum(end - 4 <= size for end in ends)], cut
        if cut in between:
            assert damage is None
        else:
            assert damage.startswith(f"{path}: the compressed data is "), cut
            assert f" at byte {cut:,}." in damage


def test_a_cut_is_in_the_summary_and_the_rest_is_kept(corpus_of):
    corpus = corpus_of(by_record(WARC)[:-40], "cut.warc.gz")
    assert [document.text for document in corpus] == SENTENCES[:2]
    assert corpus.summary["dropped"] == {"damaged": 1}
    [damage] = corpus.summary["damaged"]
    assert damage["path"].endswith("cut.warc.gz")
    assert f"offset {len(WARC[0] + WARC[1])} (uncompressed) is cut short" in damage["cause"]


@pytest.mark.parametrize("junk", [b"\0" * 300, b"cinq mots font un titre\r\n", b"WARC/9.9\r\n"])
def test_junk_between_records_is_reported(tmp_path, junk):
    found, damage = read(tmp_path / "junk.warc", WARC[0] + junk + WARC[1])
    assert [item.body for item in found] == [page(SENTENCES[0])]
    assert f"offset {len(WARC[0])} " in damage


@pytest.mark.parametrize("records", [WARC, ARC], ids=["warc", "arc"])
def test_changed_bytes_never_raise_anything_but_damage(tmp_path, records):
    chance, damaged = random.Random(0), 0
    for _ in range(150):
        content = bytearray(b"".join(records))
        for _ in range(5):
            content[chance.randrange(12, len(content))] = chance.choice(b"\0\n :-9a\xff")
        damaged += read(tmp_path / "changed", content)[1] is not None
    assert 0 < damaged < 150


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (response(page(SENTENCES[1]), status="404 Not Found"), "HTTP error"),
        (response(page(SENTENCES[1]), status="503 Unavailable"), "HTTP error"),
        (response(page(SENTENCES[1]), status="301 Moved"), "redirect"),
        (response(b"", status="304 Not Modified"), "revisit"),
        (record(http(b""), "revisit"), "revisit"),
        (response(b"\x89PNG\r\n", "Content-Type: image/png"), "not text"),
        (record(b"GET / HTTP/1.1\r\n\r\n", "request"), "archive metadata"),
        (record(b"exemple.fr. IN A", url="dns:exemple.fr", media="text/dns"), "archive metadata"),
        (response(b"Allow: /", url="https://exemple.fr/robots.txt"), "archive metadata"),
        (response(page()), "empty"),
        (response(page(ENGLISH)), "not French"),
        (response(b"<ul><li>" * 600), "too large"),
        (response(b"\x1f\x8b" + b"\xff" * 50), "undecodable"),
        (response(page(SENTENCES[0]), url="https://exemple.fr/copie"), "duplicate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_skipped_record_has_its_reason(corpus_of, entry, reason):
    corpus = corpus_of(WARC[0] + entry + WARC[2])
    assert corpus.summary["dropped"] == {reason: 1}
    assert [document.text for document in corpus] == [SENTENCES[0], SENTENCES[2]]


def test_a_record_over_the_limit_does_not_hide_the_next(corpus_of):
    corpus = corpus_of(response(b" " * (MAX_BODY_BYTES + 1)) + WARC[0])
    assert (corpus.summary["dropped"], len(corpus)) == ({"too large": 1}, 1)


def test_the_servers_charset_is_read_as_in_a_browser(corpus_of):
    body = b"<p>Elle a un c\x9cur d\x92or.</p>"
    corpus = corpus_of(response(body, 'Content-Type: text/html; charset="ISO-8859-1"'))
    assert [document.text for document in corpus] == ["Elle a un cœur d’or."]


def test_no_real_archive_is_taken_for_damaged(data):
    paths = [path for path in (data / "warc").rglob("*") if path.is_file()]
    pages = {
        path.name: sum(isinstance(item, Record) for item in read_records(path)) for path in paths
    }
    assert pages["encodings.warc.gz"] == 13
    for name in ("example.arc.gz", "whirlwind.warc.wet.gz", "example-wholefile-gzip.warc.gz"):
        assert pages[name] == 1


def test_a_real_page_stored_13_ways_is_one_document(data, tmp_path):
    summary = motvec.build_corpus(data / "warc/encodings.warc.gz", tmp_path / "corpus").summary
    assert (summary["documents"], summary["dropped"]) == (1, {"duplicate": 12})
    assert summary["dropped_lines"]["repeated"] >= 12 * summary["lines"]
