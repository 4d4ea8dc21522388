import bz2
import gzip
import json
import lzma

import pytest

import motvec
from archives_made import ENGLISH, SENTENCES, page
from motvec.corpus import readers
from motvec.corpus.zstandard import zstd

TEXT = "{}\n{}\n\n{}\n".format(*SENTENCES)
DOCUMENTS = ["\n".join(SENTENCES[:2]), SENTENCES[2]]


def texts(corpus):
    return [document.text for document in corpus]


def row(text, **fields):
    return json.dumps({**fields, "text": text}).encode() + b"\n"


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TEXT.encode(), id="utf-8"),
        pytest.param(TEXT.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(TEXT.encode("utf-16"), id="utf-16"),
        pytest.param(f"\ufeff{TEXT}".encode("utf-16-be"), id="utf-16-be"),
        pytest.param(TEXT.encode("cp1252"), id="cp1252"),
        pytest.param(TEXT.replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(TEXT.replace("\n", "\r").encode(), id="cr"),
        pytest.param(TEXT.rstrip().encode(), id="no last newline"),
        pytest.param(("\n\n" + TEXT.replace("\n\n", " \n\t\n\n  ")).encode(), id="blanks"),
    ],
)
def test_blank_lines_separate_documents_however_the_file_was_saved(corpus_of, content):
    corpus = corpus_of(content)
    assert texts(corpus) == DOCUMENTS
    assert corpus.summary["records"] == 2


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress), ("zst", zstd.compress)],
)
@pytest.mark.parametrize("name", ["texte.txt.{}", "texte.txt"])
def test_compression_changes_no_count(corpus_of, name, suffix, compress):
    corpus = corpus_of(compress(TEXT.encode()), name.format(suffix))
    assert corpus.summary == corpus_of(TEXT.encode()).summary
    assert texts(corpus) == DOCUMENTS


def test_a_long_run_is_cut_between_lines(corpus_of):
    lines = [f"Le train numéro {n} entre en gare sur la voie." for n in range(250)]
    corpus = corpus_of("\n".join(lines).encode())
    assert texts(corpus) == ["\n".join(lines[start : start + 100]) for start in (0, 100, 200)]


def test_one_huge_line_is_cut_between_words(corpus_of):
    line = " ".join(f"Le train numéro {n} entre en gare sur la voie." for n in range(8000))
    corpus = corpus_of(line.encode())
    assert " ".join(texts(corpus)) == line
    assert max(map(len, texts(corpus))) < 70_000


def test_lines_lost_from_a_kept_document_are_counted(corpus_of):
    lines = [SENTENCES[0], ENGLISH, "Un caf\ufffd noir.", SENTENCES[1], SENTENCES[0]]
    corpus = corpus_of("\n".join(lines).encode())
    assert texts(corpus) == [DOCUMENTS[0]]
    assert corpus.summary["dropped_lines"] == {"not French": 1, "undecodable": 1, "repeated": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_page(corpus_of, encoding):
    [document] = corpus_of(page(*SENTENCES).decode().encode(encoding), "page.html")
    assert document.text.split("\n") == SENTENCES
    assert (document.source, document.url, document.date) == ("page.html", None, None)


def test_json_lines_keep_address_and_date_and_count_bad_rows(corpus_of):
    first = row(SENTENCES[0], url="https://exemple.fr/", date="2024-03-12")
    bad = b'\n{"text": "Le d\n[1]\n' + row(None) + row("") + row(ENGLISH)
    corpus = corpus_of(b'{"titre": "Essai"}\n' + first + bad + row(f"{SENTENCES[1]} \ud83d"))
    assert [(d.text, d.url, d.date) for d in corpus] == [
        (SENTENCES[0], "https://exemple.fr/", "2024-03-12"),
        (f"{SENTENCES[1]} ?", None, None),
    ]
    reasons = {"no text field": 3, "undecodable": 1, "empty": 1, "not French": 1}
    assert corpus.summary["dropped"] == reasons


def test_json_lines_that_begin_with_a_comment_are_not_read_as_prose(corpus_of):
    corpus = corpus_of(b"// export du matin\n" + row(SENTENCES[0]), "export.jsonl")
    assert (texts(corpus), corpus.summary["dropped"]) == ([SENTENCES[0]], {"undecodable": 1})


def test_rows_with_their_text_under_another_key_are_refused(corpus_of):
    content = json.dumps({"contenu": SENTENCES[0]}, ensure_ascii=False).encode()
    with pytest.raises(motvec.MotvecError, match="no text field: 1"):
        corpus_of(content)


def test_a_row_over_the_limit_does_not_hide_the_next(corpus_of, monkeypatch):
    monkeypatch.setattr(readers, "MAX_BODY_BYTES", 200)
    corpus = corpus_of(row(SENTENCES[0] * 9) + row(SENTENCES[1]))
    assert (texts(corpus), corpus.summary["dropped"]) == ([SENTENCES[1]], {"too large": 1})
