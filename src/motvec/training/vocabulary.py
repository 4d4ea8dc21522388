"""The words that get a vector, and how often each is kept or drawn as noise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.errors import MotvecError
from motvec.training.encoding import Encoded
from motvec.training.interning import FIRST_WORD
from motvec.training.settings import Settings

ONE = 1 << 32  # chances are compared with 32 random bits

_NOISE_POWER = 0.75  # word2vec's: rare words are drawn more often than they occur


class Tables(NamedTuple):
    """What compiled code needs of the vocabulary."""

    lookup: NDArray[np.int32]  # (ids,): each id's row, or -1
    keep: NDArray[np.uint32]  # (words,): the chance that an occurrence survives subsampling
    alias: NDArray[np.uint32]  # (words, 2): the chance of taking this row, and the row otherwise


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    words: list[str]  # the most frequent first
    counts: NDArray[np.int64]
    tables: Tables

    @property
    def kept(self) -> NDArray[np.float64]:
        """How many of each word's occurrences are expected to survive subsampling."""
        return self.counts * (self.tables.keep / ONE)


def choose_vocabulary(encoded: Encoded, settings: Settings) -> Vocabulary:
    ids = FIRST_WORD + np.flatnonzero(encoded.counts[FIRST_WORD:] >= settings.min_count)
    if len(ids) < 2:
        raise MotvecError(_too_few(encoded, settings.min_count))
    ids = ids[np.argsort(-encoded.counts[ids], kind="stable")]
    counts = encoded.counts[ids]
    lookup = np.full(len(encoded.counts), -1, np.int32)
    lookup[ids] = np.arange(len(ids))
    keep = _as_bits(keep_chances(counts, settings.sample))
    tables = Tables(lookup, keep, _alias_table(noise_shares(counts)))
    return Vocabulary(words=encoded.spell(ids), counts=counts, tables=tables)


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """As word2vec.c and gensim compute them, which is not quite the published formula."""
    if not sample:
        return np.ones(len(counts))
    ratios = sample * counts.sum() / counts
    chances: NDArray[np.float64] = np.minimum(np.sqrt(ratios) + ratios, 1)
    return chances


def noise_shares(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    weights = counts**_NOISE_POWER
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
    return np.clip(chances * ONE, 0, ONE - 1).astype(np.uint32)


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
