"""Word and PowerPoint files as they are shown, with changes accepted: a paragraph a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from motvec.corpus.readers.markup import parse, record_of
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import Drop, Dropped
from motvec.files.zips import open_zip
from motvec.text.superscripts import as_written

# In this order by name, so the notes follow the text. Pictures are never unzipped.
_WORD_TEXTS = re.compile(r"word/(?:document|endnotes|footnotes)\d*\.xml")
_SLIDES = re.compile(r"ppt/(slides/slide|notesSlides/notesSlide|diagrams/data)(\d+)\.xml")
_UNSHOWN = frozenset({"del", "moveFrom", "Fallback", "rt", "fld", "pPr", "rPr"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class _Format(NamedTuple):
    is_hidden: bool = False
    is_raised: bool = False

    def within(self, properties: Element | None) -> "_Format":
        """This format, as the properties of a style or of a run change it."""
        if properties is None:
            return self
        vanish, align = properties.find("vanish"), properties.find("vertAlign")
        return _Format(
            self.is_hidden if vanish is None else vanish.get("val") not in ("0", "false", "off"),
            (self.is_raised if align is None else align.get("val") == "superscript")
            or not properties.get("baseline", "0").startswith(("0", "-")),
        )


def read_word(reading: Reading) -> Records:
    with open_zip(reading.path, "this Word file is damaged, or needs a password.") as package:
        if not (names := sorted(filter(_WORD_TEXTS.fullmatch, package.names))):
            raise LookupError("no text, as Word stores it")
        styles = _styles(parse(package, "word/styles.xml"))
        record = record_of("".join(_text(parse(package, name), styles)) for name in names)
    yield record


def read_slides(reading: Reading) -> Records:
    """A record for each slide, then for each page of the speaker's notes and each diagram."""
    with open_zip(reading.path, "this PowerPoint file is damaged, or needs a password.") as package:
        found = filter(None, map(_SLIDES.fullmatch, package.names))
        for name in sorted(
            sorted(found, key=lambda n: int(n[2])), key=lambda n: n[1], reverse=True
        ):
            slide = parse(package, name[0])
            if slide.get("show") in ("0", "false"):
                yield Dropped(Drop.HIDDEN, text=name[0])
            elif (text := "".join(_text(slide, {}))).strip():
                yield record_of([text])


def _styles(root: Element) -> dict[str | None, _Format]:
    styles: dict[str | None, _Format] = {}
    for style in root.iter("style"):
        base = styles.get(_value(style, "basedOn"), _Format())
        styles[style.get("styleId", "")] = base.within(style.find("rPr"))
    return styles


def _text(parent: Element, styles: dict[str | None, _Format]) -> Iterator[str]:
    for child in parent:
        if child.tag == "p":
            yield from _paragraph(child, styles)
        elif child.tag not in _UNSHOWN:
            yield from _text(child, styles)


def _paragraph(paragraph: Element, styles: dict[str | None, _Format]) -> Iterator[str]:
    """Its line, then those of the text boxes that it anchors."""
    line, boxes = [""], list[str]()

    def read(parent: Element, format: _Format) -> None:
        for child in parent:
            if child.tag == "r":
                style = styles.get(_value(child, "rPr/rStyle"), _Format())
                own = _Format(*map(max, format, style)).within(child.find("rPr"))
                if not own.is_hidden:
                    read(child, own)
            elif child.tag == "t" and child.text:
                line.append(as_written(line[-1], child.text) if format.is_raised else child.text)
            elif child.tag in _CHARACTERS:
                line.append(_CHARACTERS[child.tag])
            elif child.tag == "p":
                boxes.extend(_paragraph(child, styles))
            elif child.tag not in _UNSHOWN:
                read(child, format)

    read(paragraph, styles.get(_value(paragraph, "pPr/pStyle"), _Format()))
    yield "".join(line) + ("" if _runs_on(paragraph) and not boxes else "\n")
    yield from boxes


def _runs_on(paragraph: Element) -> bool:
    """A drop cap is a paragraph of its own, and the end of a paragraph can be deleted."""
    frame = paragraph.find("pPr/framePr")
    is_initial = frame is not None and frame.get("dropCap") in ("drop", "margin")
    return is_initial or any(
        mark.tag in ("del", "moveFrom") for mark in paragraph.iterfind("pPr/rPr/*")
    )


def _value(element: Element, path: str) -> str | None:
    return None if (found := element.find(path)) is None else found.get("val")
