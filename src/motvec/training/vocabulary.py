"""The words that get a vector, and how often each is kept or drawn as noise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motvec.errors import MotvecError
from motvec.training.ids.encoding import Encoded
from motvec.training.ids.interning import FIRST_WORD
from motvec.training.settings import TrainingSettings

_ONE = 1 << 32  # chances are compared with 32 random bits


class Tables(NamedTuple):
    """What compiled code needs of the vocabulary."""

    # (ids, 2): each id's row, and its chance of surviving subsampling in 31 bits; or -1 twice
    lookup: NDArray[np.int32]
    alias: NDArray[np.uint32]  # (words, 2): the chance of taking this row, and the row otherwise


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    words: list[str]  # the most frequent first
    counts: NDArray[np.int64]
    kept: NDArray[np.float64]  # how many occurrences are expected to survive subsampling
    tables: Tables


def choose_vocabulary(
    encoded: Encoded, settings: TrainingSettings, wanted: ArrayLike = ()
) -> Vocabulary:
    """The words that reach the minimum count, and those of the `wanted` ids that occur at all."""
    least = np.full(len(encoded.counts), settings.min_count)
    least[np.asarray(wanted, np.int64)] = 1
    ids = FIRST_WORD + np.flatnonzero((encoded.counts >= least)[FIRST_WORD:])
    if len(ids) < 2:
        raise MotvecError(_too_few(encoded, settings.min_count))
    ids = ids[np.argsort(-encoded.counts[ids], kind="stable")]
    counts = encoded.counts[ids]
    chances = keep_chances(counts, settings.sample)
    lookup = np.full((len(encoded.counts), 2), -1, np.int32)
    lookup[ids, 0], lookup[ids, 1] = np.arange(len(ids)), _as_bits(chances) >> 1
    tables = Tables(lookup, _alias_table(noise_shares(counts, settings.noise_power)))
    return Vocabulary(words=encoded.spell(ids), counts=counts, kept=counts * chances, tables=tables)


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """As word2vec.c and gensim compute them, which is not quite the published formula."""
    if not sample:
        return np.ones(len(counts))
    ratios = sample * counts.sum() / counts
    chances: NDArray[np.float64] = np.minimum(np.sqrt(ratios) + ratios, 1)
    return chances


def noise_shares(counts: NDArray[np.int64], power: float) -> NDArray[np.float64]:
    """With a power under 1, rare words are drawn more often than they occur."""
    weights = counts ** float(power)
    shares: NDArray[np.float64] = weights / weights.sum()
    return shares


def _alias_table(shares: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Walker's table: each row's column is topped up to 1 by another, so a draw is one look-up."""
    mass = (shares * len(shares)).tolist()
    other = list(range(len(mass)))
    short = [row for row in other if mass[row] < 1]
    tall = [row for row in other if mass[row] >= 1]
    while short and tall:
        row, giver = short.pop(), tall[-1]
        other[row] = giver
        mass[giver] -= 1 - mass[row]
        if mass[giver] < 1:
            short.append(tall.pop())
    return np.column_stack([_as_bits(np.array(mass)), np.array(other, np.uint32)])


def _as_bits(chances: NDArray[np.float64]) -> NDArray[np.uint32]:
    return np.clip(chances * _ONE, 0, _ONE - 1).astype(np.uint32)


def _too_few(encoded: Encoded, min_count: int) -> str:
    counts = encoded.counts[FIRST_WORD:]
    if not counts.any():
        left_out = "".join(f" Left out: {why}: {n:,}." for why, n in encoded.dropped.items())
        return f"The text holds no words.{left_out}"
    return (
        f"Training needs two distinct words that reach the minimum count of {min_count:,}. "
        f"The text has {counts.sum():,} words, and the most frequent has a count of "
        f"{counts.max():,}. Give more text, or lower --min-count."
    )
