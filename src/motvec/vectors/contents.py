"""A model's data, whichever format it came from, and helpers for its matrices."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec import progress
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.ngrams import Ngrams
from motvec.vectors.quantized import QuantizedMatrix
from motvec.vectors.record import TrainingRecord

Floats = NDArray[np.float32]


@dataclass(frozen=True, kw_only=True, eq=False)
class Contents:
    words: list[str]  # distinct, the most frequent first
    matrix: Floats | QuantizedMatrix  # (words, dim); either gives float32 rows
    norms: Floats  # (words,)
    counts: NDArray[np.int64] | None = None
    tokenizer: Tokenizer | None = None  # other tools' vectors have none
    training: TrainingRecord | None = None
    ngrams: Ngrams | None = None  # for words outside the vocabulary; `matrix` already includes them
    outputs: Floats | None = None  # the output layer, which only further training needs
    shrunk_from: dict[str, Any] | None = None  # the original's words, dim and dtype
    about: dict[str, str] = field(default_factory=dict)  # description, source, credit, licence
    repairs: dict[str, int] = field(default_factory=dict)  # faults fixed on reading, by kind

    def frequencies(self) -> NDArray[np.float64]:
        """Each word's share of the text."""
        # Vector files list words by falling frequency, so Zipf's law stands in for counts.
        mass = 1 / np.arange(1, len(self.words) + 1) if self.counts is None else self.counts
        shares: NDArray[np.float64] = mass / mass.sum()
        return shares


def in_memory(value: Any) -> Any:
    """Contents with a copy of each array, which no longer depend on their mapped files."""
    if isinstance(value, Contents | Ngrams | QuantizedMatrix):
        return replace(value, **{name: in_memory(each) for name, each in vars(value).items()})
    return value.copy() if isinstance(value, np.ndarray) else value


def row_norms(matrix: Floats) -> Floats:
    norms: Floats = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return norms


def unit(rows: Floats) -> Floats:
    """Rows, or one vector, scaled to length 1; zeros stay zeros."""
    norms = np.linalg.norm(rows, axis=-1, keepdims=True)
    scaled: Floats = np.divide(rows, norms, out=np.zeros_like(rows), where=norms > 0)
    return scaled


def slices(count: int, size: int = 4096) -> Iterator[slice]:
    """Batches of rows, for work that must not copy a whole matrix."""
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def slices_with_progress(title: str, count: int, size: int = 1024) -> Iterator[slice]:
    with progress.task(title, count, "rows") as advance:
        for part in slices(count, size):
            yield part
            advance(part.stop - part.start)
