"""Make a model smaller: prune its vocabulary, reduce its dimensions, quantise its numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from motvec.errors import MotvecError, require_one_of, require_whole
from motvec.vectors.arrays import (
    Floats,
    principal_axes,
    rescaled,
    row_norms,
    slices,
    slices_with_progress,
)
from motvec.vectors.contents import Contents
from motvec.vectors.defaults import Dtype
from motvec.vectors.lookup import Lookup
from motvec.vectors.ngrams import Ngrams, buckets_of
from motvec.vectors.pooling import Pooling
from motvec.vectors.quantized import QuantizedMatrix, to_int8
from motvec.vectors.record import TrainingRecord

_WORDS_PER_NGRAM = 5

_PCA_WORDS = 100_000  # the principal axes are fitted on this many frequent words
_NGRAM_WORDS = 500_000  # and n-grams are counted on this many

Rows = NDArray[np.intp]


@dataclass(frozen=True, kw_only=True)
class ShrinkSettings:
    """None leaves a size unchanged, except that `ngram_rows` then follows `words`."""

    words: int | None = None
    dim: int | None = None
    dtype: Dtype | None = None
    ngram_rows: int | None = None

    def __post_init__(self) -> None:
        for name, least in {"words": 1, "dim": 1, "ngram_rows": 0}.items():
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name), least)
        if self.dtype is not None:
            require_one_of("dtype", self.dtype, get_args(Dtype))


def shrink_contents(old: Contents, target: ShrinkSettings) -> Contents:
    size, dim = old.matrix.shape
    if (target.dim or dim) > dim:
        raise MotvecError(f"The model has {dim} dimensions, so it cannot shrink to {target.dim}.")
    domain = old.domain_shares()
    kept = _kept_words(old, domain, target.words or size)
    axes = None
    if target.dim and target.dim < dim:  # not centred, so that n-grams still add up to words
        axes, _ = principal_axes(rescaled(old.matrix[kept[:_PCA_WORDS]]), target.dim)

    def reduce_rows(
        source: NDArray[Any] | QuantizedMatrix, rows: Rows, dtype: Any
    ) -> Floats | QuantizedMatrix:
        def block(part: slice) -> Floats:
            chosen: Floats = source[rows[part]].astype(np.float32, copy=False)
            return chosen if axes is None else chosen @ axes

        return _quantize(block, (len(rows), target.dim or dim), dtype)

    matrix, ngrams = reduce_rows(old.matrix, kept, np.dtype(target.dtype or old.matrix.dtype)), None
    most = target.words // _WORDS_PER_NGRAM if target.words else None
    most = most if target.ngram_rows is None else target.ngram_rows
    if old.ngrams and len(useful := _kept_ngrams(old.ngrams, old.words, most)):
        numbers = np.full(len(old.ngrams.table) + 1, -1, np.int32)  # the last entry maps -1 to -1
        numbers[useful] = np.arange(len(useful))
        rows = numbers[np.maximum(old.ngrams.rows, -1)]
        narrower = min(matrix.dtype, old.ngrams.table.dtype, key=lambda dtype: dtype.itemsize)
        ngrams = replace(
            old.ngrams, rows=rows, table=reduce_rows(old.ngrams.table, useful, narrower)
        )
    return replace(
        old,
        words=[old.words[row] for row in kept.tolist()],
        matrix=matrix,
        norms=np.concatenate([row_norms(matrix[part]) for part in slices(len(matrix))]),
        counts=None if old.counts is None else old.counts[kept],
        training=_updated_record(old, kept),
        ngrams=ngrams,
        pooling=old.pooling and _reduced_pooling(old.pooling, kept, axes),
        domain=domain[kept] if domain.any() else None,
        outputs=None,
        shrunk_from=old.shrunk_from or {"words": size, "dim": dim, "dtype": old.matrix.dtype.name},
    )


def _kept_words(old: Contents, domain: Floats, count: int) -> Rows:
    """The user's terms, then the words of an adapted model's domain, then the most frequent."""
    priority = old.frequencies()  # each under 1
    priority[np.argsort(-domain, kind="stable")[: min(count // 2, np.count_nonzero(domain))]] += 1
    if old.training and (terms := old.training.terms):
        priority[[row for row in map(Lookup(old.words).find, terms) if row is not None]] += 2
    return np.sort(np.argsort(-priority, kind="stable")[:count])


def _first_new(old: Contents) -> int:
    """The row of the first word that adaptation added. Those come last, whatever their counts."""
    adaptation = old.training and old.training.adaptation
    return len(old.words) - (adaptation.new_words if adaptation else 0)


def _updated_record(old: Contents, kept: Rows) -> TrainingRecord | None:
    if not (old.training and old.training.adaptation):
        return old.training
    new_words = int((kept >= _first_new(old)).sum())
    return replace(old.training, adaptation=replace(old.training.adaptation, new_words=new_words))


def _reduced_pooling(pooling: Pooling, kept: Rows, axes: Floats | None) -> Pooling:
    if axes is not None:  # the square matrix that gives the same cosines
        left, scales, _ = np.linalg.svd(axes.T @ pooling.projection, full_matrices=False)
        pooling = replace(pooling, projection=left * scales)
    return replace(pooling, weights=pooling.weights[kept])


def _kept_ngrams(ngrams: Ngrams, words: list[str], count: int | None) -> Rows:
    """The rows that contribute most, by their norm times the number of words that use them."""
    size = len(ngrams.table)
    if count is None or count >= size:
        return np.arange(size)
    _, buckets = buckets_of(words[:_NGRAM_WORDS], ngrams.shortest, ngrams.longest, ngrams.buckets)
    rows = ngrams.rows[buckets]
    norms = [row_norms(ngrams.table[part].astype(np.float32)) for part in slices(size)]
    priority = np.bincount(rows[rows >= 0], minlength=size) * np.concatenate(norms)
    return np.sort(np.argsort(-priority, kind="stable")[:count])


def _quantize(
    block: Callable[[slice], Floats], shape: tuple[int, int], dtype: np.dtype[Any]
) -> Floats | QuantizedMatrix:
    values = np.empty(shape, dtype)
    scales = np.empty(len(values), np.float32) if dtype == np.int8 else None
    for part in slices_with_progress("Shrinking", len(values), 4096):
        rows = block(part)
        if scales is not None:
            values[part], scales[part] = to_int8(rows)
        elif (largest := np.abs(rows).max()) > np.finfo(dtype).max:
            raise MotvecError(f"{largest:.3g} is too large for {dtype}. Choose int8.")
        else:
            values[part] = rows
    return values if dtype == np.float32 else QuantizedMatrix(values, scales)
