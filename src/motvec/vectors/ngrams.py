"""Character n-grams, extracted and hashed as fastText does, and the vectors built from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.quantized import QuantizedMatrix
from motvec.vectors.sparse import SparseMatrix

BUCKETS = 2_000_000  # fastText's default
MAX_BUCKETS = 50_000_000
MAX_LENGTH = 32
END_OF_LINE = b"</s>"  # the one word to which fastText gives no n-grams

_FNV_OFFSET = np.uint32(2166136261)
_FNV_PRIME = np.uint32(16777619)
_CONTINUATION = bytes(range(0x80, 0xC0))  # the bytes that do not start a character
_BATCH_CHARACTERS = 1 << 15  # hashed together, in arrays that fit the CPU cache


@dataclass(frozen=True, eq=False)
class Ngrams:
    shortest: int
    longest: int
    buckets: int
    rows: NDArray[np.int32]  # (buckets,): a row of `table`, or -1 for a bucket never trained
    table: NDArray[np.float16] | NDArray[np.float32] | QuantizedMatrix  # buckets may share a row

    def vectors(self, words: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The mean of each word's n-grams, unknown ones being zeros, and whether any is known."""
        starts, buckets = buckets_of(words, self.shortest, self.longest, self.buckets)
        rows, counts = self.rows[buckets], np.diff(starts)
        owners = np.repeat(np.arange(len(words)), counts)[rows >= 0]
        shape, ones = (len(words), len(self.table)), np.ones(len(owners), np.float32)
        means = SparseMatrix(owners, rows[rows >= 0], ones, shape) @ self.table
        means /= np.maximum(counts, 1)[:, None]
        known = np.bincount(owners, minlength=len(words)) > 0
        known &= np.isfinite(means).all(axis=1)  # a mapped table is not validated on loading
        means[~known] = 0
        return means, known

    def add_to(
        self, totals: NDArray[Any], words: Sequence[bytes], skip: bytes | None = END_OF_LINE
    ) -> NDArray[np.int64]:
        """Add each word's n-grams to its row, in fastText's order, and return their counts."""
        starts, buckets = buckets_of(words, self.shortest, self.longest, self.buckets, skip)
        counts, rows = np.diff(starts), self.rows[buckets]
        for position in range(counts.max(initial=0)):
            longer = np.flatnonzero(counts > position)
            found = rows[starts[longer] + position]
            totals[longer[found >= 0]] += self.table[found[found >= 0]]
        return counts


def buckets_of(
    words: Sequence[str] | Sequence[bytes],
    shortest: int,
    longest: int,
    buckets: int,
    skip: bytes | None = END_OF_LINE,
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """`starts` and `found`: word i's n-grams fall in `found[starts[i] : starts[i + 1]]`.

    They are those of `<word>`, by position and then by length; `<` and `>` alone are left out.
    A word may be given as bytes, which need not be valid UTF-8.
    """
    keys = [w if isinstance(w, bytes) else w.encode(errors="surrogatepass") for w in words]
    sizes = np.fromiter(
        (0 if key == skip else len(key.translate(None, _CONTINUATION)) + 2 for key in keys),
        np.int64,
    )
    lengths = range(max(shortest, 1), min(longest, sizes.max(initial=0)) + 1)
    starts = np.zeros(len(words) + 1, np.int64)
    for n in lengths:
        starts[1:] += np.maximum(sizes - (2 if n == 1 else n - 1), 0)
    np.cumsum(starts, out=starts)
    found = np.empty(starts[-1], np.int32)
    ends = np.cumsum(sizes)
    first = 0
    while lengths and first < len(words):
        last = int(ends.searchsorted(ends[first] + _BATCH_CHARACTERS, "right"))
        text = b"".join([b"<%b>" % key for key in keys[first:last] if key != skip])
        found[starts[first] : starts[last]] = _hashes(text, sizes[first:last], lengths) % buckets
        first = last
    return starts, found


def _hashes(text: bytes, sizes: NDArray[np.int64], lengths: range) -> NDArray[np.uint32]:
    """FNV-1a of the n-grams of concatenated `<word>`s, each `sizes` characters long."""
    signed = np.frombuffer(text, np.int8)
    codes = signed.astype(np.uint32)  # sign-extended: a fastText bug that is now part of its format
    offsets = np.flatnonzero(codes & 0xC0 != 0x80)  # where each character starts
    widths = np.diff(offsets, append=len(codes))
    leading = codes[offsets]
    wide = [np.flatnonzero(widths > byte) for byte in range(1, widths.max(initial=0))]
    remaining = np.repeat(np.cumsum(sizes), sizes) - np.arange(len(offsets))  # in the same word

    hashes = np.empty((len(offsets), len(lengths)), np.uint32)
    running = np.full(len(offsets), _FNV_OFFSET)  # of the n characters from each position
    for n in range(1, min(lengths.stop, len(offsets) + 1)):
        growing = running[: len(offsets) - n + 1]
        growing ^= leading[n - 1 :]
        growing *= _FNV_PRIME
        for byte, characters in enumerate(wide, 1):
            added = characters[characters >= n - 1]
            at = added - (n - 1)
            running[at] = (running[at] ^ codes[offsets[added] + byte]) * _FNV_PRIME
        if n in lengths:
            hashes[:, n - lengths.start] = running
    kept = remaining[:, None] >= np.array(lengths)
    if 1 in lengths:
        kept[:, 0] = (remaining > 1) & (remaining < np.repeat(sizes, sizes))
    return hashes[kept]
