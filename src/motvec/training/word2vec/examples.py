"""Word ids to training examples. All the randomness is here, so the kernels are deterministic."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids import LINE_BREAK, Ids
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.rng import below, next_bits
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import SamplingTables

BLOCK = 8  # consecutive words that share one random window size

# The negative samples of prediction p are negatives[p], negatives[p + STRIDE]... So a prediction
# loads one new row from memory and finds the others in the cache. Predictions that share a row are
# far enough apart to be unrelated, and no two share all their rows.
STRIDE = 23
AHEAD = 2  # how many predictions early a row is prefetched

# The words from `start` to `stop` each have as context the others within `radius` of them.
# `low` and `high` bound those contexts, which end with the line.
BLOCK_FIELDS = np.dtype([(name, np.int32) for name in ("low", "start", "stop", "high", "radius")])

_LOW = np.uint64(0xFFFFFFFF)


class Examples(NamedTuple):
    """The arrays are padded past the last block, so that the kernels can prefetch."""

    words: Ids  # the vocabulary row at each position
    blocks: NDArray[np.void]
    negatives: Ids
    window: int
    length: int  # of `words`, without the padding
    predictions: int
    words_read: int  # of the vocabulary, before subsampling


def draw_examples(
    ids: Ids, tables: SamplingTables, settings: TrainingSettings, random: np.random.Generator
) -> Examples:
    """Subsample frequent words, shuffle the lines, and draw the window sizes and the negatives."""
    margin = settings.window + 2 * BLOCK
    words, shuffled, ends = np.zeros((3, len(ids) + margin), np.int32)
    state = random.integers(1 << 63, size=1, dtype=np.uint64)
    lines, read = _subsample(ids, tables.lookup, state, words, ends[1:])
    blocks = np.empty(lines + len(ids) // BLOCK, BLOCK_FIELDS)
    # Random window sizes favour near words; position weights do that job instead.
    min_radius = settings.window if settings.positions else 1
    order, radii = random.permutation(lines), (min_radius, settings.window)
    count, pairs = _draw_blocks(words, ends, order, radii, state, shuffled, blocks)
    length = int(ends[lines])
    predictions = pairs if settings.algorithm == "skipgram" else length
    negatives = np.empty(predictions + (settings.negative - 1) * STRIDE + AHEAD, np.int32)
    _draw_negatives(tables.alias, state, negatives)
    used = shuffled[: length + margin]
    return Examples(used, blocks[:count], negatives, settings.window, length, predictions, read)


@inlined
def context_of(block: Any, pos: int) -> tuple[int, int]:
    """The start and stop of a word's window, which includes the word itself."""
    return max(block.low, pos - block.radius), min(block.high, pos + block.radius + 1)


@compiled
def _subsample(ids: Any, lookup: Any, seed: Any, words: Any, ends: Any) -> tuple[int, int]:
    """Fill `words` with the kept words, and `ends` with line ends. Returns (lines, words read)."""
    count = line = lines = read = 0
    state = seed[0]
    for word in ids:
        state, bits = next_bits(state)
        words[count] = lookup[word, 0]
        count += np.int64(bits >> np.uint64(33)) <= lookup[word, 1]  # no branch to mispredict
        read += lookup[word, 1] >= 0
        if word == LINE_BREAK:
            count = count if count > line + 1 else line  # a lone word has no context
            ends[lines] = count
            lines += count > line
            line = count
    seed[0] = state
    return lines, read


@compiled
def _draw_blocks(
    words: Any, ends: Any, order: Any, radii: tuple[int, int], seed: Any, into: Any, blocks: Any
) -> tuple[int, int]:
    """Copy the lines in `order`, and cut them into blocks. Returns (blocks, word-context pairs)."""
    min_radius, max_radius = radii
    count = pairs = high = 0
    state = seed[0]
    for line in order:
        low, high = high, high + ends[line + 1] - ends[line]
        for pos in range(low, high):
            into[pos] = words[ends[line] + pos - low]
        for start in range(low, high, BLOCK):
            state, bits = next_bits(state)
            block = blocks[count]
            block.radius = min_radius + below(max_radius - min_radius + 1, bits)
            block.start, block.stop = start, min(high, start + BLOCK)
            block.low = max(low, start - block.radius)
            block.high = min(high, block.stop + block.radius)
            for pos in range(start, block.stop):
                first, stop = context_of(block, pos)
                pairs += stop - first - 1
            count += 1
    seed[0] = state
    return count, pairs


@compiled
def _draw_negatives(alias: Any, seed: Any, negatives: Any) -> None:
    state = seed[0]
    for pos in range(len(negatives)):
        state, bits = next_bits(state)
        row = below(len(alias), bits)
        is_own = (bits & _LOW) < alias[row, 0]
        negatives[pos] = alias[row, 1] + is_own * (row - alias[row, 1])  # branch-free
