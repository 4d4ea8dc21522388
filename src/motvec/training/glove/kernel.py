"""GloVe's kernels: sample examples from a tile, and take an AdaGrad step on each."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.glove.cooccurrence import Pairs
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.rng import below, next_bits
from motvec.training.jit.simd import Array, Matrix, Row, Value, traced
from motvec.vectors.arrays import Floats

EXAMPLE = np.dtype([("word", "i4"), ("context", "i4"), ("target", "f4"), ("weight", "f4")])
BIAS, GRADSQ = 0, 1  # a row's scalars: its bias, and AdaGrad's sum of squared gradients

_AHEAD = 3  # how many examples early their rows are fetched
_ONE = np.float32(1)


class Tile(NamedTuple):
    """The two stripes that some pairs belong to, and the direction in which they are read."""

    first: int
    second: int
    stripes: int
    is_mirrored: bool  # the second word is the word, and the first its context


class Weighting(NamedTuple):
    """A count weighs (count / x_max) ** 0.75, and at most 1."""

    x_max: float
    min_weight: float  # a lighter pair gets this weight, and is sampled that much less often


class Embeddings(NamedTuple):
    """The word vectors or the context vectors."""

    vectors: Any  # from `as_rows`
    scalars: Floats  # padded to a cache line a row, against false sharing
    scalar_rows: Any  # the same memory from `as_rows`, for prefetching


def draw_examples(
    pairs: Pairs, tile: Tile, weighting: Weighting, random: np.random.Generator
) -> NDArray[np.void]:
    """Some of the pairs in a random order, each with the logarithm of its count as its target."""
    examples = np.empty(len(pairs), EXAMPLE)
    seeds = random.integers(1 << 63, size=2, dtype=np.uint64)
    examples = examples[: _sample(pairs, tile, weighting, seeds[0], examples)]
    _shuffle(examples, seeds[1])
    examples["target"] = np.log(examples["target"])
    return examples


@compiled
def _sample(pairs: Any, tile: Tile, weighting: Weighting, state: Any, examples: Any) -> int:
    size, scale, min_weight = 0, np.float32(1 / weighting.x_max), np.float32(weighting.min_weight)
    for pair in pairs:
        ratio = pair["count"] * scale
        weight = min(_ONE, np.sqrt(ratio * np.sqrt(ratio)))
        first = pair.first * tile.stripes + tile.first
        second = pair.second * tile.stripes + tile.second
        example = examples[size]
        example.word, example.context = (second, first) if tile.is_mirrored else (first, second)
        example.target, example.weight = pair["count"], max(weight, min_weight)
        state, bits = next_bits(state)
        is_drawn = below(1 << 24, bits) * min_weight < weight * (1 << 24)
        is_repeat = tile.is_mirrored and first == second
        size += is_drawn & (not is_repeat)  # no branch to mispredict
    return size


@compiled
def _shuffle(examples: Any, state: Any) -> None:
    for pos in range(1, len(examples)):
        state, bits = next_bits(state)
        a, b = examples[pos], examples[below(pos + 1, bits)]
        a.word, b.word = b.word, a.word
        a.context, b.context = b.context, a.context
        a.target, b.target = b.target, a.target
        a.weight, b.weight = b.weight, a.weight


@compiled
def train_glove(
    examples: Any, words: Embeddings, contexts: Embeddings, rate: Any, products: Floats
) -> float:
    """Returns the summed loss. `products` is scratch space for three floats."""
    loss = 0.0
    for pos in range(len(examples)):
        example, upcoming = examples[pos], examples[min(pos + _AHEAD, len(examples) - 1)]
        word, context = example.word, example.context
        pair = words.vectors, word, contexts.vectors, context
        _dot_products(pair, products, words, upcoming.word)
        biases = words.scalars[word, BIAS] + contexts.scalars[context, BIAS]
        error = products[0] + biases - example.target
        slope = example.weight * error
        word_step = _step(words, word, slope, products[2], rate)
        context_step = _step(contexts, context, slope, products[1], rate)
        _update(pair, word_step, context_step, contexts, upcoming.context)
        loss += slope * error
    return loss


@inlined
def _step(embeddings: Embeddings, row: int, slope: Any, other_square: Any, rate: Any) -> Any:
    """Update a row's bias. Returns the multiple of the other vector to subtract from its own.

    The gradient is `slope` times the other vector, with a 1 for the bias.
    """
    gradsq = embeddings.scalars[row, GRADSQ] + slope * slope * (other_square + _ONE)
    step = rate * slope / np.sqrt(gradsq)
    embeddings.scalars[row, GRADSQ] = gradsq
    embeddings.scalars[row, BIAS] -= step
    return step


def _rows_of(pair: Any) -> tuple[Matrix, Row, Row]:
    words, word, contexts, context = pair
    return words, words[word], contexts[context]


@traced
def _dot_products(pair: Any, products: Array, embeddings: Any, ahead: Value) -> None:
    """word·context, word·word and context·context, in one pass. Prefetches row `ahead`."""
    matrix, word, context = _rows_of(pair)
    upcoming = embeddings.vectors[ahead]
    sums = [matrix.sum() for _ in range(3)]
    embeddings.scalar_rows[ahead].prefetch(0)
    for column in matrix.columns():
        upcoming.prefetch(column)
        w, c = word[column], context[column]
        sums[0] += w * c
        sums[1] += w * w
        sums[2] += c * c
    for slot, total in enumerate(sums):
        products[slot] = total.value.horizontal_sum()


@traced
def _update(
    pair: Any, word_step: Value, context_step: Value, embeddings: Any, ahead: Value
) -> None:
    matrix, word, context = _rows_of(pair)
    upcoming = embeddings.vectors[ahead]
    embeddings.scalar_rows[ahead].prefetch(0)
    for column in matrix.columns():
        upcoming.prefetch(column)
        w, c = word[column], context[column]
        word[column], context[column] = w - word_step * c, c - context_step * w
