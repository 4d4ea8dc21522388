"""Read word2vec's text and binary files, and GloVe's."""

import logging
from collections import Counter
from collections.abc import Iterator
from io import BufferedReader
from itertools import islice
from pathlib import Path

import numpy as np

from motvec import progress
from motvec.errors import FileError
from motvec.streams import open_bytes
from motvec.vectors.contents import Contents, row_norms
from motvec.vectors.layout import Layout, layout_of

MAX_WORD_BYTES = 10_000

_MAX_NUMBER_BYTES = 64
_CUT_SHORT = "The file looks cut short; download it again."

log = logging.getLogger(__name__)

Row = tuple[bytes, bytes]  # a word, and its numbers as little-endian float32


def read(path: Path) -> Contents:
    layout = layout_of(path)
    words: dict[str, None] = {}
    numbers = bytearray()  # grows with the rows found: a header may claim anything
    repairs: Counter[str] = Counter()
    found = 0
    with (
        progress.task(f"Reading {path.name}", path.stat().st_size, "B") as advance,
        open_bytes(path, advance) as stream,
    ):
        stream.read(layout.start)
        for key, values in (_binary_rows if layout.binary else _text_rows)(stream, layout, path):
            found += 1
            word = key.decode(errors="backslashreplace").replace("\n", r"\n")
            if not word or word in words:
                repairs["repeated words left out" if word else "empty words left out"] += 1
                continue
            if word.encode() != key:
                repairs["damaged words escaped"] += 1
            words[word] = None
            numbers += values
        if layout.rows not in (None, found):
            advice = _CUT_SHORT if found < (layout.rows or 0) else "Correct the header."
            raise FileError(
                path, f"the header says {layout.rows} words, but the file has {found}. {advice}"
            )
    if not words:
        raise FileError(path, "the file holds no vectors.")
    matrix = np.frombuffer(numbers, "<f4").reshape(len(words), layout.dim)
    norms = row_norms(matrix)
    if not np.isfinite(norms).all():
        word = list(words)[np.isfinite(norms).argmin()]
        raise FileError(path, f"the vector of {word!r} holds NaN or a number too large.")
    for repair, count in repairs.items():
        log.warning("%s: %s: %d.", path, repair, count)
    return Contents(words=list(words), matrix=matrix, norms=norms, repairs=dict(repairs))


def _binary_rows(stream: BufferedReader, layout: Layout, path: Path) -> Iterator[Row]:
    size = 4 * layout.dim
    buffer, at, found = b"", 0, 0
    while True:
        if len(buffer) - at <= MAX_WORD_BYTES + size:
            buffer, at = buffer[at:] + stream.read(1 << 20), 0
        space = buffer.find(b" ", at, at + MAX_WORD_BYTES + 1)
        if space < 0 and len(buffer) - at > MAX_WORD_BYTES:
            raise FileError(path, f"word {found + 1} is over {MAX_WORD_BYTES:,} bytes long.")
        if space < 0 or space + size >= len(buffer):
            break
        # word2vec.c ends each row with a line break, and gensim does not.
        yield buffer[at:space].lstrip(b"\n"), buffer[space + 1 : space + 1 + size]
        at, found = space + 1 + size, found + 1
    if buffer[at:].strip():
        raise FileError(
            path,
            f"the header says {layout.rows} words, but the file has {found} and part of another. "
            + _CUT_SHORT,
        )


def _text_rows(stream: BufferedReader, layout: Layout, path: Path) -> Iterator[Row]:
    lines = _split_lines(stream, layout, path)
    while batch := list(islice(lines, 512)):
        try:
            values = _parsed([numbers for _, _, numbers in batch])
        except ValueError:
            line, field = next(
                (line, field)
                for line, _, numbers in batch
                for field in numbers.split()
                if not _is_numeric(field)
            )
            found = field[:_MAX_NUMBER_BYTES].decode(errors="replace")
            cause = f"expected a word and {layout.dim} numbers, found {found!r} among the numbers."
            raise FileError(path, cause, line) from None
        yield from zip((word for _, word, _ in batch), values, strict=True)


def _split_lines(
    stream: BufferedReader, layout: Layout, path: Path
) -> Iterator[tuple[int, bytes, bytes]]:
    """Each line's number, word and numbers. The word may hold spaces."""
    dim = layout.dim
    limit = MAX_WORD_BYTES + dim * _MAX_NUMBER_BYTES
    first = 1 if layout.rows is None else 2
    for number, line in enumerate(iter(lambda: stream.readline(limit), b""), first):
        if len(line) == limit:
            raise FileError(path, f"the line is over the limit of {limit:,} bytes.", number)
        if not (line := line.rstrip()):
            continue
        word, _, numbers = line.partition(b" ")
        if numbers.count(b" ") != dim - 1 or _is_irregular(word, numbers):
            word, *fields = line.lstrip().rsplit(None, dim)
            if len(fields) < dim:
                advice = "" if stream.peek(1) else f" {_CUT_SHORT}"
                cause = f"expected {dim} numbers, found {len(fields)}.{advice}"
                raise FileError(path, cause, number)
            numbers = b" ".join(fields)
        yield number, word, numbers


def _is_irregular(word: bytes, numbers: bytes) -> bool:
    """Whether anything but single spaces parts the fields; most files have none of it."""
    return (
        not numbers
        or numbers.startswith(b" ")
        or word.endswith(b"\t")
        or any(blank in numbers for blank in (b"  ", b"\t", b"\r", b"\v", b"\f"))
    )


def _parsed(lines: list[bytes]) -> list[bytes]:
    matrix = np.loadtxt(lines, "<f4", delimiter=" ", comments=None, ndmin=2, encoding="ascii")
    return [row.tobytes() for row in matrix]


def _is_numeric(line: bytes) -> bool:
    try:
        _parsed([line])
    except ValueError:
        return False
    return True
