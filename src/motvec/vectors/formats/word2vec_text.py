"""Text rows, a word and its numbers on each line: word2vec, fastText's .vec and GloVe."""

import struct
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.vectors.arrays import Floats
from motvec.vectors.formats.detection import MAX_WORD_BYTES, TRUNCATED, Batch, Header

BLOCK_BYTES = 1 << 22

_MAX_NUMBER_BYTES = 64
# Spaces become JSON's commas. Decimal commas, `true` and `false` become invalid JSON.
_TO_JSON = bytes.maketrans(b" ,tf", b",???")


def format_rows(rows: Floats, separator: bytes = b" ") -> list[bytes]:
    pattern = separator.join([b"%.9g"] * rows.shape[1])  # nine digits round-trip a float32
    return [pattern % tuple(row) for row in rows.tolist()]


def read_rows(stream: BufferedReader, header: Header, path: Path) -> Iterator[Batch]:
    limit = MAX_WORD_BYTES + header.dim * _MAX_NUMBER_BYTES
    first = 1 if header.rows is None else 2  # line number of the block's first line
    while block := stream.read(BLOCK_BYTES):
        lines = (block + stream.readline(limit)).split(b"\n")
        if len(longest := max(lines, key=len)) >= limit:
            cause = f"the line is over the limit of {limit:,} bytes."
            raise FileError(path, cause, first + lines.index(longest))
        if not block.isspace() or any(map(bytes.strip, lines[-2:])):
            try:
                yield _parse_fast(lines, header.dim)
            except (ValueError, OverflowError, struct.error, ImportError):
                yield _parse(lines, header.dim, path, first, is_last=not stream.peek(1))
        first += len(lines) - 1


def _parse_fast(lines: list[bytes], dim: int) -> Batch:
    """The usual file: single spaces, none inside a word, and numbers that are valid JSON.

    orjson parses them to the same float64 as np.loadtxt does, several times faster.
    """
    import orjson  # absent from an install with NumPy alone

    keys, rows, pack = [], [], struct.Struct(f"<{dim}f").pack
    for line in filter(None, map(bytes.rstrip, lines)):
        key, _, numbers = line.partition(b" ")
        if key.endswith(b"\t"):
            raise ValueError
        keys.append(key)
        signed = (numbers + b" ").replace(b"-0 ", b"-0.0 ")  # JSON's integer 0 has no sign
        rows.append(pack(*orjson.loads(b"[%b]" % signed[:-1].translate(_TO_JSON))))
    return keys, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dim)


def _parse(lines: list[bytes], dim: int, path: Path, first: int, is_last: bool) -> Batch:
    """Any file: the last `dim` fields of a line are its numbers, and the word may hold spaces."""
    keys, numbers = [], {}
    for index, line in enumerate(lines):
        if not (line := line.rstrip()):
            continue
        key, _, rest = line.partition(b" ")
        fields = rest.split()
        if len(fields) != dim or b" ".join(fields) != rest or key.endswith(b"\t"):
            key, *fields = line.lstrip().rsplit(None, dim)
        if len(fields) < dim:
            is_truncated = is_last and not any(lines[index + 1 :])
            cause = f"expected {dim} numbers, found {len(fields)}." + is_truncated * f" {TRUNCATED}"
            raise FileError(path, cause, first + index)
        keys.append(key)
        numbers[first + index] = b" ".join(fields)
    try:
        return keys, _floats(list(numbers.values()))
    except ValueError:
        line_number = next(number for number, row in numbers.items() if not _is_numeric(row))
        field = next(field for field in numbers[line_number].split() if not _is_numeric(field))
        found = field[:_MAX_NUMBER_BYTES].decode(errors="replace")
        cause = f"expected a word and {dim} numbers, found {found!r} among the numbers."
        raise FileError(path, cause, line_number) from None


def _floats(lines: list[bytes]) -> Floats:
    return np.loadtxt(lines, "<f4", delimiter=" ", comments=None, ndmin=2, encoding="ascii")


def _is_numeric(fields: bytes) -> bool:
    try:
        _floats([fields])
    except ValueError:
        return False
    return True
