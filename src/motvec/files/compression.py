"""Files as streams of bytes, whose compression is known by their content."""

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from xopen import xopen

from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.progress import Advance

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
HEAD_BYTES = 1 << 20

_HARMLESS_BYTES = 1 << 23  # any file may expand to this
_MAX_RATIO = 100  # real vectors compress 1 to 4 times, and text 3 to 10


class _Decompressed(io.RawIOBase):
    """Ends where the file is damaged and remembers why, so that what came before is read."""

    def __init__(self, file: io.BufferedReader, advance: Advance | None, is_bounded: bool) -> None:
        self._file, self._path = file, Path(file.name)
        cast(io.FileIO, file.raw).name = ""  # or xopen would trust the name over the content
        # xopen's faster gzip throws away all that it had decompressed when it meets a cut.
        is_gzip = file.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=file) if is_gzip else xopen(file, "rb", threads=0)
        self._stream = cast(io.BufferedIOBase, stream)
        self._advance = advance
        self._is_bounded = is_bounded
        self._position = self._given = 0
        self.fault: str | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.fault:
            return 0
        try:
            size = self._stream.readinto1(buffer)
        except EOFError:
            self.fault = "the compressed data is cut short"
            return 0
        except Exception as error:  # each decompressor has a family of its own
            self.fault = f"the compressed data is damaged ({error})"
            return 0
        before, self._position = self._position, self._file.tell()
        if self._advance:
            self._advance(self._position - before)
        self._given += size
        if self._is_bounded:
            refuse_bomb(self._path, self._position, self._given)
        return size


def is_bomb(stored_bytes: int, expanded_bytes: int) -> bool:
    return expanded_bytes > max(_HARMLESS_BYTES, _MAX_RATIO * stored_bytes)


def refuse_bomb(path: Path, stored_bytes: int, expanded_bytes: int) -> None:
    if is_bomb(stored_bytes, expanded_bytes):
        raise FileError(
            path,
            f"it expands over {_MAX_RATIO} times, as a compression bomb does. "
            "If you trust it, decompress it first.",
        )


@contextmanager
def open_bytes(
    path: Path, advance: Advance | None = None, *, is_bounded: bool = False
) -> Iterator[io.BufferedReader]:
    """Read a file, decompressed. If it ended in damage, leaving the block raises FileError.

    `advance` is told of the bytes read from disk. With `is_bounded`, a bomb is refused.
    """
    if path.is_dir() and not os.access(path, os.R_OK | os.X_OK):
        raise FileError(path, "a folder that you have no permission to read.")
    if not path.is_file():
        raise FileError(path, "not a regular file." if path.exists() else "no such file.")
    with path.open("rb") as file:
        raw = _Decompressed(file, advance, is_bounded)
        detail = "Copy or download it again."
        try:
            yield io.BufferedReader(raw, 1 << 16)
        except FileError as error:
            if raw.fault is None:
                raise
            detail = error.cause[0].upper() + error.cause[1:]
        if raw.fault:
            raise FileError(path, f"{raw.fault} at byte {file.tell():,}. {detail}")


def read_head(path: Path) -> bytes:
    """The first bytes of a file, decompressed. Damage after some bytes is the reader's to find."""
    head = b""
    try:
        with open_bytes(path) as stream:
            head = stream.read(HEAD_BYTES)
    except FileError:
        if not head:
            raise
    return head


@contextmanager
def create(path: Path) -> Iterator[BinaryIO]:
    """Write a file atomically, compressed if its name ends in .gz, .bz2, .xz or .zst."""
    with atomic_write(path) as file:
        if path.suffix in COMPRESSED_SUFFIXES:
            with xopen(file, "wb", threads=0, format=path.suffix[1:]) as compressed:
                yield compressed
        else:
            yield file
