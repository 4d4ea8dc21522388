"""The rows of a text file of vectors: word2vec's, fastText's .vec or GloVe's."""

from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.vectors.contents import Floats
from motvec.vectors.formats.detection import CUT_SHORT, MAX_WORD_BYTES, Batch, Layout

_MAX_NUMBER_BYTES = 64
_BLOCK_BYTES = 1 << 22
_LARGE_FILE_BYTES = 1 << 24  # from here, Arrow's speed makes up for the time to import it

Parser = Callable[[list[bytes], int], Floats]


def text_rows(stream: BufferedReader, layout: Layout, path: Path) -> Iterator[Batch]:
    parse = _parse_with_arrow if path.stat().st_size > _LARGE_FILE_BYTES else _parse
    limit = MAX_WORD_BYTES + layout.dim * _MAX_NUMBER_BYTES
    first = 1 if layout.rows is None else 2  # the number of the block's first line
    while block := stream.read(_BLOCK_BYTES):
        lines = (block + stream.readline(limit)).split(b"\n")
        if len(longest := max(lines, key=len)) >= limit:
            cause = f"the line is over the limit of {limit:,} bytes."
            raise FileError(path, cause, first + lines.index(longest))
        if not block.isspace() or any(map(bytes.strip, lines[-2:])):
            try:
                yield _regular(lines, layout.dim, parse)
            except ValueError:
                yield _irregular(lines, layout.dim, path, first, is_last=not stream.peek(1))
        first += len(lines) - 1


def _regular(lines: list[bytes], dim: int, parse: Parser) -> Batch:
    """Most files have one space between fields, and none in a word. Others raise ValueError."""
    fields = [line.partition(b" ") for line in map(bytes.rstrip, lines) if line]
    keys, numbers = [row[0] for row in fields], [row[2] for row in fields]
    if not all(numbers) or any(key.endswith(b"\t") for key in keys):
        raise ValueError
    if (rows := parse(numbers, dim)).shape != (len(keys), dim):
        raise ValueError
    return keys, rows


def _irregular(lines: list[bytes], dim: int, path: Path, first: int, is_last: bool) -> Batch:
    """The last `dim` fields of a line are its numbers, and the word may hold spaces."""
    keys, numbers = [], {}
    for place, line in enumerate(lines):
        if not (line := line.rstrip()):
            continue
        key, _, rest = line.partition(b" ")
        fields = rest.split()
        if len(fields) != dim or b" ".join(fields) != rest or key.endswith(b"\t"):
            key, *fields = line.lstrip().rsplit(None, dim)
        if len(fields) < dim:
            is_cut = is_last and not any(lines[place + 1 :])
            cause = f"expected {dim} numbers, found {len(fields)}." + is_cut * f" {CUT_SHORT}"
            raise FileError(path, cause, first + place)
        keys.append(key)
        numbers[first + place] = b" ".join(fields)
    try:
        return keys, _parse(list(numbers.values()), dim)
    except ValueError:
        number = next(number for number, row in numbers.items() if not _is_number(row))
        field = next(field for field in numbers[number].split() if not _is_number(field))
        found = field[:_MAX_NUMBER_BYTES].decode(errors="replace")
        cause = f"expected a word and {dim} numbers, found {found!r} among the numbers."
        raise FileError(path, cause, number) from None


def _parse(lines: list[bytes], dim: int) -> Floats:
    return np.loadtxt(lines, "<f4", delimiter=" ", comments=None, ndmin=2, encoding="ascii")


def _parse_with_arrow(lines: list[bytes], dim: int) -> Floats:
    import pyarrow
    from pyarrow import csv

    names = list(map(str, range(dim)))
    text = b"\n".join(lines)
    table = csv.read_csv(
        pyarrow.py_buffer(text),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        csv.ParseOptions(delimiter=" ", quote_char=False),
        # By way of float64, as NumPy and gensim do: rounding once might change the last bit.
        csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.float64()), null_values=[]),
        pyarrow.system_memory_pool(),
    )
    with np.errstate(over="ignore"):
        return np.array([column.to_numpy() for column in table.columns], "<f4").T


def _is_number(fields: bytes) -> bool:
    try:
        _parse([fields], 1)
    except ValueError:
        return False
    return True
