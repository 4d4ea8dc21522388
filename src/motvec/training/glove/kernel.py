"""GloVe's loops: drawing examples from the pairs of a tile, and a step of AdaGrad on each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.glove.cooccurrence import Pairs
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.rng import below, next_bits
from motvec.training.jit.simd import Matrix, Numbers, Row, Value, traced
from motvec.vectors.contents import Floats

EXAMPLE = np.dtype([("word", "i4"), ("context", "i4"), ("target", "f4"), ("weight", "f4")])
BIAS, SQUARES = 0, 1  # a row's scalars; the second is AdaGrad's sum

_AHEAD = 3  # how many examples early their rows are fetched
_ONE = np.float32(1)


class Tile(NamedTuple):
    """The stripes of some pairs, and which way round they are read."""

    first: int
    second: int
    stripes: int
    is_mirrored: bool  # the second word is the word, and the first its context


class Weighting(NamedTuple):
    """A count weighs (count / full) ** 0.75, and at most 1."""

    full: float  # the paper's x_max
    least: float  # a pair that weighs less is given this weight, and drawn that much less often


class Side(NamedTuple):
    """The words, or the contexts."""

    vectors: Any  # from `as_rows`
    scalars: Floats  # a cache line for each row, or threads would queue for frequent words
    lines: Any  # the scalars again, from `as_rows`


def draw_examples(
    pairs: Pairs, tile: Tile, weighting: Weighting, random: np.random.Generator
) -> NDArray[np.void]:
    """Some of the pairs in a random order, each with the logarithm of its count as its target."""
    examples = np.empty(len(pairs), EXAMPLE)
    seeds = random.integers(1 << 63, size=2, dtype=np.uint64)
    examples = examples[: _thin(pairs, tile, weighting, seeds[0], examples)]
    _shuffle(examples, seeds[1])
    examples["target"] = np.log(examples["target"])
    return examples


@compiled
def _thin(pairs: Any, tile: Tile, weighting: Weighting, state: Any, examples: Any) -> int:
    size, scale, least = 0, np.float32(1 / weighting.full), np.float32(weighting.least)
    for pair in pairs:
        share = pair["count"] * scale
        weight = min(_ONE, np.sqrt(share * np.sqrt(share)))
        first = pair.first * tile.stripes + tile.first
        second = pair.second * tile.stripes + tile.second
        example = examples[size]
        example.word, example.context = (second, first) if tile.is_mirrored else (first, second)
        example.target, example.weight = pair["count"], max(weight, least)
        state, bits = next_bits(state)
        is_drawn = below(1 << 24, bits) * least < weight * (1 << 24)
        is_repeat = tile.is_mirrored and first == second
        size += is_drawn & (not is_repeat)  # no branch to mispredict
    return size


@compiled
def _shuffle(examples: Any, state: Any) -> None:
    for place in range(1, len(examples)):
        state, bits = next_bits(state)
        a, b = examples[place], examples[below(place + 1, bits)]
        a.word, b.word = b.word, a.word
        a.context, b.context = b.context, a.context
        a.target, b.target = b.target, a.target
        a.weight, b.weight = b.weight, a.weight


@compiled
def train_glove(examples: Any, words: Side, contexts: Side, rate: Any, products: Floats) -> float:
    """Give the summed loss. `products` is room for three numbers."""
    loss = 0.0
    for place in range(len(examples)):
        example, coming = examples[place], examples[min(place + _AHEAD, len(examples) - 1)]
        word, context = example.word, example.context
        pair = words.vectors, word, contexts.vectors, context
        _multiply(pair, products, words, coming.word)
        biases = words.scalars[word, BIAS] + contexts.scalars[context, BIAS]
        error = products[0] + biases - example.target
        slope = example.weight * error
        word_step = _step(words, word, slope, products[2], rate)
        context_step = _step(contexts, context, slope, products[1], rate)
        _move(pair, word_step, context_step, contexts, coming.context)
        loss += slope * error
    return loss


@inlined
def _step(side: Side, row: int, slope: Any, other_square: Any, rate: Any) -> Any:
    """Move a row's bias, and give the multiple of the other vector to take from its own.

    The gradient is `slope` times the other vector, with a 1 for the bias.
    """
    squares = side.scalars[row, SQUARES] + slope * slope * (other_square + _ONE)
    step = rate * slope / np.sqrt(squares)
    side.scalars[row, SQUARES] = squares
    side.scalars[row, BIAS] -= step
    return step


def _rows_of(pair: Any) -> tuple[Matrix, Row, Row]:
    words, word, contexts, context = pair
    return words, words[word], contexts[context]


@traced
def _multiply(pair: Any, products: Numbers, side: Any, ahead: Value) -> None:
    """word·context, word·word and context·context, in one pass. Meanwhile, fetch a row."""
    matrix, word, context = _rows_of(pair)
    coming = side.vectors[ahead]
    sums = [matrix.sum() for _ in range(3)]
    side.lines[ahead].prefetch(0)
    for column in matrix.columns():
        coming.prefetch(column)
        w, c = word[column], context[column]
        sums[0] += w * c
        sums[1] += w * w
        sums[2] += c * c
    for slot, total in enumerate(sums):
        products[slot] = total.value.total()


@traced
def _move(pair: Any, word_step: Value, context_step: Value, side: Any, ahead: Value) -> None:
    matrix, word, context = _rows_of(pair)
    coming = side.vectors[ahead]
    side.lines[ahead].prefetch(0)
    for column in matrix.columns():
        coming.prefetch(column)
        w, c = word[column], context[column]
        word[column], context[column] = w - word_step * c, c - context_step * w
