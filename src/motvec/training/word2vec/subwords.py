"""A word as the mean of its own row and those of its character n-grams, as in fastText.

N-grams that occur in exactly the same words always get the same updates, so they share one row, and
those that only one word has share that word's row. This halves the rows, with the same result.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids import Ids
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.simd import Matrix, Value, traced
from motvec.vectors.arrays import Floats
from motvec.vectors.ngrams import BUCKETS, buckets_of


class Subwords(NamedTuple):
    """Word w is the sum of `weights[k] * matrix[rows[k]]`, for k in `starts[w] : starts[w + 1]`.

    Row w comes first. Rows that several words share follow those of the last word.
    """

    starts: NDArray[np.int64]
    rows: Ids
    weights: Floats


NO_SUBWORDS = Subwords(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))


def build_subwords(words: list[str], shortest: int, longest: int) -> tuple[Subwords, Ids]:
    """Also returns the row of each n-gram bucket, or -1."""
    starts, buckets = buckets_of(words, shortest, longest, BUCKETS)
    # A sum of random hashes, one a word, identifies the set of words that use a bucket.
    hashes = np.random.default_rng(0).integers(1, 1 << 63, len(words), np.uint64)
    sets = np.zeros(BUCKETS, np.uint64)
    np.add.at(sets, buckets, np.repeat(hashes, np.diff(starts)))
    occupied = np.flatnonzero(sets)
    distinct, first, which = np.unique(np.r_[hashes, sets[occupied]], True, True)
    bucket_rows = np.full(BUCKETS, -1, np.int32)
    numbers = np.empty(len(distinct), np.int32)
    numbers[np.argsort(first)] = np.arange(len(distinct))
    bucket_rows[occupied] = numbers[which[len(words) :]]

    capacity = len(buckets) + len(words)
    subwords = Subwords(
        np.zeros_like(starts), np.zeros(capacity, np.int32), np.zeros(capacity, np.float32)
    )
    used = _list_subwords(starts, bucket_rows[buckets], subwords)
    return Subwords(subwords.starts, subwords.rows[:used], subwords.weights[:used]), bucket_rows


@compiled
def _list_subwords(starts: Any, ngram_rows: Any, subwords: Subwords) -> int:
    used = 0
    for word in range(len(starts) - 1):
        first, weight = used, 1 / (1 + starts[word + 1] - starts[word])
        subwords.rows[first], subwords.weights[first] = word, weight
        used += 1
        for pos in range(starts[word], starts[word + 1]):
            entry = first
            while entry < used and subwords.rows[entry] != ngram_rows[pos]:
                entry += 1
            subwords.rows[entry] = ngram_rows[pos]
            subwords.weights[entry] += weight
            used = max(used, entry + 1)
        subwords.starts[word + 1] = used
    return used


@inlined
def average(matrix: Any, subwords: Subwords, word: int, into: int) -> None:
    """Write the mean of a word's subwords to row `into`, which may be the word's own."""
    first, last = subwords.starts[word], subwords.starts[word + 1] - 1
    for entry in range(first, last + 1):
        ahead = subwords.rows[min(entry + 2, last)]
        keep = 1.0 if entry > first else 0.0
        axpby(matrix, into, keep, subwords.rows[entry], subwords.weights[entry], ahead)


@inlined
def add_to_subwords(matrix: Any, subwords: Subwords, word: int, change: int) -> None:
    """Add row `change` to each of a word's subwords, which moves their mean by as much."""
    first, last = subwords.starts[word], subwords.starts[word + 1] - 1
    for entry in range(first, last + 1):
        axpby(matrix, subwords.rows[entry], 1.0, change, 1.0, subwords.rows[min(entry + 2, last)])


@compiled
def average_all(matrix: Any, subwords: Subwords) -> None:
    """Replace each word's own row by its vector."""
    for word in range(len(subwords.starts) - 1):
        average(matrix, subwords, word, word)


@traced
def axpby(matrix: Matrix, into: Value, keep: Value, at: Value, weight: Value, ahead: Value) -> None:
    """matrix[into] = keep * matrix[into] + weight * matrix[at], and prefetch row `ahead`."""
    result, source, coming = matrix[into], matrix[at], matrix[ahead]
    for column in matrix.columns():
        coming.prefetch(column)
        result[column] = keep * result[column] + weight * source[column]
