"""A matrix under training as one thread sees it: shared rows, and its own copies of some.

Threads write to the matrices without locks. That is harmless for rare words, but the rows of
frequent ones would pass from core to core all the time. So a thread trains on copies of those, and
adds its changes to the shared rows every few uses.

With n-grams every word is trained in a copy, which holds the mean of its pieces. A rare word has
one for as long as it is within the window, so its pieces are read once and written once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids.interning import Ids
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.simd import Matrix, Value, traced
from motvec.training.word2vec.subwords import Pieces, blend, compose, hand_back

TICK = 32  # words between two chances to merge
_LEVELS = 16


class Layer(NamedTuple):
    """From row `start` come `hot` copies, `passing` ones, and then what each was when made."""

    matrix: Any
    pieces: Pieces
    start: int
    hot: int  # the first words, which have a copy all the time
    passing: int  # a power of two, or 0 without n-grams
    due: NDArray[np.int64]  # due[k] of the hot words are merged every 2**k ticks


def merge_schedule(uses: NDArray[np.float64], most: float) -> NDArray[np.int64]:
    """`due`, for rows with these falling uses a word of text, and so many uses between merges."""
    ticks = most / (TICK * uses)
    return ticks.searchsorted(2 << np.arange(_LEVELS))


def redirect(layer: Layer, words: Ids) -> Ids:
    """The row in which the word at each place is trained."""
    rows = np.empty_like(words)
    _redirect(layer, words, rows)
    return rows


@compiled
def _redirect(layer: Layer, words: Ids, rows: Ids) -> None:
    for place in range(len(words)):
        word = words[place]
        rare = _passing_copy(layer, place) if layer.passing else word
        rows[place] = layer.start + word if word < layer.hot else rare


@inlined
def merge_due(layer: Layer, start: int, stop: int) -> None:
    """Merge the rows whose turn comes between these places."""
    ticks, level = (start // TICK) ^ (stop // TICK), 0  # the bits that turned over
    while level < _LEVELS - 1 and ticks >> (level + 1):
        level += 1
    if ticks and layer.due[level]:
        merge(layer, layer.due[level])


@compiled
def merge(layer: Layer, count: int) -> None:
    """Add the thread's changes to the first words, and take in those of the others."""
    for word in range(count):
        copy = layer.start + word
        if layer.passing:
            _close(layer, word, copy)
            _open(layer, word, copy)
        else:
            _settle(layer.matrix, word, copy, _before(layer, copy))


@compiled
def pass_over(layer: Layer, words: Ids, start: int, stop: int) -> None:
    """Make copies for the rare words at these places, and hand back those that they replace."""
    for place in range(start, stop):
        gone = place - layer.passing
        if 0 <= gone < len(words) and words[gone] >= layer.hot:
            _close(layer, words[gone], _passing_copy(layer, place))
        if place < len(words) and words[place] >= layer.hot:
            _open(layer, words[place], _passing_copy(layer, place))


@inlined
def _passing_copy(layer: Layer, place: int) -> int:
    return layer.start + layer.hot + (place & (layer.passing - 1))


@inlined
def _before(layer: Layer, copy: int) -> int:
    return copy + layer.hot + layer.passing


@inlined
def _open(layer: Layer, word: int, copy: int) -> None:
    compose(layer.matrix, layer.pieces, word, copy)
    blend(layer.matrix, _before(layer, copy), 0.0, copy, 1.0, copy)


@inlined
def _close(layer: Layer, word: int, copy: int) -> None:
    blend(layer.matrix, copy, 1.0, _before(layer, copy), -1.0, word)
    hand_back(layer.matrix, layer.pieces, word, copy)


@traced
def _settle(matrix: Matrix, word: Value, copy: Value, before: Value) -> None:
    shared, now, then = rows = matrix[word], matrix[copy], matrix[before]
    coming = [matrix[at + 1] for at in (word, copy, before)]
    for column in matrix.columns():
        total = shared[column] + (now[column] - then[column])
        for row, ahead in zip(rows, coming, strict=True):
            ahead.prefetch(column)
            row[column] = total
