"""Inputs that stand for gigabytes. Read whole, they would pass the caps on memory and time."""

import gzip
import io
import json
import re
import zipfile
import zlib

import pytest

import capped
import motvec
from archives_made import HTML, page, prose, response
from documents_made import as_parquet, pdf, pdf_of, printed, spreadsheet, word_file
from motvec.corpus.readers import markup

pytestmark = pytest.mark.slow

MIB = 1 << 20
BUILD = """
import json, motvec
corpus = motvec.build_corpus(sys.argv[1], sys.argv[2], workers=1)
print(json.dumps([corpus.summary, [document.text for document in corpus]]))
"""


def bomb(head, filler, gigabytes=4, wbits=31):
    """One stream, of gzip by default, with no end: nothing should read that far."""
    deflater = zlib.compressobj(9, wbits=wbits)
    start, mebibyte = (
        deflater.compress(data) + deflater.flush(zlib.Z_FULL_FLUSH)
        for data in (head.encode(), filler * (MIB // len(filler)))
    )
    return start + mebibyte * 1024 * gigabytes


def word_file_of(markup, **lies):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", markup)
        for name, value in lies.items():
            setattr(package.filelist[0], name, value)
    return file.getvalue()


def test_bombs_are_refused_and_the_text_around_them_is_kept(tmp_path):
    lines = prose(0, 7)
    archived = [gzip.compress(response(page(line))) for line in lines]
    body = response(bomb("", b"a", 1), HTML, "Content-Encoding: gzip")
    deflated = bomb("", b" ", 1, wbits=15)
    files = {
        "1.txt.gz": bomb(f"{lines[0]}\n\n", b"a"),
        "2.jsonl.gz": bomb(json.dumps({"text": lines[1]}) + '\n{"text": "', b"a"),
        "3.csv.gz": bomb(f"id;texte\n1;{lines[2]}\n" + ";" * MIB + "\n2;", b";"),
        "4.warc.gz": archived[3] + bomb("", b"a") + archived[4],
        "5.warc.gz": bomb(response(page(lines[5])).decode() * 2, b" "),
        "6.docx": word_file_of(b"<a>" + b"<b/>" * 12 * MIB + b"</a>"),
        "7.parquet": as_parquet([{"text": "a" * 9 * MIB}] * 2, compression="zstd"),
        "8.warc.gz": gzip.compress(body) + archived[6],
        "9.pdf": pdf_of(deflated, filters=b"/FlateDecode"),
    }
    (tmp_path / "in").mkdir()
    for name, content in files.items():
        (tmp_path / "in" / name).write_bytes(content)
    run = capped.run(BUILD, tmp_path / "in", tmp_path / "corpus")
    assert run.returncode == 0, run.stderr
    summary, texts = json.loads(run.stdout)
    assert texts == lines
    causes = {damage["path"].rpartition("/")[2]: damage["cause"] for damage in summary["damaged"]}
    assert list(causes) == [name for name in files if name != "8.warc.gz"]
    assert [
        c for c in causes.values() if not re.search("compression bomb|larger than it looks", c)
    ] == []
    assert summary["dropped"]["too large"] + summary["dropped"]["damaged"] == 10


@pytest.mark.parametrize(
    ("name", "head", "tail"),
    [("a.txt", "", "\n{}"), ("a.jsonl", "", '\n{{"text": "{}"}}'), ("a.csv", "texte\n", "\n{}")],
)
def test_an_endless_line_is_one_loss(corpus_of, name, head, tail):
    [line] = prose(0, 1)
    corpus = corpus_of((head + "a" * 40 * MIB + tail.format(line)).encode(), name)
    assert ([d.text for d in corpus], corpus.summary["dropped"]) == ([line], {"too large": 1})


@pytest.mark.parametrize("limit", ["MAX_MARKUP_BYTES", "MAX_NODES"])
def test_a_word_files_limits_hold_once_unzipped(corpus_of, monkeypatch, limit):
    monkeypatch.setattr(markup, limit, 50)
    with pytest.raises(motvec.MotvecError, match=r"over (the limit of )?50 "):
        corpus_of(word_file())


def test_a_file_that_hides_its_size_is_stopped_and_what_came_before_is_kept(corpus_of):
    lines = prose(0, 2)
    hidden = zlib.compress(bomb("", b" ", 1, wbits=15))  # compressed twice
    pages = pdf_of(zlib.compress(zlib.compress(printed(lines[:1]))), hidden, filters=b"[/Fl /Fl]")
    rows = [{"text": lines[0]}, *[{"text": "a" * MIB}] * 60]  # a dictionary holds it once
    far = spreadsheet({"Avis": [["texte"], [lines[0]]], "Loin": {"A1": "a", "XFD1048576": "b"}})
    for content in (
        pages,
        as_parquet(rows, compression="zstd", dictionary_pagesize_limit=9 * MIB),
        far,
    ):
        corpus = corpus_of(content)
        assert next(iter(corpus)).text == lines[0]
        assert re.search(
            "compression bomb|larger than it looks", corpus.summary["damaged"][0]["cause"]
        )


def test_a_blank_picture_is_no_bomb(corpus_of):
    blank = zlib.compress(bytes(20 * MIB))
    picture = b"9 0 obj\n<</Subtype /Image/Filter/FlateDecode>>stream\n%b\nendstream\nendobj\n"
    [line] = prose(0, 1)
    content = pdf([line]).replace(b"trailer", picture % blank + b"trailer")
    assert [document.text for document in corpus_of(content)] == [line]


def test_a_word_file_that_lies_about_its_size(corpus_of):
    with pytest.raises(motvec.MotvecError, match="this Word file is damaged"):
        corpus_of(word_file_of(b" " * MIB, file_size=10))
