"""The steps that the kernels of negative sampling share."""

from typing import Any, NamedTuple

import numpy as np

from motvec.training.ids.interning import Ids
from motvec.training.jit.compiling import inlined
from motvec.training.jit.simd import Matrix, Value, traced
from motvec.training.word2vec.examples import AHEAD, STRIDE, Examples
from motvec.training.word2vec.local_copies import Layer, merge_due, pass_over
from motvec.vectors.contents import Floats

# A score beyond this teaches nothing, which keeps a run of one repeated word from blowing up its
# vector. With gensim's 6, a score that noise has pushed too far is never brought back.
LIMIT = np.float32(16)

_STEPS = 2048
_PER_UNIT = np.float32(_STEPS / (2 * LIMIT))
_MARGINS = (np.arange(_STEPS + 1) + 0.5) / _PER_UNIT - LIMIT
_TABLE = np.column_stack([np.logaddexp(0, -_MARGINS), 1 / (1 + np.exp(_MARGINS))]).astype("f4")
_ZERO, _ONE = np.float32(0), np.float32(1)


class Desk(NamedTuple):
    """A thread's working space."""

    vectors: Any  # a row for each word of a block, and then one of zeros
    numbers: Ids  # 0, 1, 2...: the rows of `vectors`, as a list
    candidates: Ids  # the output rows of a word and its noise
    scores: Floats  # theirs, and then their steps
    slots: tuple[int, ...]  # one a candidate, which puts their number in the desk's type


class Lesson(NamedTuple):
    """All that a kernel works on."""

    examples: Examples
    inputs: Layer
    outputs: Layer
    positions: Layer
    input_rows: Ids  # for each place
    output_rows: Ids
    noise_rows: Ids  # for each draw
    desk: Desk
    rates: tuple[float, float]  # at the first place and at the last
    pace: float  # of CBOW's inputs: 1, or 0 to hold them still


class Hidden(NamedTuple):
    """The vector that predicts: `scale` times a row. The row becomes `keep` times that, plus
    the step that it should take."""

    matrix: Any
    row: int
    scale: float
    keep: float


@inlined
def begin(lesson: Lesson, block: Any) -> Any:
    """Bring the thread's copies up to date for a block, and give its learning rate."""
    examples = lesson.examples
    merge_due(lesson.inputs, block.start, block.stop)
    merge_due(lesson.outputs, block.start, block.stop)
    if lesson.inputs.passing:
        words, window = examples.words[: examples.places], examples.window
        pass_over(lesson.inputs, words, block.start + window, block.stop + window)
    first, last = lesson.rates
    return np.float32(first + (last - first) * block.start / examples.places)


@inlined
def predict(
    lesson: Lesson, hidden: Hidden, place: int, draw: int, rate: Any, coming: tuple[int, int]
) -> Any:
    """Teach the outputs to tell the word at a place from noise, and give the loss.

    Meanwhile, fetch the input and the output row of the two `coming` places.
    """
    desk, outputs, word = lesson.desk, lesson.outputs.matrix, lesson.output_rows[place]
    count, loss = len(desk.slots), _ZERO
    desk.candidates[0] = word
    for slot in range(1, count):
        desk.candidates[slot] = lesson.noise_rows[draw + (slot - 1) * STRIDE]
    _score(hidden, outputs, desk, lesson.output_rows[coming[1]])
    for slot in range(count):
        sign = -_ONE if slot else _ONE
        cost, slope = _logistic(sign * desk.scores[slot])
        is_slip = slot > 0 and desk.candidates[slot] == word  # the word, drawn as its own noise
        desk.scores[slot] = _ZERO if is_slip else sign * slope * rate
        loss += _ZERO if is_slip else cost
    noise = lesson.noise_rows[draw + (count - 2) * STRIDE + AHEAD]
    _teach(hidden, outputs, desk, noise, lesson.inputs.matrix, lesson.input_rows[coming[0]])
    return loss


@inlined
def _logistic(margin: Any) -> tuple[Any, Any]:
    """-log σ(margin), and 1 - σ(margin). A margin that is NaN gives a loss that is."""
    is_within = abs(margin) < LIMIT
    step = np.uint32(((margin if is_within else _ZERO) + LIMIT) * _PER_UNIT)
    cost, slope = _TABLE[step, 0], _TABLE[step, 1]
    beyond = _ZERO if margin > _ZERO else -margin
    return (cost if is_within else beyond), (slope if is_within else _ZERO)


@traced
def _score(hidden: Any, outputs: Matrix, desk: Any, ahead: Value) -> None:
    """The product of the hidden vector with each candidate, in one pass over it."""
    vector, coming = hidden.matrix[hidden.row], outputs[ahead]
    for slots in outputs.batches(len(desk.slots)):
        rows = {slot: outputs[desk.candidates[slot]] for slot in slots}
        sums = {slot: outputs.sum() for slot in slots}
        for column in outputs.columns():
            coming.prefetch(column)
            for slot in slots:
                sums[slot] += vector[column] * rows[slot][column]
        for slot in slots:
            desk.scores[slot] = hidden.scale * sums[slot].value.total()


@traced
def _teach(
    hidden: Any, outputs: Matrix, desk: Any, noise: Value, inputs: Matrix, ahead: Value
) -> None:
    """Move each candidate by its step along the hidden vector, and the reverse, in one pass."""
    vector, coming = hidden.matrix[hidden.row], (outputs[noise], inputs[ahead])
    steps = [(outputs[desk.candidates[k]], desk.scores[k]) for k in range(len(desk.slots))]
    for column in outputs.columns():
        for row in coming:
            row.prefetch(column)
        given = hidden.scale * vector[column]
        total = hidden.keep * given
        for row, step in steps:
            total += step * row[column]
            row[column] += step * given
        vector[column] = total
