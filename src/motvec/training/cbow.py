"""CBOW with negative sampling: predict each word from the mean of its context.

Targets are taken one at a time, each seeing all the updates before it. As in gensim and
word2vec.c, every context word gets the whole gradient of the mean.
"""

from typing import Any

import numpy as np

from motvec.training import simd
from motvec.training.compiling import compiled, inlined
from motvec.training.examples import AHEAD, Examples
from motvec.training.steps import GRADIENT, HIDDEN, Desk, predict
from motvec.training.weights import Copies, merge_due


@compiled
def train_cbow(
    inputs: Any,
    outputs: Any,
    examples: Examples,
    rates: tuple[float, float],
    copies: Copies,
    desk: Desk,
) -> float:
    """Give the summed loss. The learning rate goes in a line from the first rate to the second."""
    targets, loss = len(examples.first), 0.0
    for target in range(targets):
        rate = np.float32(rates[0] + (rates[1] - rates[0]) * target / targets)
        simd.prefetch(inputs, examples.words[min(target + examples.window + AHEAD, targets)])
        size = _list_context(examples, target, desk)
        _weigh(desk, size, 1 / size)
        simd.gather(desk.vectors, HIDDEN, inputs, desk.input_rows, desk.input_weights, size)
        loss += predict(outputs, examples, target, rate, desk)
        _weigh(desk, size, 1)
        simd.scatter(desk.vectors, GRADIENT, inputs, desk.input_rows, desk.input_weights, size)
        merge_due(inputs, outputs, copies, target + 1)
    return loss


@inlined
def _list_context(examples: Examples, target: int, desk: Desk) -> int:
    first, stop = examples.first[target], examples.stop[target]
    for place in range(first, stop - 1):
        desk.input_rows[place - first] = examples.words[place + (place >= target)]
    return int(stop - 1 - first)


@inlined
def _weigh(desk: Desk, size: int, weight: float) -> None:
    for place in range(size):
        desk.input_weights[place] = weight
