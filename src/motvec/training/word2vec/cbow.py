"""CBOW: predict each word from the mean of its context.

The words of a block share a window size, so their contexts are a sliding sum, and each input row is
written once a block. As in gensim and word2vec.c, every context word gets the whole gradient.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from motvec.training.ids import Ids
from motvec.training.jit.compiling import compiled
from motvec.training.jit.simd import Row, Value, loop, traced
from motvec.training.word2vec.examples import AHEAD, BLOCK, context_of
from motvec.training.word2vec.negative_sampling import Hidden, KernelArgs, begin_block, predict


class _Rows(NamedTuple):
    """The vector of each position from `start` to `stop` is `matrix[rows[place - shift]]`."""

    matrix: Any
    rows: Ids
    shift: int
    start: int
    stop: int


@compiled
def train_cbow(args: KernelArgs) -> float:
    """Returns the summed loss."""
    scratch, lookahead, loss = args.scratch, BLOCK + args.examples.window, 0.0
    for block in args.examples.blocks:
        rate = begin_block(args, block)
        inputs = _Rows(args.inputs.matrix, args.input_rows, 0, block.low, block.high)
        targets = _Rows(scratch.vectors, scratch.vector_rows, block.start, block.start, block.stop)
        _gather(targets, inputs, block.radius, scratch)
        for pos in range(block.start, block.stop):
            first, stop = context_of(block, pos)
            hidden = Hidden(scratch.vectors, pos - block.start, 1 / (stop - first - 1), 0.0)
            loss += predict(args, hidden, pos, pos, rate, (pos + lookahead, pos + AHEAD))
        _scatter(inputs, targets, block.radius, scratch, args.input_gain)
    return loss


@traced
def _gather(targets: Any, inputs: Any, radius: Value, scratch: Any) -> None:
    for row, column, total in _contexts(targets, inputs, radius, scratch.vectors[BLOCK]):
        row[column] = total


@traced
def _scatter(inputs: Any, steps: Any, radius: Value, scratch: Any, input_gain: Value) -> None:
    """Windows are symmetric, so an input's gradient is the sliding sum of the targets' steps."""
    for row, column, total in _contexts(inputs, steps, radius, scratch.vectors[BLOCK]):
        row[column] += input_gain * total


def _contexts(
    centres: Any, around: Any, radius: Value, zeros: Row
) -> Iterator[tuple[Row, int, Value]]:
    """Yield (row, column, sum of the window in `around` without its centre) for each centre."""

    def row_of(source: Any, pos: Value) -> Row:
        row: Row = source.matrix[source.rows[pos - source.shift]]
        return row

    def row_or_zeros(pos: Value) -> Row:
        nearest = pos.clip(around.start, around.stop - 1)
        return row_of(around, nearest).if_equal(pos, nearest, zeros)

    ends = centres.start - radius - 1, centres.start + radius  # of the window before the first
    first, stop = (end.clip(around.start, around.stop) for end in ends)
    for sums in centres.matrix.tiles():
        for pos in loop(first, stop):
            row = row_of(around, pos)
            for column in sums:
                sums[column] += row[column]
        for pos in loop(centres.start, centres.stop):
            entering, leaving, own = map(row_or_zeros, (pos + radius, pos - radius - 1, pos))
            row = row_of(centres, pos)
            for column in sums:
                sums[column] += entering[column] - leaving[column]
                yield row, column, sums[column].value - own[column]
