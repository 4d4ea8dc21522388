import gzip
import io
import random
import zlib
from itertools import accumulate

import pytest
from warcio.archiveiterator import ArchiveIterator

import motvec
from archives_made import ENGLISH, SENTENCES, arc_records, http, page, record, response
from motvec.corpus.readers.detection import Kind
from motvec.corpus.readers.dispatch import read_records
from motvec.corpus.readers.reading import Reading
from motvec.corpus.records import MAX_BODY_BYTES, Dropped, Record

WARC = [response(page(sentence)) for sentence in SENTENCES[:3]]
ARC = arc_records(*map(page, SENTENCES[:2]))


def read(path, content):
    """The records that come out, and the causes of damage."""
    path.write_bytes(content)
    records, causes = [], []
    try:
        for item in read_records(Kind.ARCHIVE, Reading(path)):
            if isinstance(item, Dropped) and item.cause:
                causes.append(item.cause)
            else:
                records.append(item)
    except motvec.FileError as error:
        causes.append(error.cause)
    return records, causes


def bodies(records):
    return [item.body for item in records]


def by_record(records):
    return b"".join(map(gzip.compress, records))


def whole_file(records):
    return gzip.compress(b"".join(records))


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
@pytest.mark.slow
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
            assert damage == [], cut
        else:
            assert [f"the record at byte {start:,} " in cause for cause in damage] == [True], cut


def test_an_archive_gzipped_by_record_cut_at_any_byte(tmp_path):
    path, content = tmp_path / "cut.warc.gz", by_record(WARC)
    intact, _ = read(path, content)
    starts = [len(by_record(WARC[:n])) for n in range(3)]
    for cut in range(starts[1], len(content)):
        whole = sum(start <= cut for start in starts[1:])
        cause = f"the record at byte {starts[whole]:,} is cut short."
        assert read(path, content[:cut]) == (intact[:whole], [] if cut in starts else [cause]), cut


def test_an_archive_gzipped_whole_cut_at_any_byte(tmp_path):
    path, content = tmp_path / "cut.warc.gz", whole_file(WARC)
    intact, _ = read(path, content)
    ends = list(accumulate(map(len, WARC)))
    for cut in range(2, len(content)):
        size = len(zlib.decompressobj(31).decompress(content[:cut]))
        found, [damage] = read(path, content[:cut])
        assert found == intact[: sum(end - 4 <= size for end in ends)], cut
        assert damage.startswith("the compressed data is "), cut
        assert f" at byte {cut:,}." in damage


@pytest.mark.parametrize("victim", [0, 1])
@pytest.mark.slow
def test_any_changed_byte_of_a_gzip_member_costs_its_record_at_most(tmp_path, victim):
    members = list(map(gzip.compress, WARC))
    start, pages = len(b"".join(members[:victim])), list(map(page, SENTENCES[:3]))
    for place in [*range(3), *range(10, len(members[victim]))]:  # gzip checks no others
        content = bytearray(b"".join(members))
        content[start + place] ^= 0x55
        found, damage = read(tmp_path / "changed.warc.gz", content)
        assert bodies(found) == pages[:victim] + pages[victim + 1 :], place
        assert [f"the record at byte {start} " in cause for cause in damage] == [True], place


@pytest.mark.parametrize("store", [b"".join, by_record, whole_file])
def test_a_record_cut_in_the_middle_of_an_archive_hides_none_after_it(tmp_path, store):
    for cut in range(1, len(WARC[1]) - 4, 3):
        found, damage = read(tmp_path / "resumed", store([WARC[0], WARC[1][:cut], *WARC[::2]]))
        assert bodies(found) == [page(SENTENCES[n]) for n in (0, 0, 2)], cut
        assert len(damage) == 1, cut


def test_damage_is_in_the_summary_and_the_rest_is_kept(corpus_of):
    first, second, third = map(gzip.compress, WARC)
    corpus = corpus_of(first[:20] + second + third[:-40], "cut.warc.gz")
    assert [document.text for document in corpus] == [SENTENCES[1]]
    assert corpus.summary["dropped"] == {"damaged": 2}
    [damage] = corpus.summary["damaged"]
    assert damage["path"].endswith("cut.warc.gz")
    assert damage["cause"] == "the record at byte 0 cannot be read. Faults in all: 2."


@pytest.mark.parametrize("junk", [b"\0" * 200_000, b"cinq mots font un titre\r\n", b"WARC/9.9\r\n"])
@pytest.mark.parametrize("store", [bytes, gzip.compress])
def test_junk_between_records_is_reported(tmp_path, junk, store):
    found, damage = read(tmp_path / "junk.warc", store(WARC[0]) + junk + store(WARC[1]))
    assert bodies(found) == list(map(page, SENTENCES[:2]))
    assert damage == [f"the record at byte {len(store(WARC[0]))} cannot be read."]


@pytest.mark.parametrize("records", [WARC, ARC], ids=["warc", "arc"])
def test_changed_bytes_never_raise_anything_but_damage(tmp_path, records):
    chance, damaged = random.Random(0), 0
    for _ in range(300):
        content = bytearray(b"".join(records))
        for _ in range(5):
            content[chance.randrange(12, len(content))] = chance.choice(b"\0\n :-9a\xff")
        damaged += bool(read(tmp_path / "changed", content)[1])
    assert 0 < damaged < 300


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
        (response(b"<urlset/>", "Content-Type: application/xml"), "not text"),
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


@pytest.mark.parametrize("extra", [1, 1 << 20])
@pytest.mark.slow
def test_a_record_over_the_limit_does_not_hide_the_next(corpus_of, extra):
    corpus = corpus_of(response(b" " * (MAX_BODY_BYTES + extra)) + WARC[0])
    assert (corpus.summary["dropped"], len(corpus)) == ({"too large": 1}, 1)


def test_headers_as_careless_servers_and_crawlers_write_them(corpus_of):
    block = (
        b"HTTP/1.0 200\ncontent-TYPE :text/plain;\n\tcharset=latin1\nContent-Type: image/png\n\n"
    )
    text = "Les élèves sont déjà arrivés à l'école."
    [document] = corpus_of(record(block + text.encode("cp1252"), url="<http://exemple.fr/a b>"))
    assert (document.text, document.url) == (text, "http://exemple.fr/a%20b")


def test_the_servers_charset_is_read_as_in_a_browser(corpus_of):
    body = b"<p>Elle a un c\x9cur d\x92or.</p>"
    corpus = corpus_of(response(body, 'Content-Type: text/html; charset="ISO-8859-1"'))
    assert [document.text for document in corpus] == ["Elle a un cœur d’or."]


def test_real_archives_give_the_records_that_warcio_finds(data, tmp_path):
    pages = {}
    for path in filter(lambda path: path.is_file(), (data / "warc").rglob("*")):
        stored = path.read_bytes()
        found, damage = read(tmp_path / path.name, stored)
        plain = gzip.decompress(stored) if path.suffix == ".gz" else stored
        expected = [
            (entry.rec_headers["WARC-Target-URI"] or "", entry.raw_stream.read(), entry.rec_headers)
            for entry in ArchiveIterator(io.BytesIO(plain), arc2warc=True)
        ]
        assert damage == [], path
        for item, (url, body, header) in zip(found, expected, strict=True):
            assert item.url == url or header["WARC-Type"] == "warcinfo", path
            if isinstance(item, Record):
                assert (item.body, item.date) == (body, header["WARC-Date"]), path
        pages[path.name] = sum(isinstance(item, Record) for item in found)
    assert pages["encodings.warc.gz"] == 13
    for name in ("example.arc.gz", "whirlwind.warc.wet.gz", "example-wholefile-gzip.warc.gz"):
        assert pages[name] == 1


def test_a_real_page_stored_13_ways_is_one_document(data, tmp_path):
    summary = motvec.build_corpus(data / "warc/encodings.warc.gz", tmp_path / "corpus").summary
    assert (summary["documents"], summary["dropped"]) == (1, {"duplicate": 12})
    assert summary["dropped_lines"]["repeated"] >= 12 * summary["lines"]


def test_an_interim_answer_is_passed_over(corpus_of):
    hints = http(b"", "Link: </a.css>; rel=preload", status="103 Early Hints")
    [document] = corpus_of(record(hints * 2 + http(page(SENTENCES[0]))))
    assert document.text == SENTENCES[0]


@pytest.mark.parametrize(
    ("header", "meta", "is_reserved"),
    [
        ("TDM-Reservation: 1", "", True),
        ("X-Robots-Tag: noarchive, noai", "", True),
        ("", "<META content='noai, noimageai' name=robots>", True),
        ("", '<meta name="tdm-reservation" content="1">', True),
        ("tdm-reservation: 1", '<meta name="tdm-reservation" content="0">', False),
        ("X-Robots-Tag: otherbot: noai", '<meta name="author" content="Noailles">', False),
    ],
)
def test_an_opt_out_holds_in_any_archive(corpus_of, header, meta, is_reserved):
    asking = response(meta.encode() + page(SENTENCES[1]), *filter(None, [header]))
    corpus = corpus_of(WARC[0] + asking)
    assert corpus.summary["dropped"] == ({"mining reserved": 1} if is_reserved else {})
    assert SENTENCES[1][:20] not in corpus.samples.read_text("utf-8")
