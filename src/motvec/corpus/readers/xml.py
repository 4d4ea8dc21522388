"""XML of any vocabulary, TEI included. Each run of text is a field, named after its element."""

# ruff: noqa: SIM905 (lists of words read best as text)

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from xml.parsers import expat

from motvec.corpus.readers.fields import Row, records_of
from motvec.corpus.readers.reading import Reading, Records
from motvec.errors import FileError
from motvec.text.superscripts import as_written

MAX_DEPTH = 1000

_PARAGRAPHS = frozenset("p para simpara l s ab".split())  # what they hold runs on
_BLOCKS = _PARAGRAPHS | frozenset(
    "br div head item li listitem cell entry td stage speaker lg".split()
)
_INLINE = frozenset("a b c i u em emph emphasis hi lb pb pc span strong sub sup w".split())
_NOTES = frozenset({"note", "footnote", "fn"})
_UNREAD = frozenset({"teiHeader", "del", "fw", "rdg", "script", "style"})
_CORRECTED = frozenset({"abbr", "orig", "sic"})  # within TEI's <choice>, beside the modern form
_ROW_CHARACTERS = 6000


def read_xml(reading: Reading) -> Records:
    return records_of(_rows(reading), reading)


def _rows(reading: Reading) -> Iterator[Row]:
    parser, lines = expat.ParserCreate(), _Lines(reading)
    parser.buffer_text = True
    parser.UseForeignDTD(True)  # none is fetched, but &nbsp; is then no error
    parser.StartElementHandler, parser.EndElementHandler = lines.start, lines.end
    parser.CharacterDataHandler = lines.text
    parser.SkippedEntityHandler = lambda name, _: lines.text(unescape(f"&{name};"))
    with reading.text() as text:
        try:
            for number, chunk in enumerate(reading.for_parser(text)):
                parser.Parse(chunk if number else chunk.lstrip())
                yield from lines.rows
                lines.rows.clear()
            parser.Parse("", True)
        except (expat.ExpatError, FileError) as error:
            lines.end_row()
            yield from lines.rows
            if isinstance(error, FileError):
                raise
            raise FileError(reading.path, f"this XML is damaged or cut short ({error}).") from error
    yield from lines.rows


@dataclass
class _Element:
    name: str
    has_text: bool  # its own or around it, so that the elements in it do not end the line
    is_unread: bool = False
    raised_from: int | None = None  # the first of its pieces, if it is a superscript


@dataclass
class _Line:
    pieces: list[str] = field(default_factory=list)
    name: str = ""
    depth: int = MAX_DEPTH + 1  # of the outermost element that has text in it
    is_glued: bool = False  # the next text goes on with a broken word


class _Lines:
    def __init__(self, reading: Reading) -> None:
        self.rows: list[Row] = []
        self._reading, self._row, self._size = reading, Row(), 0
        self._open, self._lines = [_Element("", False)], [_Line()]  # a note has its own line
        self._follows_an_end = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, parent, line = tag.rpartition(":")[2], self._open[-1], self._lines[-1]
        is_unread = name in _UNREAD or (parent.name == "choice" and name in _CORRECTED)
        element = _Element(
            name, parent.has_text or name in _PARAGRAPHS, parent.is_unread or is_unread
        )
        self._open.append(element)
        if len(self._open) > MAX_DEPTH:
            raise FileError(self._reading.path, f"it is nested over {MAX_DEPTH:,} levels deep.")
        if element.is_unread:
            self._row += [(name, "")] * is_unread
            return
        self._row += (
            (f"{name}.{key}", value) for key, value in attributes.items() if " " in value.strip()
        )
        if name in _NOTES and parent.has_text:
            self._lines.append(_Line())
        elif name in _BLOCKS or not (parent.has_text or name in _INLINE):
            self._end_line()
        elif name in ("lb", "pb") and attributes.get("break") == "no":
            line.pieces, line.is_glued = ["".join(line.pieces).rstrip().rstrip("-¬")], True
        elif name in ("lb", "pb") or (
            self._follows_an_end and (name == "w" or name not in _INLINE)
        ):
            line.pieces.append("" if line.pieces and line.pieces[-1].endswith(("'", "’")) else " ")
        elif name == "sup" or attributes.get("rend", "").startswith("sup"):
            element.raised_from = len(line.pieces)
        self._follows_an_end = False

    def text(self, text: str) -> None:
        element, line = self._open[-1], self._lines[-1]
        if element.is_unread or not (text := text.lstrip() if line.is_glued else text):
            return
        line.pieces.append(text)
        line.is_glued = self._follows_an_end = False
        if not text.isspace():
            element.has_text = True
            if len(self._open) < line.depth:
                named = (e.name for e in reversed(self._open) if e.name in _PARAGRAPHS)
                line.name, line.depth = next(named, element.name), len(self._open)

    def end(self, _: str) -> None:
        element, pieces = self._open.pop(), self._lines[-1].pieces
        if element.is_unread:
            return
        self._follows_an_end = element.name not in ("lb", "pb")
        if (first := element.raised_from) is not None:
            pieces[first:] = [as_written("".join(pieces[:first]), "".join(pieces[first:]))]
        elif element.name in _NOTES and self._open[-1].has_text:
            self._end_line()
            self._lines.pop()
        elif element.name in _BLOCKS:
            self._end_line()
        is_record = len(self._open) <= 2 and not element.has_text and element.name not in _INLINE
        if len(self._open) == 1 or (
            not self._open[-1].has_text and (is_record or self._size > _ROW_CHARACTERS)
        ):
            self.end_row()

    def end_row(self) -> None:
        self._end_line()
        self._cut_row()

    def _end_line(self) -> None:
        line, self._lines[-1] = self._lines[-1], _Line()
        if text := " ".join("".join(line.pieces).split()):
            self._row.append((line.name, text))
            self._size += len(text)
            if self._size > 100 * _ROW_CHARACTERS:
                self._cut_row()

    def _cut_row(self) -> None:
        if any(value for _, value in self._row):
            self.rows.append(self._row)
            self._row = []
        self._size = self._reading.unparsed = 0
