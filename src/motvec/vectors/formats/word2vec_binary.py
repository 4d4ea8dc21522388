"""word2vec's binary rows: a word, a space, and `dim` little-endian float32."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.vectors.arrays import Floats
from motvec.vectors.formats.detection import MAX_WORD_BYTES, TRUNCATED, Batch, Header


def format_rows(rows: Floats) -> list[bytes]:
    return [row.tobytes() for row in rows.astype("<f4")]


def read_rows(stream: BufferedReader, header: Header, path: Path) -> Iterator[Batch]:
    size = 4 * header.dim
    rest, found = b"", 0
    while chunk := stream.read(1 << 20):
        block, at = rest + chunk, 0
        keys, rows = [], []
        while 0 <= (space := block.find(b" ", at, at + MAX_WORD_BYTES + 1)) < len(block) - size:
            # word2vec.c ends each row with a line break, and gensim does not.
            keys.append(block[at:space].lstrip(b"\n"))
            at = space + 1 + size
            rows.append(block[space + 1 : at])
        rest, found = block[at:], found + len(keys)
        if space < 0 and len(rest) > MAX_WORD_BYTES:
            raise FileError(path, f"word {found + 1} is over {MAX_WORD_BYTES:,} bytes long.")
        yield keys, np.frombuffer(b"".join(rows), "<f4").reshape(-1, header.dim)
    if rest.strip():
        raise FileError(
            path,
            f"the header says {header.rows} words, but the file has {found} and part of another. "
            + TRUNCATED,
        )
