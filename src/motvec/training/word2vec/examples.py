"""From ids to training examples. All the chance in training is here, and none in the kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids.interning import LINE_BREAK, Ids
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.jit.rng import below, next_bits
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import Tables

BLOCK = 8  # neighbouring words that draw one width of window together

# The noise words of prediction p are noise[p], noise[p + STRIDE], noise[p + 2 * STRIDE]... So a
# prediction brings one new row from memory and finds the others in the cache. Those that share a
# row stand far enough apart to be unrelated, and no two share all of them.
STRIDE = 23
AHEAD = 2  # how many predictions early a row is fetched

# The words from `start` to `stop` each have as context the others within `reach` of them.
# `low` and `high` bound those contexts, which end with the line.
BLOCK_FIELDS = np.dtype([(name, np.int32) for name in ("low", "start", "stop", "high", "reach")])

_LOW = np.uint64(0xFFFFFFFF)


class Examples(NamedTuple):
    """The arrays run on past the last block, for the kernels to fetch ahead."""

    words: Ids  # each place's word, as a row of the vocabulary
    blocks: NDArray[np.void]
    noise: Ids
    window: int
    places: int
    predictions: int
    words_read: int  # of the vocabulary, before subsampling


def draw_examples(
    ids: Ids, tables: Tables, settings: TrainingSettings, random: np.random.Generator
) -> Examples:
    """Shuffle the lines, subsample, and draw the windows and the noise."""
    margin = settings.window + 2 * BLOCK
    words, shuffled, ends = np.zeros((3, len(ids) + margin), np.int32)
    state = random.integers(1 << 63, size=1, dtype=np.uint64)
    lines, read = _subsample(ids, tables.lookup, state, words, ends[1:])
    blocks = np.empty(lines + len(ids) // BLOCK, BLOCK_FIELDS)
    least = settings.window if settings.positions else 1  # position weights stand in for chance
    order, reaches = random.permutation(lines), (least, settings.window)
    count, pairs = _draw_blocks(words, ends, order, reaches, state, shuffled, blocks)
    places = int(ends[lines])
    predictions = pairs if settings.algorithm == "skipgram" else places
    noise = np.empty(predictions + (settings.negative - 1) * STRIDE + AHEAD, np.int32)
    _draw_noise(tables.alias, state, noise)
    used = shuffled[: places + margin]
    return Examples(used, blocks[:count], noise, settings.window, places, predictions, read)


@inlined
def context_of(block: Any, place: int) -> tuple[int, int]:
    """Where a word's context starts and stops; the word itself stands within."""
    return max(block.low, place - block.reach), min(block.high, place + block.reach + 1)


@compiled
def _subsample(ids: Any, lookup: Any, seed: Any, words: Any, ends: Any) -> tuple[int, int]:
    """Keep some of the words, and note where lines end. Count the lines, and the words read."""
    count = line = lines = read = 0
    state = seed[0]
    for word in ids:
        state, bits = next_bits(state)
        words[count] = lookup[word, 0]
        count += np.int64(bits >> np.uint64(33)) <= lookup[word, 1]  # no branch to mispredict
        read += lookup[word, 1] >= 0
        if word == LINE_BREAK:
            count = count if count > line + 1 else line  # alone, a word has no context
            ends[lines] = count
            lines += count > line
            line = count
    seed[0] = state
    return lines, read


@compiled
def _draw_blocks(
    words: Any, ends: Any, order: Any, reaches: tuple[int, int], seed: Any, into: Any, blocks: Any
) -> tuple[int, int]:
    """Copy the lines in this order. Give the number of blocks, and of pairs within reach."""
    least, most = reaches
    count = pairs = high = 0
    state = seed[0]
    for line in order:
        low, high = high, high + ends[line + 1] - ends[line]
        for place in range(low, high):
            into[place] = words[ends[line] + place - low]
        for start in range(low, high, BLOCK):
            state, bits = next_bits(state)
            block = blocks[count]
            block.reach = least + below(most - least + 1, bits)
            block.start, block.stop = start, min(high, start + BLOCK)
            block.low = max(low, start - block.reach)
            block.high = min(high, block.stop + block.reach)
            for place in range(start, block.stop):
                first, stop = context_of(block, place)
                pairs += stop - first - 1
            count += 1
    seed[0] = state
    return count, pairs


@compiled
def _draw_noise(alias: Any, seed: Any, noise: Any) -> None:
    state = seed[0]
    for place in range(len(noise)):
        state, bits = next_bits(state)
        row = below(len(alias), bits)
        is_own = (bits & _LOW) < alias[row, 0]
        noise[place] = alias[row, 1] + is_own * (row - alias[row, 1])  # no branch, again
