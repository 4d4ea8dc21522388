"""Position-weighted CBOW (Mikolov et al., 2018).

Each position in the window has a learnt vector of weights, which multiplies the vector of the word
at that position. A target is predicted from the mean of those products.
"""

from collections.abc import Iterator
from typing import Any

from motvec.training.jit.compiling import compiled
from motvec.training.jit.simd import Row, Value, loop, traced
from motvec.training.word2vec.examples import AHEAD, BLOCK, context_of
from motvec.training.word2vec.local_copies import sync_due
from motvec.training.word2vec.negative_sampling import Hidden, KernelArgs, begin_block, predict

# Every word uses the weights, so they learn from one word a block, at a lower rate.
_WEIGHTS_GAIN = 0.3
MAX_WEIGHT = 2  # a weight scales the learning rate by its square, and larger ones diverge


@compiled
def train_positional(args: KernelArgs) -> float:
    """Returns the summed loss."""
    lookahead, loss = AHEAD + args.examples.window, 0.0
    for block in args.examples.blocks:
        rate = begin_block(args, block)
        sync_due(args.positions, block.start, block.stop)
        for pos in range(block.start, block.stop):
            first, stop = context_of(block, pos)
            _gather(args, pos, first, stop)
            hidden = Hidden(args.scratch.vectors, 0, 1 / (stop - first - 1), 0.0)
            loss += predict(args, hidden, pos, pos, rate, (pos + lookahead, pos + AHEAD))
            if pos % BLOCK == 0:
                _update_weights(args, pos, first, stop, _WEIGHTS_GAIN)
            _scatter(args, pos, first, stop)
    return loss


@traced
def _gather(args: Any, pos: Value, first: Value, stop: Value) -> None:
    vectors = args.scratch.vectors
    for sums in vectors.tiles():
        for word, weights in _context(args, pos, first, stop):
            for column in sums:
                sums[column] += weights[column] * word[column]
        for column in sums:
            vectors[0][column] = sums[column].value


@traced
def _scatter(args: Any, pos: Value, first: Value, stop: Value) -> None:
    for steps in _steps(args, args.input_gain):
        for word, weights in _context(args, pos, first, stop):
            for column, step in steps.items():
                word[column] += step * weights[column]


@traced
def _update_weights(args: Any, pos: Value, first: Value, stop: Value, gain: Value) -> None:
    for steps in _steps(args, gain * args.input_gain):
        for word, weights in _context(args, pos, first, stop):
            for column, step in steps.items():
                weights[column] += step * word[column]


def _steps(args: Any, gain: Value) -> Iterator[dict[int, Value]]:
    """The step of the hidden vector, as many columns at a time as stay in registers."""
    vectors = args.scratch.vectors
    for tile in vectors.tiles():
        yield {column: gain * vectors[0][column] for column in tile}


def _context(args: Any, pos: Value, first: Value, stop: Value) -> Iterator[tuple[Row, Row]]:
    """The input row of each word of the context, and the weights of its position."""
    leftmost = args.positions.start + args.examples.window - pos
    for start, end, gap in ((first, pos, 0), (pos + 1, stop, 1)):
        for other in loop(start, end):
            word = args.inputs.matrix[args.input_rows[other]]
            yield word, args.positions.matrix[leftmost + other - gap]
