"""An index's parts: flat arrays, each in a file that is written as it grows."""

import os
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from threading import Lock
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

# Queries read a little of these, anywhere. Mapped, they would end up whole in the process's memory.
_SELDOM_READ = ("texts", "sentence_vectors")

Parts = Mapping[str, Any]  # arrays, of which those that are seldom read can only be sliced


class _FileArray:
    def __init__(self, path: Path, kind: str) -> None:
        self._file, self._type, self._lock = path.open("rb", buffering=0), np.dtype(kind), Lock()
        weakref.finalize(self, self._file.close)

    def __getitem__(self, part: slice) -> NDArray[Any]:
        with self._lock:
            self._file.seek(part.start * self._type.itemsize)
            data = self._file.read((part.stop - part.start) * self._type.itemsize)
        return np.frombuffer(data, self._type)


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
        name: (_FileArray if name in _SELDOM_READ else _mapped)(folder / name, kind)
        for name, kind in TYPES.items()
    }


def _mapped(path: Path, kind: str) -> NDArray[Any]:
    return np.asarray(np.memmap(path, kind, "r")) if path.stat().st_size else np.empty(0, kind)
