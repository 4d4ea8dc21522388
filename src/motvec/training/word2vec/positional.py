"""Position-weighted CBOW (Mikolov et al., 2018).

Each place in the window has a vector of weights, learnt with the rest, which multiplies the word
that stands there. A target is predicted from the mean of those products.
"""

from collections.abc import Iterator
from typing import Any

from motvec.training.jit.compiling import compiled
from motvec.training.jit.simd import Row, Value, between, traced
from motvec.training.word2vec.examples import AHEAD, BLOCK, context_of
from motvec.training.word2vec.local_copies import merge_due
from motvec.training.word2vec.negative_sampling import Hidden, Lesson, begin, predict

# Weights are used for every word, so they learn from one word a block, and slowly.
_WEIGHTS_PACE = 0.3
HEAVIEST = 2  # a weight multiplies the learning rate twice over, and larger ones diverge


@compiled
def train_positional(lesson: Lesson) -> float:
    """Give the summed loss."""
    lead, loss = AHEAD + lesson.examples.window, 0.0
    for block in lesson.examples.blocks:
        rate = begin(lesson, block)
        merge_due(lesson.positions, block.start, block.stop)
        for place in range(block.start, block.stop):
            first, stop = context_of(block, place)
            _gather(lesson, place, first, stop)
            hidden = Hidden(lesson.desk.vectors, 0, 1 / (stop - first - 1), 0.0)
            loss += predict(lesson, hidden, place, place, rate, (place + lead, place + AHEAD))
            if place % BLOCK == 0:
                _move_weights(lesson, place, first, stop, _WEIGHTS_PACE)
            _scatter(lesson, place, first, stop)
    return loss


@traced
def _gather(lesson: Any, place: Value, first: Value, stop: Value) -> None:
    vectors = lesson.desk.vectors
    for sums in vectors.tiles():
        for word, weights in _context(lesson, place, first, stop):
            for column in sums:
                sums[column] += weights[column] * word[column]
        for column in sums:
            vectors[0][column] = sums[column].value


@traced
def _scatter(lesson: Any, place: Value, first: Value, stop: Value) -> None:
    for steps in _steps(lesson, lesson.pace):
        for word, weights in _context(lesson, place, first, stop):
            for column, step in steps.items():
                word[column] += step * weights[column]


@traced
def _move_weights(lesson: Any, place: Value, first: Value, stop: Value, pace: Value) -> None:
    for steps in _steps(lesson, pace * lesson.pace):
        for word, weights in _context(lesson, place, first, stop):
            for column, step in steps.items():
                weights[column] += step * word[column]


def _steps(lesson: Any, pace: Value) -> Iterator[dict[int, Value]]:
    """The step of the hidden vector, as many columns at a time as stay in registers."""
    vectors = lesson.desk.vectors
    for tile in vectors.tiles():
        yield {column: pace * vectors[0][column] for column in tile}


def _context(lesson: Any, place: Value, first: Value, stop: Value) -> Iterator[tuple[Row, Row]]:
    """The input row of each word of the context, and the weights of its position."""
    leftmost = lesson.positions.start + lesson.examples.window - place
    for start, end, gap in ((first, place, 0), (place + 1, stop, 1)):
        for other in between(start, end):
            word = lesson.inputs.matrix[lesson.input_rows[other]]
            yield word, lesson.positions.matrix[leftmost + other - gap]
