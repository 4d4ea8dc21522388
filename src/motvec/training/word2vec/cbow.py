"""CBOW: predict each word from the mean of its context.

The words of a block have windows of one width, so their contexts are one sum that slides, and each
input row is written once a block. As in gensim and word2vec.c, every context word gets the whole
step of the mean.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from motvec.training.ids.interning import Ids
from motvec.training.jit.compiling import compiled
from motvec.training.jit.simd import Row, Value, between, traced
from motvec.training.word2vec.examples import AHEAD, BLOCK, context_of
from motvec.training.word2vec.negative_sampling import Hidden, Lesson, begin, predict


class _Run(NamedTuple):
    """The vector of each place from `start` to `stop` is `matrix[rows[place - shift]]`."""

    matrix: Any
    rows: Ids
    shift: int
    start: int
    stop: int


@compiled
def train_cbow(lesson: Lesson) -> float:
    """Give the summed loss."""
    desk, lead, loss = lesson.desk, BLOCK + lesson.examples.window, 0.0
    for block in lesson.examples.blocks:
        rate = begin(lesson, block)
        inputs = _Run(lesson.inputs.matrix, lesson.input_rows, 0, block.low, block.high)
        targets = _Run(desk.vectors, desk.numbers, block.start, block.start, block.stop)
        _gather(targets, inputs, block.reach, desk)
        for place in range(block.start, block.stop):
            first, stop = context_of(block, place)
            hidden = Hidden(desk.vectors, place - block.start, 1 / (stop - first - 1), 0.0)
            loss += predict(lesson, hidden, place, place, rate, (place + lead, place + AHEAD))
        _scatter(inputs, targets, block.reach, desk, lesson.pace)
    return loss


@traced
def _gather(targets: Any, inputs: Any, reach: Value, desk: Any) -> None:
    for row, column, total in _contexts(targets, inputs, reach, desk.vectors[BLOCK]):
        row[column] = total


@traced
def _scatter(inputs: Any, steps: Any, reach: Value, desk: Any, pace: Value) -> None:
    """A word is in the context of each target that is in its own."""
    for row, column, total in _contexts(inputs, steps, reach, desk.vectors[BLOCK]):
        row[column] += pace * total


def _contexts(run: Any, around: Any, reach: Value, zeros: Row) -> Iterator[tuple[Row, int, Value]]:
    """For each row of a run, by column, the sum of the other places of `around` within reach."""

    def row_of(source: Any, place: Value) -> Row:
        row: Row = source.matrix[source.rows[place - source.shift]]
        return row

    def row_or_zeros(place: Value) -> Row:
        nearest = place.clip(around.start, around.stop - 1)
        return row_of(around, nearest).if_equal(place, nearest, zeros)

    ends = run.start - reach - 1, run.start + reach  # of the window before the first
    first, stop = (end.clip(around.start, around.stop) for end in ends)
    for sums in run.matrix.tiles():
        for place in between(first, stop):
            row = row_of(around, place)
            for column in sums:
                sums[column] += row[column]
        for place in between(run.start, run.stop):
            entering, leaving, own = map(row_or_zeros, (place + reach, place - reach - 1, place))
            row = row_of(run, place)
            for column in sums:
                sums[column] += entering[column] - leaving[column]
                yield row, column, sums[column].value - own[column]
