"""The one place where the bytes of users' files become text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

from charset_normalizer import from_bytes

from motvec.files.compression import HEAD_BYTES, open_bytes
from motvec.progress import Advance

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(stream: io.BufferedIOBase, errors: str) -> TextIO:
    """Text in UTF-8, UTF-16 or Windows-1252, with LF for every line end."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), HEAD_BYTES)
    head = buffered.peek()
    if b"\0" not in head:  # the head, or a file cut short, may end inside a UTF-8 character
        head = head.rstrip(bytes(range(0x80, 0x100)))
    match = from_bytes(head, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    encoding = match.encoding if match and match.encoding in _ENCODINGS[1:] else "utf-8-sig"
    return io.TextIOWrapper(buffered, encoding, errors)


@contextmanager
def open_text(
    path: Path, advance: Advance | None = None, *, is_bounded: bool = False
) -> Iterator[TextIO]:
    """Running text, of any size. Bytes that do not fit its encoding become U+FFFD."""
    with open_bytes(path, advance, is_bounded=is_bounded) as stream:
        yield decoded(stream, "replace")


def text_blocks(file: TextIO, size: int = 1 << 20) -> Iterator[str]:
    """Blocks of about `size` characters that end with a line, or failing that with a word."""
    rest = ""
    while len(fresh := file.read(size)) == size:
        end = fresh.rfind("\n") + 1 or max(fresh.rfind(" "), fresh.rfind("\t")) + 1
        if end or len(rest) >= size:
            end = end or len(fresh)
            yield rest + fresh[:end]
            rest = fresh[end:]
        else:
            rest += fresh
    if rest or fresh:
        yield rest + fresh
