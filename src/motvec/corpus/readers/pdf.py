"""The text of a PDF file, its printed lines joined into paragraphs."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from io import BytesIO
from itertools import accumulate
from pathlib import Path

from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.compression import is_bomb
from motvec.files.deflate import ZLIB, ZlibError, inflate
from motvec.text.function_words import FUNCTION_WORDS

_PDFIUM = threading.Lock()  # it is not thread-safe, and a cluster's workers may have threads
_DEFLATED = re.compile(rb"stream\r?\n(?=x)")  # zlib's header begins with that byte
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_DICTIONARY_BYTES = 2048  # looked at before a stream
_BROKEN_WORD = re.compile(r"\b(\w+)[\x02\ufffe]\s*(\w+)")  # PDFium marks a hyphen at a line's end
_COMPOUND = re.compile(r"\b\w+-\w+")
_AFTER_A_HYPHEN = re.compile(r"t|ils?|elles?|on|[nv]ous|là|mêmes?")
_SENTENCE_END = re.compile(r"[.!?…:;][\s»”\")]*$")
_ITEM = re.compile(r"[-–—•▪◦]|\w{1,2}[°)] ")
_FULL_LINE = 0.8  # of the usual width of the page's long lines


def read_pdf(content: bytes, path: Path) -> Record | Dropped:
    import pypdfium2

    if any(is_bomb(len(content), size) for size in accumulate(_expansions(content))):
        return Dropped(Drop.TOO_LARGE, cause="it expands as a compression bomb does.")
    pages, size = [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(layer.get_text_range())
                if (size := size + len(pages[-1])) > MAX_BODY_BYTES:
                    return Dropped(Drop.TOO_LARGE)
    except pypdfium2.PdfiumError as error:
        fault = "needs a password" if "password" in str(error) else "is damaged or cut short"
        raise FileError(path, f"this PDF file {fault}.") from error
    if not any(map(str.strip, pages)):
        return Dropped(
            Drop.EMPTY, cause="this PDF file has no text. If it is a scan, run OCR first."
        )
    return Record(body=_reflowed(pages))


def _expansions(content: bytes) -> Iterator[int]:
    """The sizes of what PDFium may inflate, with no limit of its own. It leaves pictures alone."""
    for stream in _DEFLATED.finditer(content):
        before = content[max(0, stream.start() - _DICTIONARY_BYTES) : stream.start()]
        if _PICTURE.search(before.rpartition(b" obj")[2]):
            continue
        file = BytesIO(content)  # shares the bytes
        file.seek(stream.end())
        with suppress(ZlibError, EOFError):  # damage is for PDFium to judge
            yield from map(len, inflate(file, ZLIB))


def _reflowed(pages: list[str]) -> str:
    """Printed lines, joined into paragraphs."""
    compounds = FUNCTION_WORDS | {c for page in pages for c in _COMPOUND.findall(page.lower())}

    def mended(word: re.Match[str]) -> str:
        compound = f"{word[1]}-{word[2]}"
        is_name = word[2].istitle()
        is_compound = compound.lower() in compounds or _AFTER_A_HYPHEN.fullmatch(word[2])
        return compound if is_name or is_compound else word[1] + word[2]

    return "\n".join("".join(_flow(page)) for page in (_BROKEN_WORD.sub(mended, p) for p in pages))


def _flow(page: str) -> Iterator[str]:
    lines = [line.strip() for line in page.splitlines()]
    # Not the longest line: PDFium has already joined those that a hyphen ended.
    width = sorted(map(len, lines))[len(lines) * 2 // 3] if lines else 0
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_full = len(line) >= _FULL_LINE * width and not _SENTENCE_END.search(line)
        goes_on = following[:1].islower() or following.startswith(tuple("»:;!?")) or is_full
        yield line + (" " if following and goes_on and not _ITEM.match(following) else "\n")
