"""The two matrices under training, and each thread's own copy of their busiest rows.

Threads write to the matrices without locks. That is harmless for rare words, but the rows of
frequent ones would pass from core to core all the time. So a thread trains on copies of those,
kept after the last word's row, and adds its changes to the shared rows every few uses.
"""

import mmap
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.errors import MotvecError
from motvec.training import simd
from motvec.training.compiling import compiled, inlined
from motvec.training.interning import Ids
from motvec.training.settings import Settings
from motvec.training.vocabulary import Vocabulary, noise_shares
from motvec.vectors.contents import Floats, slices

_HOT_ROWS = 2048
_BLOCK = 32  # targets between two chances to merge
_UNMERGED_USES = 32  # of a row, over all threads; summed changes overshoot with many more
_MOST_THREADS = 32  # beyond this they overshoot within one block, so all rows are shared
_LEVELS = 16


class Copies(NamedTuple):
    """One thread's copies of the first rows; each row's state at its last merge follows them."""

    start: int
    rows: int
    due: NDArray[np.int64]  # due[k] rows are merged every 2**k blocks


class Weights:
    def __init__(self, vocabulary: Vocabulary, settings: Settings, threads: int) -> None:
        size, dim = len(vocabulary.words), settings.dim
        hot = min(size, _HOT_ROWS) if 1 < threads <= _MOST_THREADS else 0
        kept = vocabulary.kept
        uses = kept / kept.sum() + settings.negative * noise_shares(vocabulary.counts)
        blocks = _UNMERGED_USES / threads / (_BLOCK * uses[:hot])  # that a row may go unmerged
        due = np.array([np.count_nonzero(blocks < 2 << level) for level in range(_LEVELS)])
        self.copies = [Copies(size + 2 * hot * thread, hot, due) for thread in range(threads)]
        padded = [allocate(size + 2 * hot * threads, dim) for _ in range(2)]
        self.inputs, self.outputs = (matrix[:size, :dim] for matrix in padded)
        self.input_rows, self.output_rows = map(simd.as_rows, padded)
        random = np.random.default_rng(settings.seed)
        for part in slices(size):  # as gensim: outputs at zero, and inputs within 1/dim of it
            self.inputs[part] = (2 * random.random(self.inputs[part].shape, np.float32) - 1) / dim


def allocate(rows: int, dim: int) -> Floats:
    """Zeros, in rows that start on cache lines."""
    width = -(-dim // simd.LANES) * simd.LANES
    try:
        memory = mmap.mmap(-1, 4 * rows * width, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MotvecError(
            f"{rows:,} rows of {dim} dimensions need {8e-9 * rows * width:.1f} GB, more than this "
            "machine gives. Raise --min-count, or lower --dim."
        ) from error
    # Rows are visited at random, and with small pages nearly every visit misses the TLB.
    with suppress(AttributeError, OSError):  # Linux only
        memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, np.float32).reshape(rows, width)


@compiled
def redirect(rows: Ids, copies: Copies) -> None:
    """Point the frequent words at the thread's copies."""
    for place in range(len(rows)):
        rows[place] += copies.start if rows[place] < copies.rows else 0


@inlined
def merge_due(inputs: Any, outputs: Any, copies: Copies, targets: int) -> None:
    """Merge the rows whose turn it is after this many targets."""
    if targets % _BLOCK == 0:
        level = 0
        while level < _LEVELS - 1 and targets % (2 * _BLOCK << level) == 0:
            level += 1
        merge(inputs, copies, copies.due[level])
        merge(outputs, copies, copies.due[level])


@compiled
def merge(matrix: Any, copies: Copies, count: int) -> None:
    """Add the thread's changes to the first rows, and take in those of the others."""
    for row in range(count):
        simd.settle(matrix, row, copies.start + row, copies.start + copies.rows + row)
