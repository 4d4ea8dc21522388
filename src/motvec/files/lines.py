"""Lists and tables in which every line counts, so that a file over a limit is refused."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import cast

from motvec.errors import FileError
from motvec.files.compression import BOMB, is_bomb, open_bytes
from motvec.files.decoding import REPLACEMENT, decode_stream, split_lines
from motvec.progress import Advance

MAX_FILE_BYTES = 1 << 28
MAX_LINE_CHARACTERS = 1 << 24

_NOT_TEXT = "not a text file. From a spreadsheet, save it as CSV."
_TEXT_MEMBER = re.compile(r"(?i)[^_.].*\.(?:csv|tsv|txt)")  # macOS adds __MACOSX/._NAME

log = logging.getLogger(__name__)


def read_text(path: Path) -> str:
    return "".join(read_chunks(path))


def read_lines(
    path: Path, advance: Advance | None = None, *, max_length: int = MAX_LINE_CHARACTERS
) -> Iterator[str]:
    """Every line, blank or not, without its end."""
    for number, line in enumerate(split_lines(read_chunks(path, advance), max_length), 1):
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
            undecodable += chunk.count(REPLACEMENT)
            yield chunk
    if undecodable:
        log.warning("%s: undecodable characters: %d. Save the file as UTF-8.", path, undecodable)


@contextmanager
def _open(path: Path, advance: Advance | None) -> Iterator[io.BufferedIOBase]:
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
            if is_bomb(path.stat().st_size, members[0].file_size):
                raise FileError(path, BOMB)
            with archive.open(members[0]) as member:
                yield cast(io.BufferedIOBase, member)
    except FileError:
        raise
    except Exception as error:  # zipfile lets through those of struct, zlib, codecs and the disk
        raise FileError(path, f"not a text file, nor a whole zip of one ({error}).") from error
