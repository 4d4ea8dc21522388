"""`motvec embed`: a file or a pipe of texts to their vectors, in flat memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson

from motvec import progress
from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.vectors.arrays import Floats
from motvec.vectors.batches import batched
from motvec.vectors.queries import Vectors

_BATCH_TEXTS = 1 << 13


class Embedded:
    """Gives the vectors in batches, and counts them."""

    def __init__(self, vectors: Vectors, texts: Iterable[str]) -> None:
        self._vectors, self._texts = vectors, texts
        self.dim, self.texts, self.empty = vectors.dim, 0, 0

    def __iter__(self) -> Iterator[Floats]:
        with progress.task("Embedding", 0, "texts") as advance:
            for batch in batched(self._texts, len, _BATCH_TEXTS):
                yield (rows := self._vectors.embed(batch))
                self.texts += len(rows)
                self.empty += int((~rows.any(axis=1)).sum())
                advance(len(rows))


def save(embedded: Embedded, path: Path) -> None:
    """JSON Lines if it is named so, or a pipe. Otherwise NumPy's format."""
    if (suffix := path.suffix.lower()) in (".csv", ".tsv", ".txt", ".json", ".npz", ".parquet"):
        raise FileError(path, "vectors are written as .npy or as .jsonl.")
    with atomic_write(path) as file:
        is_lines = suffix in (".jsonl", ".ndjson") or not file.seekable()
        (write_json_lines if is_lines else _write_npy)(embedded, file)


def write_json_lines(embedded: Embedded, file: BinaryIO) -> None:
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    for rows in embedded:
        file.writelines(orjson.dumps(row, option=options) for row in rows)


def _write_npy(embedded: Embedded, file: BinaryIO) -> None:
    def write_header() -> None:  # NumPy pads it, so that the count can grow in place
        shape = embedded.texts, embedded.dim
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)

    write_header()
    file.writelines(rows.tobytes() for rows in embedded)
    file.seek(0)
    write_header()
