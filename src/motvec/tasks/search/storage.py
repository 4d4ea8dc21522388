"""An index's parts: flat arrays, each in a file that is written as it grows and read by mapping."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

MODEL = "model.motvec"

_PASSAGE_DIM = 256  # 1 GB for a million; the sentences keep every dimension

# Where a part holds items of any length, another gives the end of each.
TYPES = {
    "ids": "u1",
    "id_ends": "<i8",
    "digests": "<u8",  # of each document's text
    "document_ends": "<i8",  # in passages
    "texts": "u1",
    "text_ends": "<i8",  # a passage each
    "passage_ends": "<i8",  # in sentences
    "passage_vectors": "<f4",
    "sentence_vectors": "i1",
    "sentence_scales": "<f4",
    "words": "u1",
    "word_terms": "<i4",
    "stems": "u1",
    "posting_ends": "<i8",  # a term each
    "posting_passages": "<i4",
    "posting_weights": "<u2",
}

Parts = Mapping[str, NDArray[Any]]


def passage_columns(dim: int) -> NDArray[np.intp]:
    """Every query reads all the passages' vectors, so they keep only these, spread evenly."""
    return np.arange(kept := min(dim, _PASSAGE_DIM)) * dim // kept


def span(ends: NDArray[np.int64], item: int) -> slice:
    return slice(int(ends[item - 1]) if item else 0, int(ends[item]))


class Writer:
    def __init__(self, files: Mapping[str, BinaryIO]) -> None:
        self._files, self._ends = files, dict[str, int]()

    def append(self, name: str, values: bytes | ArrayLike) -> None:
        if not isinstance(values, bytes):
            values = np.ascontiguousarray(values, TYPES[name]).data
        self._files[name].write(values)

    def append_ends(self, name: str, lengths: list[int]) -> None:
        ends = self._ends.get(name, 0) + np.cumsum(lengths)
        self._ends[name] = int(ends[-1])
        self.append(name, ends)

    def append_texts(self, name: str, ends: str, texts: list[str]) -> None:
        encoded = [text.encode(errors="replace") for text in texts]
        self.append(name, b"".join(encoded))
        self.append_ends(ends, list(map(len, encoded)))


class InMemory(Writer):
    def __init__(self) -> None:
        self._buffers = {name: BytesIO() for name in TYPES}
        super().__init__(self._buffers)

    def parts(self) -> Parts:
        return {name: np.frombuffer(self._buffers[name].getvalue(), TYPES[name]) for name in TYPES}


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("xb")) for name in TYPES}
        yield Writer(files)
        for file in files.values():
            file.flush()
            os.fsync(file.fileno())


def sizes_of(folder: Path) -> dict[str, int]:
    return {name: (folder / name).stat().st_size for name in TYPES}


def read_parts(folder: Path, sizes: Mapping[str, int]) -> Parts:
    for name, size in sizes_of(folder).items():
        if size != sizes[name]:
            raise ValueError(f"{name} has {size:,} bytes, not {sizes[name]:,}")
    return {
        name: np.asarray(np.memmap(folder / name, kind, "r")) if sizes[name] else np.empty(0, kind)
        for name, kind in TYPES.items()
    }
