"""The step of negative sampling: from a hidden vector to its loss and its gradient."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training import simd
from motvec.training.compiling import inlined
from motvec.training.examples import AHEAD, STRIDE, Examples
from motvec.training.interning import Ids
from motvec.training.settings import Settings
from motvec.training.weights import allocate
from motvec.vectors.contents import Floats

HIDDEN, GRADIENT = 0, 1  # rows of the desk

# As in gensim, a score beyond this teaches nothing, which also keeps a run of one repeated word
# from blowing up its vector.
LIMIT = np.float32(6)

_STEPS = 1024
_PER_UNIT = np.float32(_STEPS / (2 * LIMIT))
_MARGINS = (np.arange(_STEPS + 1) + 0.5) / _PER_UNIT - LIMIT
_TABLE = np.column_stack([np.logaddexp(0, -_MARGINS), 1 / (1 + np.exp(_MARGINS))]).astype("f4")
_ZERO, _ONE = np.float32(0), np.float32(1)


class Desk(NamedTuple):
    """A thread's working space."""

    vectors: NDArray[np.void]
    input_rows: Ids
    input_weights: Floats
    output_rows: Ids
    output_weights: Floats


def new_desk(settings: Settings) -> Desk:
    # Padded, so that two threads' desks never meet in a cache line.
    size = max(2 * settings.window, 1 + settings.negative) + simd.LANES
    rows, weights = np.zeros((2, size), np.int32), np.zeros((2, size), np.float32)
    return Desk(simd.as_rows(allocate(2, settings.dim)), rows[0], weights[0], rows[1], weights[1])


@inlined
def predict(outputs: Any, examples: Examples, target: int, rate: Any, desk: Desk) -> Any:
    """Teach the outputs to tell a target from its noise by HIDDEN; leave the step in GRADIENT."""
    word, loss, count = examples.words[target], _ZERO, 0
    simd.prefetch(outputs, examples.words[target + AHEAD])
    for draw in range(-1, examples.negative):
        row, sign = (word, _ONE) if draw < 0 else (examples.noise[target + draw * STRIDE], -_ONE)
        if draw < 0 or row != word:
            cost, slope = _logistic(sign * simd.dot(desk.vectors, HIDDEN, outputs, row))
            desk.output_rows[count], desk.output_weights[count] = row, sign * slope * rate
            loss += cost
            count += slope > 0
    simd.gather(desk.vectors, GRADIENT, outputs, desk.output_rows, desk.output_weights, count)
    simd.prefetch(outputs, examples.noise[target + AHEAD + (examples.negative - 1) * STRIDE])
    simd.scatter(desk.vectors, HIDDEN, outputs, desk.output_rows, desk.output_weights, count)
    return loss


@inlined
def _logistic(margin: Any) -> tuple[Any, Any]:
    """-log σ(margin), and 1 - σ(margin). A margin that is NaN gives a loss that is."""
    if abs(margin) < LIMIT:
        step = np.uint32((margin + LIMIT) * _PER_UNIT)
        return _TABLE[step, 0], _TABLE[step, 1]
    return (_ZERO if margin > _ZERO else -margin), _ZERO
