"""The rows of word2vec's binary file."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.vectors.formats.detection import CUT_SHORT, MAX_WORD_BYTES, Batch, Layout


def binary_rows(stream: BufferedReader, layout: Layout, path: Path) -> Iterator[Batch]:
    size = 4 * layout.dim
    rest, found = b"", 0
    while fresh := stream.read(1 << 20):
        block, at = rest + fresh, 0
        keys, rows = [], []
        while 0 <= (space := block.find(b" ", at, at + MAX_WORD_BYTES + 1)) < len(block) - size:
            # word2vec.c ends each row with a line break, and gensim does not.
            keys.append(block[at:space].lstrip(b"\n"))
            at = space + 1 + size
            rows.append(block[space + 1 : at])
        rest, found = block[at:], found + len(keys)
        if space < 0 and len(rest) > MAX_WORD_BYTES:
            raise FileError(path, f"word {found + 1} is over {MAX_WORD_BYTES:,} bytes long.")
        yield keys, np.frombuffer(b"".join(rows), "<f4").reshape(-1, layout.dim)
    if rest.strip():
        raise FileError(
            path,
            f"the header says {layout.rows} words, but the file has {found} and part of another. "
            + CUT_SHORT,
        )
