"""Lists and tables in which every line counts, so that a file over a limit is refused."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import cast

from motvec.errors import FileError
from motvec.files import zips
from motvec.files.compression import open_bytes, read_head
from motvec.files.decoding import MISFIT, REPLACEMENT, decode_stream, split_lines
from motvec.files.sheets import is_spreadsheet, read_sheets
from motvec.progress import Advance

MAX_FILE_BYTES = 1 << 28
MAX_LINE_CHARACTERS = 1 << 24

_NOT_TEXT = "not a text file, nor a spreadsheet."
_TEXT_MEMBER = re.compile(r"(?i)[^_.].*\.(?:csv|tsv|txt)")  # macOS adds __MACOSX/._NAME

log = logging.getLogger(__name__)


def read_text(path: Path) -> str:
    return "".join(read_chunks(path))


def read_lines(
    path: Path, advance: Advance | None = None, *, max_length: int = MAX_LINE_CHARACTERS
) -> Iterator[str]:
    """Every line, blank or not, without its end. A spreadsheet's have tabs between their cells."""
    is_sheet = is_spreadsheet(path, read_head(path))
    lines = _first_sheet(path) if is_sheet else split_lines(read_chunks(path, advance), max_length)
    for number, line in enumerate(lines, 1):
        if len(line) > max_length:
            raise FileError(path, f"over the limit of {max_length:,} characters a line.", number)
        yield line


def read_chunks(path: Path, advance: Advance | None = None) -> Iterator[str]:
    """The text of a file that is plain, compressed or alone in a zip."""
    with _open(path, None) as stream:  # far quicker than parsing up to the limit
        sizes = accumulate(map(len, iter(partial(stream.read, 1 << 20), b"")))
        if any(size > MAX_FILE_BYTES for size in sizes):
            raise FileError(path, f"over the limit of {MAX_FILE_BYTES:,} bytes.")
    undecodable = 0
    with _open(path, advance) as stream:
        for chunk in decode_stream(stream):
            if "\0" in chunk:
                raise FileError(path, _NOT_TEXT)
            undecodable += chunk.count(MISFIT)
            yield chunk.replace(MISFIT, REPLACEMENT)
    if undecodable:
        log.warning("%s: undecodable characters: %d. Save the file as UTF-8.", path, undecodable)


def _first_sheet(path: Path) -> Iterator[str]:
    sheets = (lines for sheet, lines in read_sheets(path) if not sheet.is_hidden)
    yield from next(sheets, ())
    if next(sheets, None):
        log.warning("%s has several sheets, and only the first is read.", path)


@contextmanager
def _open(path: Path, advance: Advance | None) -> Iterator[io.BufferedIOBase]:
    with open_bytes(path, advance, is_bounded=True) as stream:
        if not stream.peek().startswith(zips.MAGIC):
            yield stream
            return
    # Tranco publishes its ranking as a zip, and Windows makes no other archive.
    with zips.open_zip(path, "not a text file, nor a whole zip of one.") as archive:
        if len(names := list(filter(_TEXT_MEMBER.fullmatch, archive.names))) != 1:
            raise FileError(path, _NOT_TEXT)
        with archive.open(names[0]) as member:
            yield cast(io.BufferedIOBase, member)
