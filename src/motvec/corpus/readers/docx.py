"""The text of a Word file, a paragraph a line."""

import io
import re
import zipfile
from collections import defaultdict
from pathlib import Path

from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.compression import is_bomb

MAX_MARKUP_BYTES = 64 << 20
MAX_NODES = 3_000_000  # tags and attributes, which take up to 250 bytes each once parsed

# In this order by name, so the notes follow the text. Pictures are never unzipped.
_TEXTS = re.compile(r"word/(?:document|endnotes|footnotes)\d*\.xml")
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # and the only ones that Word writes


def read_word(content: bytes, path: Path) -> Record | Dropped:
    try:
        markups = _markups(content)
        if markups is None or sum(m.count(b"<") + m.count(b"=") for m in markups) > MAX_NODES:
            return Dropped(Drop.TOO_LARGE)
        text = "\n".join(paragraph for markup in markups for paragraph in _paragraphs(markup))
    except Exception as error:  # zip, zlib and XML each have a family of their own
        raise FileError(path, "this Word file is damaged, or needs a password.") from error
    return Dropped(Drop.TOO_LARGE) if len(text) > MAX_BODY_BYTES else Record(body=text)


def _markups(content: bytes) -> list[bytes] | None:
    """The XML of the text and of its notes, unless it is over the limit."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        members = [package.getinfo(n) for n in sorted(filter(_TEXTS.fullmatch, package.namelist()))]
        if not members or any(member.compress_type not in _BOUNDED_METHODS for member in members):
            raise zipfile.BadZipFile("no text, as Word stores it")
        size = sum(member.file_size for member in members)
        if size > MAX_MARKUP_BYTES or is_bomb(len(content), size):
            return None
        # Without a size, zipfile would expand a member that lies about its own before cutting it.
        return [package.open(member).read(member.file_size + 1) for member in members]


def _paragraphs(markup: bytes) -> list[str]:
    """By runs, since a paragraph's own text leaves out tracked insertions, and tables have none."""
    from docx.oxml.ns import qn
    from docx.oxml.parser import parse_xml

    paragraphs = defaultdict(list)
    for run in parse_xml(markup).iter(qn("w:r")):
        paragraphs[next(run.iterancestors(qn("w:p")), None)].append(run.text)
    return ["".join(runs) for runs in paragraphs.values()]
