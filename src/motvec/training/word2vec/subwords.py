"""A word as the mean of its own row and those of its character n-grams, as in fastText.

N-grams that stand in exactly the same words get the same updates for ever, so they share one row
here: a word's own row stands for all those that no other word has. That halves the rows to keep and
to visit, and changes nothing else.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids.interning import Ids
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.simd import Matrix, Value, traced
from motvec.vectors.contents import Floats
from motvec.vectors.ngrams import BUCKETS, buckets_of


class Pieces(NamedTuple):
    """Word w is the sum of `shares[k]` times row `rows[k]`, for k in `starts[w] : starts[w + 1]`.

    Row w comes first. Rows that several words share follow those of the last word.
    """

    starts: NDArray[np.int64]
    rows: Ids
    shares: Floats


NO_PIECES = Pieces(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))


def cut_into_pieces(words: list[str], shortest: int, longest: int) -> tuple[Pieces, Ids]:
    """Also gives the row of each bucket of n-grams, or -1."""
    starts, buckets = buckets_of(words, shortest, longest, BUCKETS)
    # With a random mark for each word, the sum of the marks names a set of words.
    marks = np.random.default_rng(0).integers(1, 1 << 63, len(words), np.uint64)
    sets = np.zeros(BUCKETS, np.uint64)
    _add_marks(starts, buckets, marks, sets)
    held = np.flatnonzero(sets)
    distinct, first, which = np.unique(np.r_[marks, sets[held]], True, True)
    bucket_rows = np.full(BUCKETS, -1, np.int32)
    numbers = np.empty(len(distinct), np.int32)
    numbers[np.argsort(first)] = np.arange(len(distinct))
    bucket_rows[held] = numbers[which[len(words) :]]

    room = len(buckets) + len(words)
    pieces = Pieces(np.zeros_like(starts), np.zeros(room, np.int32), np.zeros(room, np.float32))
    used = _list_pieces(starts, bucket_rows[buckets], pieces)
    return Pieces(pieces.starts, pieces.rows[:used], pieces.shares[:used]), bucket_rows


@compiled
def _add_marks(starts: Any, buckets: Any, marks: Any, sets: Any) -> None:
    for word in range(len(marks)):
        for place in range(starts[word], starts[word + 1]):
            sets[buckets[place]] += marks[word]


@compiled
def _list_pieces(starts: Any, ngram_rows: Any, pieces: Pieces) -> int:
    used = 0
    for word in range(len(starts) - 1):
        first, share = used, 1 / (1 + starts[word + 1] - starts[word])
        pieces.rows[first], pieces.shares[first] = word, share
        used += 1
        for place in range(starts[word], starts[word + 1]):
            piece = first
            while piece < used and pieces.rows[piece] != ngram_rows[place]:
                piece += 1
            pieces.rows[piece] = ngram_rows[place]
            pieces.shares[piece] += share
            used = max(used, piece + 1)
        pieces.starts[word + 1] = used
    return used


@inlined
def compose(matrix: Any, pieces: Pieces, word: int, into: int) -> None:
    """Put a word's vector in a row, which may be its own."""
    first, last = pieces.starts[word], pieces.starts[word + 1] - 1
    for piece in range(first, last + 1):
        ahead = pieces.rows[min(piece + 2, last)]
        keep = 1.0 if piece > first else 0.0
        blend(matrix, into, keep, pieces.rows[piece], pieces.shares[piece], ahead)


@inlined
def hand_back(matrix: Any, pieces: Pieces, word: int, change: int) -> None:
    """Add a row to each of a word's pieces, which moves the word by as much."""
    first, last = pieces.starts[word], pieces.starts[word + 1] - 1
    for piece in range(first, last + 1):
        blend(matrix, pieces.rows[piece], 1.0, change, 1.0, pieces.rows[min(piece + 2, last)])


@compiled
def compose_all(matrix: Any, pieces: Pieces) -> None:
    """Replace each word's own row by its vector."""
    for word in range(len(pieces.starts) - 1):
        compose(matrix, pieces, word, word)


@traced
def blend(matrix: Matrix, into: Value, keep: Value, at: Value, share: Value, ahead: Value) -> None:
    """matrix[into] = keep * matrix[into] + share * matrix[at]"""
    result, source, coming = matrix[into], matrix[at], matrix[ahead]
    for column in matrix.columns():
        coming.prefetch(column)
        result[column] = keep * result[column] + share * source[column]
