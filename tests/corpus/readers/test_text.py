import bz2
import gzip
import lzma

import pytest

import motvec
from archives_made import ENGLISH, SENTENCES, page, prose
from motvec.files.zstandard import zstd

TEXT = "{}\n{}\n\n{}\n".format(*SENTENCES)
DOCUMENTS = ["\n".join(SENTENCES[:2]), SENTENCES[2]]


def texts(corpus):
    return [document.text for document in corpus]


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
        pytest.param(TEXT.replace("\n", "\0\n", 1).encode(), id="padding"),
        pytest.param(f"\x1b[32m{TEXT.rstrip()}\x1b[0m".encode(), id="colours"),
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
    line = " ".join(prose(0, 2000))
    corpus = corpus_of(line.encode())
    assert " ".join(texts(corpus)) == line
    assert max(map(len, texts(corpus))) < 100_000


def test_lines_lost_from_a_kept_document_are_counted(corpus_of):
    lines = [SENTENCES[0], ENGLISH, "Un th\ufffde tr\ufffds noir.", SENTENCES[1], SENTENCES[0]]
    corpus = corpus_of("\n".join(lines).encode())
    assert texts(corpus) == [DOCUMENTS[0]]
    assert corpus.summary["dropped_lines"] == {"not French": 1, "garbled": 1, "repeated": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_page(corpus_of, encoding):
    [document] = corpus_of(page(*SENTENCES).decode().encode(encoding), "page.html")
    assert document.text.split("\n") == SENTENCES
    assert (document.source, document.url, document.date) == ("page.html", None, None)


def test_bytes_that_misfit_cost_only_themselves_and_are_counted(corpus_of, caplog):
    first, second = (sentence.encode() for sentence in SENTENCES[:2])
    corpus = corpus_of(first[:20] + b"\x92" + first[20:] + b"\n" + second + b" Voil\xe0 \xe9t\xe9.")
    assert texts(corpus) == [f"{SENTENCES[0]}\n{SENTENCES[1]} Voil t."]
    assert corpus.summary["undecodable_characters"] == 4
    assert "--encoding" in caplog.text


SIMPLE = "La fenêtre de la chambre a été réparée dès le début de la journée."


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("utf-8", "cp1252"),
        ("utf-8", "mac-roman"),
        ("cp850", "cp1252"),
        ("cp1252", "cp850"),
        ("cp1252", "utf-8"),
    ],
)
def test_garbled_text_is_never_kept(corpus_of, written, read):
    content = SIMPLE.encode(written).decode(read, "replace").encode()
    with pytest.raises(motvec.MotvecError, match=r"(?s)garbled: 1.*--encoding"):
        corpus_of(content, keep_low_quality=True, assume_french=True)


def test_a_named_encoding_is_for_what_is_not_utf_8(corpus_of):
    for encoding in ("cp037", "utf-8", "utf-16"):
        assert texts(corpus_of(SIMPLE.encode(encoding), encoding="cp037")) == [SIMPLE]
    with pytest.raises(motvec.MotvecError, match="it is not in utf-8"):
        corpus_of(SIMPLE.encode("cp1252"), encoding="utf-8")
    with pytest.raises(motvec.MotvecError, match="such as cp1252, not 'zip'"):
        corpus_of(b"", encoding="zip")
