import io
import zipfile
from types import SimpleNamespace

import pytest

import motvec
from archives_made import SENTENCES
from documents_made import opendocument, pdf, pdf_of, printed, word_file, zipped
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


def text_of(corpus):
    return "\n".join(document.text for document in corpus)


@pytest.mark.parametrize(
    "word",
    [
        *("belle-|sœur", "arc-en-|ciel", "dites-|lui", "a-t-|il", "Saint-|Gaudens", "sous-|préfet"),
        *("gouver~nement", "par~tout", "exem~ple", "dé~paqueter", "Bour~gogne", "ma~ire"),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_it_is_the_words_own(corpus_of, word):
    sentence = f"Nous avons parlé pendant toute la soirée de ce {word} avec les enfants."
    found = text_of(corpus_of(pdf(sentence.replace("~", "-|").split("|"))))
    assert found == sentence.replace("|", "").replace("~", "")


def test_accents_that_are_drawn_apart_join_their_letters(corpus_of):
    drawn = "[(Cet ) -111 (´) 444 (et) -111 (´) 444 (e, le gar) "
    drawn += "(c) 416 (¸) -83 (on tape `ls` sur le clavier.)]"
    page = b"BT /F 10 Tf 50 780 Td %s TJ ET" % drawn.encode("cp1252")
    assert text_of(corpus_of(pdf_of(page))) == "Cet été, le garçon tape `ls` sur le clavier."


def test_raised_characters_in_a_pdf(corpus_of):
    pieces = [
        "En 1905",
        "7",
        ", la loi",
        "12",
        " donne 20 m",
        "2",
        " au 1",
        "er",
        " venu de la ville.",
    ]
    shown = b"".join(
        b"/F %d Tf %d Ts (%s) Tj " % (10 - 4 * (n % 2), 4 * (n % 2), piece.encode())
        for n, piece in enumerate(pieces)
    )
    found = text_of(corpus_of(pdf_of(b"BT 50 780 Td %s ET" % shown)))
    assert found == "En 1905, la loi donne 20 m² au 1er venu de la ville."


@pytest.mark.parametrize(("letter", "joint"), [("L", ""), ("À", " ")])
def test_a_drop_cap_joins_its_line_wherever_it_is_drawn(corpus_of, letter, joint):
    lines = [
        f"{'la' if joint else 'a'} rentrée, les enfants de la vallée prennent",
        "le car pour aller à l'école.",
    ]
    page = printed(lines, left=70) + printed([letter], top=768, size=30)
    assert text_of(corpus_of(pdf_of(page))) == letter + joint + " ".join(lines)


def test_a_paragraph_runs_over_a_pages_end_around_headers_and_notes(corpus_of):
    halves = [
        "Les habitants du village se retrouvent chaque dimanche sur la place de",
        "Lourdes pour acheter leurs légumes.",
    ]
    note = "Ce chiffre est tiré du recensement de la commune."
    pages = [
        printed(["Rapport de la commune"], top=820)
        + printed([half])
        + extra
        + printed([f"Page {n} sur 2"], top=30)
        for n, half, extra in zip(
            (1, 2), halves, (printed([note], top=70, size=8), b""), strict=True
        )
    ]
    assert text_of(corpus_of(pdf_of(*pages))) == f"{' '.join(halves)}\n{note}"


SHOWN = "Depuis le XIXe siècle, la commune entretient le canal avec ses voisines."


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


RAISED = '<vertAlign val="superscript"/>'
WORD_BODIES = {
    "drop cap": f'<p><pPr><framePr dropCap="drop"/></pPr>{run("D")}</p><p>{run(SHOWN[1:])}</p>',
    "hidden": f"<p>{run(SHOWN[:10])}{run('secret', '<vanish/>')}"
    f"{run(SHOWN[10:], '<vanish val=_0_/>')}</p>",
    "hidden by a style": f"<p>{run(SHOWN)}{run('secret', '<rStyle val=_Aparté_/>')}</p>",
    "moved": f"<p><moveFrom>{run(SHOWN[10:])}</moveFrom>{run(SHOWN[:10])}"
    f"<moveTo>{run(SHOWN[10:])}</moveTo></p>",
    "merged": f"<p><pPr><rPr><del/></rPr></pPr>{run(SHOWN[:4])}</p>"
    f"<p><ins>{run(SHOWN[4:])}</ins></p>",
    "raised": f"<p>{run(SHOWN[:13])}{run('e', RAISED)}"
    f"{run(SHOWN[14:21])}{run('3', RAISED)}{run(SHOWN[21:])}</p>",
    "text box": f"<p><r><Choice><p>{run(SHOWN)}</p></Choice>"
    f"<Fallback><p>{run(SHOWN[1:])}</p></Fallback></r></p>",
}


@pytest.mark.parametrize("case", WORD_BODIES)
def test_a_word_file_gives_what_word_shows(corpus_of, case):
    styles = '<styles><style styleId="Aparté"><rPr><vanish/></rPr></style></styles>'
    body = f"<document>{WORD_BODIES[case]}</document>".replace("_", '"')
    assert (
        text_of(corpus_of(zipped({"word/document.xml": body, "word/styles.xml": styles}))) == SHOWN
    )


def test_slides_are_read_in_order_then_their_notes(corpus_of):
    def slide(text, show=1):
        return f'<sld show="{show}"><p>{run(text)}<fld><t>12</t></fld></p></sld>'

    names = ["slides/slide2", "slides/slide10", "notesSlides/notesSlide1"]
    members = {f"ppt/{name}.xml": slide(text) for name, text in zip(names, SENTENCES, strict=False)}
    members |= {"ppt/presentation.xml": "<a/>", "ppt/slides/slide3.xml": slide(SENTENCES[3], 0)}
    corpus = corpus_of(zipped(dict(reversed(members.items()))))
    assert (text_of(corpus).split("\n"), corpus.summary["dropped"]) == (
        SENTENCES[:3],
        {"hidden": 1},
    )


def test_an_odt_file_gives_what_libreoffice_shows(corpus_of):
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {setting}/></style:style>'
        for name, setting in [
            ("H", 'text:display="none"'),
            ("S", 'style:text-position="super 58%"'),
        ]
    )
    body = (
        f"<text:tracked-changes><text:p>{SENTENCES[1]}</text:p></text:tracked-changes>"
        '<text:p>Depuis<text:s/>le XIX<text:span text:style-name="S">e</text:span> siècle'
        f"<text:note><text:note-citation>1</text:note-citation><text:p>{SENTENCES[0]}</text:p></text:note>"
        f"<office:annotation><text:p>{SENTENCES[2]}</text:p></office:annotation>"
        f'<text:span text:style-name="H">secret</text:span>{SHOWN[21:]}</text:p>'
    )
    assert text_of(corpus_of(opendocument(body, styles=styles))) == f"{SHOWN}\n{SENTENCES[0]}"


def test_an_epub_gives_its_chapters_in_reading_order(corpus_of):
    items = '<item id="a" href="a.xhtml"/><item id="b" href="Text/le%20b.xhtml"/>'
    members = {
        "META-INF/container.xml": '<c><rootfile full-path="OPS/livre.opf"/></c>',
        "OPS/livre.opf": f'<p>{items}<itemref idref="b"/><itemref idref="a"/></p>',
        "OPS/a.xhtml": f"<html><head><title/></head><body><p>{SENTENCES[1]}</p></body></html>",
        "OPS/Text/le b.xhtml": f'<header>{SENTENCES[0]}<a href="notes.xhtml#n1">1</a></header>',
    }
    assert [document.text for document in corpus_of(zipped(members))] == SENTENCES[:2]
    members["META-INF/encryption.xml"] = '<e><CipherReference URI="OPS/Text/le%20b.xhtml"/></e>'
    with pytest.raises(motvec.MotvecError, match="locked by DRM"):
        corpus_of(zipped(members))
