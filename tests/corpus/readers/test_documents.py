import io
import zipfile
from types import SimpleNamespace

import pytest

import motvec
from archives_made import SENTENCES
from documents_made import pdf, word_file
from motvec import extras
from motvec.corpus.cache import jobs

PRINTED = [
    "Le marché",
    "Les habitants du village se retrouvent chaque dimanche sur la place, devant",
    "Notre-Dame, pour acheter des légumes, du fromage et du pain aux produc-",
    "teurs de la vallée. Le maire y tient beaucoup, et il viendra lui aussi, peut-",
    "être, si le temps le permet.",
    "Il faut y apporter :",
    "a) un panier ;",
    "b) de la monnaie.",
]
PARAGRAPHS = [
    PRINTED[0],
    f"{PRINTED[1]} {PRINTED[2][:-1]}{PRINTED[3]}{PRINTED[4]}",
    *PRINTED[5:],
]


def test_printed_lines_become_paragraphs(corpus_of):
    [document] = corpus_of(pdf(PRINTED))
    assert document.text.split("\n") == PARAGRAPHS


def test_a_word_file_gives_paragraphs_and_cells_in_order(corpus_of):
    [document] = corpus_of(word_file())
    assert document.text.split("\n") == SENTENCES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([]), "has no text. If it is a scan"),
        ("a.pdf", pdf(PRINTED)[:100], "this PDF file is damaged"),
        ("a.docx", word_file()[:3000], "this Word file is damaged"),
    ],
    ids=["scan", "cut PDF", "cut DOCX"],
)
def test_an_unreadable_document_is_explained(corpus_of, name, content, message):
    with pytest.raises(motvec.MotvecError, match=message):
        corpus_of(content, name)


def test_a_word_files_notes_follow_its_text(corpus_of):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    note = "Ce chiffre est tiré du recensement de la commune."
    with zipfile.ZipFile(file := io.BytesIO(word_file()), "a") as package:
        runs = f"<footnote><p><r><t>{note}</t></r></p></footnote>"
        package.writestr("word/footnotes.xml", f'<footnotes xmlns="{namespace}">{runs}</footnotes>')
    [document] = corpus_of(file.getvalue())
    assert document.text.split("\n") == [*SENTENCES, note]


def test_a_worker_without_the_extra_leaves_no_verdict_in_the_cache(tmp_path, monkeypatch):
    (tmp_path / "a.pdf").write_bytes(pdf(PRINTED))
    with monkeypatch.context() as patch:
        caller = SimpleNamespace(is_installed=lambda _: True, require=extras.require)
        patch.setattr(jobs, "extras", caller)
        patch.setattr(extras, "find_spec", lambda _: None)
        with pytest.raises(motvec.MotvecError, match=r"(?s)Every worker .*\[documents\]"):
            motvec.build_corpus(tmp_path / "a.pdf", tmp_path / "corpus")
    assert len(motvec.build_corpus(tmp_path / "a.pdf", tmp_path / "corpus")) == 1


def test_without_the_extra_the_rest_is_kept_and_documents_wait_for_it(
    tmp_path, monkeypatch, caplog
):
    (tmp_path / "a.pdf").write_bytes(pdf(PRINTED))
    (tmp_path / "b.txt").write_text(SENTENCES[0], "utf-8")
    sources = [tmp_path / "a.pdf", tmp_path / "b.txt"]
    with monkeypatch.context() as patch:
        patch.setattr(extras, "find_spec", lambda _: None)
        summary = motvec.build_corpus(sources, tmp_path / "corpus").summary
    assert (summary["documents"], summary["dropped"]) == (1, {"missing extra": 1})
    assert summary["damaged"] == []
    assert "left unread (1)" in caplog.text
    assert "-m pip install 'motvec[documents]'" in caplog.text
    assert len(motvec.build_corpus(sources, tmp_path / "corpus")) == 2
