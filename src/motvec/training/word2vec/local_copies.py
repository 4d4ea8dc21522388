"""Hogwild training, with thread-local copies of the rows that threads would contend for.

Threads write to the matrices without locks. That is harmless for rare words, but the rows of
frequent ones would bounce between the cores' caches. So a thread trains on its own copies of those,
and syncs them, by adding its changes to the shared rows, every few uses.

With n-grams every word is trained in a copy, which holds the mean of its subwords. A rare word's
copy stays in a ring buffer while it is in the window, so its subwords are read and written once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids import Ids
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.simd import Matrix, Value, as_rows, traced
from motvec.training.word2vec.subwords import Subwords, add_to_subwords, average, axpby
from motvec.vectors.arrays import Floats

TICK = 32  # words between two checks for a sync
_LEVELS = 16


class ThreadMatrix(NamedTuple):
    """One thread's view. From row `start`: `hot` copies, `ring` copies, then a snapshot of each."""

    matrix: Any
    subwords: Subwords
    start: int
    hot: int  # the most frequent words, which always have a copy
    ring: int  # the size of the ring buffer: a power of two, or 0 without n-grams
    due: NDArray[np.int64]  # the first due[k] words are synced every 2**k ticks


class SharedMatrix(NamedTuple):
    """A weight matrix: its `shared` rows, followed by each thread's copies."""

    padded: Floats
    shared: int
    uses: NDArray[np.float64]  # of each hot row, per word of text; in falling order
    ring: int
    subwords: Subwords

    def for_thread(self, thread: int, max_uses: float) -> ThreadMatrix:
        hot, due = len(self.uses), sync_schedule(self.uses, max_uses)
        start = self.shared + 2 * (hot + self.ring) * thread
        return ThreadMatrix(as_rows(self.padded), self.subwords, start, hot, self.ring, due)


def sync_schedule(uses: NDArray[np.float64], max_uses: float) -> NDArray[np.int64]:
    """`ThreadMatrix.due`, so that no row is used more than `max_uses` times between two syncs."""
    ticks = max_uses / (TICK * uses)
    return ticks.searchsorted(2 << np.arange(_LEVELS))


def local_rows(layer: ThreadMatrix, words: Ids) -> Ids:
    """The row in which each word is trained: the thread's copy, or else the shared one."""
    rows = np.empty_like(words)
    _local_rows(words, layer.start, layer.hot, layer.ring, rows)
    return rows


@compiled
def _local_rows(words: Ids, start: int, hot: int, ring: int, rows: Ids) -> None:
    for pos, word in enumerate(words):
        rare = start + hot + (pos & (ring - 1)) if ring else word
        rows[pos] = start + word if word < hot else rare


@inlined
def sync_due(layer: ThreadMatrix, start: int, stop: int) -> None:
    """Sync the rows that are due between these two positions."""
    ticks, level = (start // TICK) ^ (stop // TICK), 0  # the bits of the tick counter that flip
    while level < _LEVELS - 1 and ticks >> (level + 1):
        level += 1
    if ticks and layer.due[level]:
        sync(layer, layer.due[level])


@compiled
def sync(layer: ThreadMatrix, count: int) -> None:
    """Publish the thread's changes to the first `count` words, and read the other threads'."""
    for word in range(count):
        copy = layer.start + word
        if layer.ring:
            _flush(layer, word, copy)
            _load(layer, word, copy)
        else:
            _sync_row(layer.matrix, word, copy, _snapshot_row(layer, copy))


@compiled
def advance_ring(layer: ThreadMatrix, words: Ids, start: int, stop: int) -> None:
    """Load the rare words at these positions into the ring, and flush those that they evict."""
    for pos in range(start, stop):
        evicted, copy = pos - layer.ring, layer.start + layer.hot + (pos & (layer.ring - 1))
        if 0 <= evicted < len(words) and words[evicted] >= layer.hot:
            _flush(layer, words[evicted], copy)
        if pos < len(words) and words[pos] >= layer.hot:
            _load(layer, words[pos], copy)


@inlined
def _snapshot_row(layer: ThreadMatrix, copy: int) -> int:
    return copy + layer.hot + layer.ring


@inlined
def _load(layer: ThreadMatrix, word: int, copy: int) -> None:
    average(layer.matrix, layer.subwords, word, copy)
    axpby(layer.matrix, _snapshot_row(layer, copy), 0.0, copy, 1.0, copy)


@inlined
def _flush(layer: ThreadMatrix, word: int, copy: int) -> None:
    axpby(layer.matrix, copy, 1.0, _snapshot_row(layer, copy), -1.0, word)
    add_to_subwords(layer.matrix, layer.subwords, word, copy)


@traced
def _sync_row(matrix: Matrix, word: Value, copy: Value, snapshot: Value) -> None:
    shared, now, then = rows = matrix[word], matrix[copy], matrix[snapshot]
    following = [matrix[at + 1] for at in (word, copy, snapshot)]
    for column in matrix.columns():
        total = shared[column] + (now[column] - then[column])
        for row, ahead in zip(rows, following, strict=True):
            ahead.prefetch(column)
            row[column] = total
