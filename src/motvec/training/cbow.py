"""CBOW with negative sampling: predict each word from the mean of its context.

Targets are taken one at a time, each seeing all the updates before it. As in gensim and
word2vec.c, every context word gets the whole gradient of the mean.
"""

from typing import Any

import numpy as np

from motvec.training import simd
from motvec.training.compiling import compiled, inlined
from motvec.training.examples import AHEAD, STRIDE, Examples
from motvec.training.logistic import loss_and_slope
from motvec.training.weights import BLOCK, Copies, merge, rows_due

_ONE = np.float32(1)


@compiled
def train_cbow(
    inputs: Any,
    outputs: Any,
    examples: Examples,
    negative: int,
    rates: tuple[float, float],
    copies: Copies,
) -> float:
    """Give the summed loss. The learning rate goes in a line from the first rate to the second."""
    words, first, stop, noise = examples
    loss = 0.0
    for target in range(len(first)):
        rate = np.float32(rates[0] + (rates[1] - rates[0]) * target / len(first))
        simd.prefetch(inputs, words[min(stop[target] + AHEAD, len(words)) - 1])
        simd.prefetch(outputs, words[target + AHEAD])
        simd.prefetch(outputs, noise[target + AHEAD + (negative - 1) * STRIDE])

        hidden = _context_mean(inputs, words, first[target], target, stop[target])
        cost, gradient = _predict(outputs, words[target], _ONE, hidden, simd.zeros(inputs), rate)
        for draw in range(negative):
            row = noise[target + draw * STRIDE]
            if row != words[target]:
                more, gradient = _predict(outputs, row, -_ONE, hidden, gradient, rate)
                cost += more
        _hand_back(inputs, words, first[target], target, stop[target], gradient)
        loss += cost

        if (target + 1) % BLOCK == 0:
            due = rows_due(copies, (target + 1) // BLOCK)
            merge(inputs, copies, due)
            merge(outputs, copies, due)
    return loss


@inlined
def _context_mean(inputs: Any, words: Any, first: int, target: int, stop: int) -> Any:
    total = simd.zeros(inputs)
    for place in range(first, stop - 1):
        total = total + simd.load(inputs, words[place + (place >= target)])
    return np.float32(1 / (stop - first - 1)) * total


@inlined
def _predict(
    outputs: Any, row: int, sign: Any, hidden: Any, gradient: Any, rate: Any
) -> tuple[Any, Any]:
    """Teach that a row is the target (sign 1) or noise (-1). Gives the loss and the new gradient."""
    loss, slope = loss_and_slope(sign * simd.dot(hidden, simd.load(outputs, row)))
    step = sign * slope * rate
    gradient = gradient + step * simd.load(outputs, row)
    simd.add_to(outputs, row, step, hidden)
    return loss, gradient


@inlined
def _hand_back(inputs: Any, words: Any, first: int, target: int, stop: int, gradient: Any) -> None:
    for place in range(first, stop - 1):
        simd.add_to(inputs, words[place + (place >= target)], _ONE, gradient)
