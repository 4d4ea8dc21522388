"""The arguments of the three kernels, and the negative sampling step that they share."""

from typing import Any, NamedTuple

import numpy as np

from motvec.training.ids import Ids
from motvec.training.jit.compiling import inlined
from motvec.training.jit.simd import Matrix, Value, traced
from motvec.training.word2vec.examples import AHEAD, STRIDE, Examples
from motvec.training.word2vec.local_copies import ThreadMatrix, advance_ring, sync_due
from motvec.vectors.arrays import Floats

# A score beyond this has no gradient (word2vec.c's MAX_EXP), so a long run of one word cannot blow
# up its vector. With gensim's 6, a score that noise has pushed too far is never brought back.
MAX_SCORE = np.float32(16)

_TABLE_SIZE = 2048
_PER_UNIT = np.float32(_TABLE_SIZE / (2 * MAX_SCORE))
_MARGINS = (np.arange(_TABLE_SIZE + 1) + 0.5) / _PER_UNIT - MAX_SCORE
_SIGMOID_TABLE = np.column_stack([np.logaddexp(0, -_MARGINS), 1 / (1 + np.exp(_MARGINS))]).astype(
    "f4"
)
_ZERO, _ONE = np.float32(0), np.float32(1)


class ThreadScratch(NamedTuple):
    """A thread's temporary arrays."""

    vectors: Any  # a row for each word of a block, and then one of zeros
    vector_rows: Ids  # 0, 1, 2...: lets `vectors` be indexed like the inputs
    candidates: Ids  # the output rows of the target and of its negative samples
    scores: Floats  # of the candidates; then overwritten by their gradient steps
    slots: tuple[int, ...]  # one a candidate: its length is a constant at compile time


class KernelArgs(NamedTuple):
    examples: Examples
    inputs: ThreadMatrix
    outputs: ThreadMatrix
    positions: ThreadMatrix
    input_rows: Ids  # by position
    output_rows: Ids
    negative_rows: Ids  # by draw
    scratch: ThreadScratch
    rates: tuple[float, float]  # the learning rate at the first position and at the last
    input_gain: float  # of CBOW's input gradients: 1, or 0 to freeze the inputs


class Hidden(NamedTuple):
    """The hidden layer, `scale * matrix[row]`. The row becomes `keep` times it, plus its step."""

    matrix: Any
    row: int
    scale: float
    keep: float


@inlined
def begin_block(args: KernelArgs, block: Any) -> Any:
    """Bring the thread's copies up to date for a block. Returns the block's learning rate."""
    examples = args.examples
    sync_due(args.inputs, block.start, block.stop)
    sync_due(args.outputs, block.start, block.stop)
    if args.inputs.ring:
        words, window = examples.words[: examples.length], examples.window
        advance_ring(args.inputs, words, block.start + window, block.stop + window)
    first, last = args.rates
    return np.float32(first + (last - first) * block.start / examples.length)


@inlined
def predict(
    args: KernelArgs, hidden: Hidden, pos: int, draw: int, rate: Any, ahead: tuple[int, int]
) -> Any:
    """One SGD step on the word at `pos` and its negative samples. Returns the loss.

    `ahead` has two later positions: one to prefetch an input row for, and one an output row.
    """
    scratch, outputs, word = args.scratch, args.outputs.matrix, args.output_rows[pos]
    count, loss = len(scratch.slots), _ZERO
    scratch.candidates[0] = word
    for slot in range(1, count):
        scratch.candidates[slot] = args.negative_rows[draw + (slot - 1) * STRIDE]
    _score(hidden, outputs, scratch, args.output_rows[ahead[1]])
    for slot in range(count):
        sign = -_ONE if slot else _ONE
        cost, slope = _logistic(sign * scratch.scores[slot])
        is_target = slot > 0 and scratch.candidates[slot] == word  # drawn as its own negative
        scratch.scores[slot] = _ZERO if is_target else sign * slope * rate
        loss += _ZERO if is_target else cost
    upcoming = args.negative_rows[draw + (count - 2) * STRIDE + AHEAD]
    _update(hidden, outputs, scratch, upcoming, args.inputs.matrix, args.input_rows[ahead[0]])
    return loss


@inlined
def _logistic(margin: Any) -> tuple[Any, Any]:
    """The loss, -log σ(margin), and its slope, 1 - σ(margin). A NaN margin gives a NaN loss."""
    is_within = abs(margin) < MAX_SCORE
    step = np.uint32(((margin if is_within else _ZERO) + MAX_SCORE) * _PER_UNIT)
    cost, slope = _SIGMOID_TABLE[step, 0], _SIGMOID_TABLE[step, 1]
    beyond = _ZERO if margin > _ZERO else -margin
    return (cost if is_within else beyond), (slope if is_within else _ZERO)


@traced
def _score(hidden: Any, outputs: Matrix, scratch: Any, ahead: Value) -> None:
    """The dot product of the hidden vector with each candidate, in one pass over it."""
    vector, prefetched = hidden.matrix[hidden.row], outputs[ahead]
    for slots in outputs.batches(len(scratch.slots)):
        rows = {slot: outputs[scratch.candidates[slot]] for slot in slots}
        sums = {slot: outputs.sum() for slot in slots}
        for column in outputs.columns():
            prefetched.prefetch(column)
            for slot in slots:
                sums[slot] += vector[column] * rows[slot][column]
        for slot in slots:
            scratch.scores[slot] = hidden.scale * sums[slot].value.horizontal_sum()


@traced
def _update(
    hidden: Any, outputs: Matrix, scratch: Any, upcoming: Value, inputs: Matrix, ahead: Value
) -> None:
    """Update the candidates' output rows and accumulate the hidden gradient, in one pass."""
    vector, prefetched = hidden.matrix[hidden.row], (outputs[upcoming], inputs[ahead])
    steps = [(outputs[scratch.candidates[k]], scratch.scores[k]) for k in range(len(scratch.slots))]
    for column in outputs.columns():
        for row in prefetched:
            row.prefetch(column)
        given = hidden.scale * vector[column]
        total = hidden.keep * given
        for row, step in steps:
            total += step * row[column]
            row[column] += step * given
        vector[column] = total
