"""From ids to training examples. All the chance in training is here, and none in the kernel."""

from typing import Any, NamedTuple

import numpy as np

from motvec.training.compiling import compiled, inlined
from motvec.training.interning import LINE_BREAK, Ids
from motvec.training.settings import Settings
from motvec.training.vocabulary import Tables

# The negatives of target t are noise[t], noise[t + STRIDE], noise[t + 2 * STRIDE]... So a target
# brings one new row from memory and finds the others in the cache. Those that share a row stand
# far enough apart to be unrelated, and no two share all of them.
STRIDE = 23
AHEAD = 4  # targets; the arrays run this far past the last, for the kernel to prefetch

_HALF = np.uint64(32)
_LOW = np.uint64(0xFFFFFFFF)


class Examples(NamedTuple):
    """Target t is row `words[t]`, and its context is the rest of `words[first[t] : stop[t]]`."""

    words: Ids
    first: Ids
    stop: Ids
    noise: Ids
    window: int
    negative: int


def draw_examples(
    ids: Ids, tables: Tables, settings: Settings, random: np.random.Generator
) -> tuple[Examples, int]:
    """Shuffle the lines, subsample, and draw the windows and the noise.

    Also gives the number of known words that were read.
    """
    ends = np.flatnonzero(ids == LINE_BREAK)
    line_starts = random.permutation(np.concatenate([[0], ends[:-1] + 1]))
    words, first, stop = np.zeros((3, len(ids) + AHEAD), np.int32)
    state = random.integers(1 << 63, size=1, dtype=np.uint64)
    count, seen = _draw_windows(
        ids, line_starts, tables.lookup, tables.keep, settings.window, state, words, first, stop
    )
    noise = np.empty(count + (settings.negative - 1) * STRIDE + AHEAD, np.int32)
    _draw_noise(tables.alias, state, noise)
    arrays = words[: count + AHEAD], first[:count], stop[:count], noise
    return Examples(*arrays, settings.window, settings.negative), seen


@compiled
def _draw_windows(
    ids: Any,
    line_starts: Any,
    lookup: Any,
    keep: Any,
    window: int,
    state: Any,
    words: Any,
    first: Any,
    stop: Any,
) -> tuple[int, int]:
    count = seen = 0
    for at in line_starts:
        line = count
        while ids[at] != LINE_BREAK:
            row = lookup[ids[at]]
            if row >= 0:
                words[count] = row
                count += (_random(state) & _LOW) <= keep[row]  # no branch to mispredict
                seen += 1
            at += 1
        if count == line + 1:  # alone, a word has nothing to be predicted from
            count = line
        for target in range(line, count):
            reach = 1 + _below(window, _random(state))
            first[target] = max(line, target - reach)
            stop[target] = min(count, target + reach + 1)
    return count, seen


@compiled
def _draw_noise(alias: Any, state: Any, noise: Any) -> None:
    for place in range(len(noise)):
        bits = _random(state)
        row = _below(len(alias), bits)
        other = alias[row, 1]
        noise[place] = row if (bits & _LOW) <= alias[row, 0] else other


@inlined
def _random(state: Any) -> Any:
    """64 random bits, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def _below(limit: int, bits: Any) -> Any:
    """A number from 0 to limit - 1, from the high half of the bits."""
    return np.int64(((bits >> _HALF) * np.uint64(limit)) >> _HALF)
