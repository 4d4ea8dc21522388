"""Lists and tables: text files in which every line counts, so that a bad one is refused whole."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

from motvec.errors import FileError
from motvec.files.compression import open_bytes, refuse_bomb
from motvec.files.decoding import decoded
from motvec.progress import Advance

MAX_TABLE_CHARACTERS = 1 << 28
MAX_LINE_CHARACTERS = 1 << 24

_BLOCK_CHARACTERS = 1 << 16
_NOT_TEXT = "not a text file. From a spreadsheet, save it as CSV."
_TEXT_MEMBER = re.compile(r"(?i)[^_.].*\.(?:csv|tsv|txt)")  # macOS adds __MACOSX/._NAME


def read_text(path: Path) -> str:
    return "".join(read_blocks(path))


def read_lines(
    path: Path, advance: Advance | None = None, *, longest: int = MAX_LINE_CHARACTERS
) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number, and without its end."""
    first = 1
    for block in read_blocks(path, advance, longest=longest):
        lines = block.removesuffix("\n").split("\n")
        yield from ((number, line) for number, line in enumerate(lines, first) if line.strip())
        first += len(lines)


def read_blocks(
    path: Path, advance: Advance | None = None, *, longest: int = MAX_LINE_CHARACTERS
) -> Iterator[str]:
    """Whole lines. The file is checked to its end first, which costs far less than parsing it."""
    for _ in _blocks(path, None, longest):
        pass
    return _blocks(path, advance, longest)


def _blocks(path: Path, advance: Advance | None, longest: int) -> Iterator[str]:
    line, size = 1, 0
    with _opened(path, advance) as stream:
        file = decoded(stream, "strict")
        while block := _next_block(file, path, longest):
            if "\0" in block:
                raise FileError(path, _NOT_TEXT)
            line += block.count("\n")
            if len(block) - block.rfind("\n") - 1 > longest:
                raise FileError(path, f"over the limit of {longest:,} characters a line.", line)
            if (size := size + len(block)) > MAX_TABLE_CHARACTERS:
                raise FileError(path, f"over the limit of {MAX_TABLE_CHARACTERS:,} characters.")
            yield block


def _next_block(file: TextIO, path: Path, longest: int) -> str:
    """It ends with a line, or one character past the limit of a line."""
    try:
        block = file.read(min(longest, _BLOCK_CHARACTERS))
        return block + file.readline(longest + 1 - len(block.rpartition("\n")[2]))
    except UnicodeDecodeError as error:
        if b"\0" in error.object:
            raise FileError(path, _NOT_TEXT) from None
        near = error.object[max(0, error.start - 20) : error.end + 20].decode(errors="replace")
        raise FileError(path, f"{near!r} holds a damaged character. Save it as UTF-8.") from None


@contextmanager
def _opened(path: Path, advance: Advance | None) -> Iterator[io.BufferedIOBase]:
    with open_bytes(path, advance, is_bounded=True) as stream:
        if not stream.peek().startswith(b"PK\x03\x04"):
            yield stream
            return
    try:  # Tranco publishes its ranking as a zip, and Windows makes no other archive
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if _TEXT_MEMBER.fullmatch(m.filename)]
            if len(members) != 1:
                raise FileError(path, _NOT_TEXT)
            if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile expands the other methods with no regard for the size that is declared.
                raise FileError(path, "this zip has an unusual compression. Unpack it.")
            refuse_bomb(path, path.stat().st_size, members[0].file_size)
            with archive.open(members[0]) as member:
                yield cast(io.BufferedIOBase, member)
    except FileError:
        raise
    except Exception as error:  # zipfile lets through those of struct, zlib, codecs and the disk
        raise FileError(path, f"not a text file, nor a whole zip of one ({error}).") from error
