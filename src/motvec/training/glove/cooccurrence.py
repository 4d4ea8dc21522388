"""The co-occurrence matrix, counted under a memory limit and stored on disk in tiles.

Word `w` has offset `w // stripes` in stripe `w % stripes`, so that every stripe holds frequent and
rare words alike. A tile holds the pairs of two stripes. The matrix is symmetric, so a pair is
stored once, with the word of the lower stripe, or else the lower word, first.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec import progress
from motvec.errors import FileError
from motvec.training.glove.external_sort import Entries, RunMerger, SortedRun
from motvec.training.ids import LINE_BREAK
from motvec.training.ids.encoding import SPAN_IDS, EncodedText, Spans
from motvec.training.jit.compiling import compiled, inlined
from motvec.training.vocabulary import Vocabulary
from motvec.workers.pool import thread_pool

PAIR = np.dtype([("first", np.uint16), ("second", np.uint16), ("count", np.float32)])  # of offsets
Pairs = NDArray[np.void]

# An occurrence is packed in one int64: its tile, its two offsets, and the distance between them.
_OFFSET_BITS, _DISTANCE_BITS = 11, 10
_MAX_STRIPE_WORDS = 1 << _OFFSET_BITS  # a tile's rows fit in the cache: 5 MB at 300 dimensions
# Many stripes keep threads from colliding, but a tile must be large enough to be worth a call.
_MIN_STRIPES, MIN_STRIPE_WORDS = 64, 512
_END_OF_LINE = -1  # among the words' codes

# Sums are fixed-point, in 1/_UNIT, so that their order does not matter. _UNIT is a multiple of 1 to
# 16, and leaves room for a count of 8e11.
_UNIT = 16 * 720_720

_MIN_THREAD_BYTES = 1 << 18
_MAX_THREAD_BYTES = 1 << 29  # about a second of sorting, which bounds the wait after Ctrl-C
_WORD_BYTES = 16  # that a word of text takes beside its occurrences
_MIN_WRITE_ENTRIES, _WRITES = 1 << 11, 128  # a run is summed and written in parts, to save memory
_FILE, _RUNS = "cooccurrences", "cooccurrence-runs"


@dataclass(frozen=True, kw_only=True)
class Cooccurrences:
    path: Path
    stripes: int
    bounds: NDArray[np.int64]  # tile `first stripe * stripes + second` starts at this pair

    def read(self, start: int, stop: int) -> Pairs:
        pairs = np.fromfile(self.path, PAIR, stop - start, offset=start * PAIR.itemsize)
        if len(pairs) != stop - start:
            raise FileError(self.path, "these counts were cut short. Run the command again.")
        return pairs


def stripes_for(words: int) -> int:
    return max(-(-words // _MAX_STRIPE_WORDS), min(_MIN_STRIPES, -(-words // MIN_STRIPE_WORDS)))


def count_cooccurrences(
    encoded: EncodedText,
    vocabulary: Vocabulary,
    window: int,
    threads: int,
    scratch: Path,
    memory: int,
) -> Cooccurrences:
    """Two words of a line that stand d apart, within the window, add 1/d to their count.

    The buffers take at most `memory` bytes, or one thread's minimum if that is more.
    """
    threads = max(1, min(threads, memory // _MIN_THREAD_BYTES))
    share = min(max(memory // threads, _MIN_THREAD_BYTES), _MAX_THREAD_BYTES)
    stripes = stripes_for(len(vocabulary.words))
    with _temporary_folder(scratch / _RUNS) as folder, thread_pool(threads) as pool:
        # Half of a thread's share sorts, a quarter merges, and the rest holds pending results.
        sorter = _Sorter(encoded, vocabulary, window, folder, share // 2)
        merger = RunMerger(folder, pool, threads * share // 4)
        with progress.task("Counting pairs", int(vocabulary.counts.sum()), "words") as advance:
            for words, sorted_runs in pool.map(sorter, sorter.jobs(threads)):
                for run in sorted_runs:
                    merger.add(run)
                advance(words)
        bounds = _write_tiles(merger, stripes, scratch / _FILE)
    return Cooccurrences(path=scratch / _FILE, stripes=stripes, bounds=bounds)


@contextmanager
def _temporary_folder(folder: Path) -> Iterator[Path]:
    shutil.rmtree(folder, ignore_errors=True)  # a killed run may have left gigabytes
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class _Sorter:
    """Turns spans of text into sorted runs, in `memory` bytes a thread."""

    def __init__(
        self, encoded: EncodedText, vocabulary: Vocabulary, window: int, folder: Path, memory: int
    ) -> None:
        self._encoded, self._window, self._folder = encoded, window, folder
        self._lookup, self._stripes = vocabulary.tables.lookup, stripes_for(len(vocabulary.words))
        self._run_words = memory // (8 * window + _WORD_BYTES)

    def jobs(self, threads: int) -> Iterator[Spans]:
        """As many spans at a time as fill a run, and at least one."""
        spans = self._encoded.spans
        limit = min(self._run_words // SPAN_IDS, len(spans) // threads) + 1
        while len(spans):
            sizes = np.cumsum(spans[:limit, 1] - spans[:limit, 0] + 1)
            taken = max(1, int(np.searchsorted(sizes, self._run_words)))
            yield spans[:taken]
            spans = spans[taken:]

    def __call__(self, spans: Spans) -> tuple[int, list[SortedRun]]:
        """Returns the number of vocabulary words in the spans, and their runs."""
        codes = self._encoded.read(spans)
        codes = codes[: _to_codes(codes, self._lookup, self._stripes)]
        buffer = np.empty(min(len(codes), self._run_words) * self._window, np.int64)
        runs = []
        for start in range(0, len(codes), self._run_words):
            stop = min(len(codes), start + self._run_words)
            keys = buffer[: _occurrences(codes, start, stop, self._window, self._stripes, buffer)]
            keys.sort()
            runs.append(SortedRun.write(_summed(keys, self._window), self._folder))
        return int(np.count_nonzero(codes != _END_OF_LINE)), runs


def _summed(keys: NDArray[np.int64], window: int) -> Iterator[Entries]:
    weights = np.rint(_UNIT / np.arange(1, window + 1)).astype(np.int64)
    entries = np.empty((max(_MIN_WRITE_ENTRIES, len(keys) // _WRITES), 2), np.int64)
    while len(keys):
        read, size = _sum_by_pair(keys, weights, entries)
        yield entries[:size]
        keys = keys[read:]


def _write_tiles(merger: RunMerger, stripes: int, path: Path) -> NDArray[np.int64]:
    bounds = np.zeros(stripes * stripes + 1, np.int64)
    with progress.task("Merging pairs", merger.size, "pairs") as advance, path.open("wb") as file:
        for merged, entries in merger.drain():
            pairs = np.empty(len(entries), PAIR)
            _to_pairs(entries, stripes, pairs, bounds[1:])
            file.write(pairs.view(np.uint8).data)
            advance(merged)
    return np.cumsum(bounds, out=bounds)


@compiled
def _to_codes(ids: Any, lookup: Any, stripes: int) -> int:
    """In place, pack each vocabulary word's stripe and offset into a code. Drop other words."""
    size = 0
    for word in ids:
        row = lookup[word, 0]
        ids[size] = (
            _END_OF_LINE if word == LINE_BREAK else row % stripes << _OFFSET_BITS | row // stripes
        )
        size += word == LINE_BREAK or row >= 0
    return size


@compiled
def _occurrences(codes: Any, start: int, stop: int, window: int, stripes: int, keys: Any) -> int:
    """Pair the words from `start` to `stop` with those after them. The codes end with a line."""
    size = 0
    for pos in range(start, stop):
        if codes[pos] == _END_OF_LINE:
            continue
        for gap in range(window):
            other = codes[pos + 1 + gap]
            if other == _END_OF_LINE:
                break
            keys[size] = _pair_key(codes[pos], other, stripes) << _DISTANCE_BITS | gap
            size += 1
    return size


@inlined
def _pair_key(code: int, other: int, stripes: int) -> int:
    first, second = min(code, other), max(code, other)
    tile = (first >> _OFFSET_BITS) * stripes + (second >> _OFFSET_BITS)
    return (tile << _OFFSET_BITS | first & (_MAX_STRIPE_WORDS - 1)) << _OFFSET_BITS | second & (
        _MAX_STRIPE_WORDS - 1
    )


@compiled
def _sum_by_pair(keys: Any, weights: Any, entries: Any) -> tuple[int, int]:
    """Sum sorted occurrences until `entries` is full. Returns (keys read, entries written)."""
    last, pair, total = -1, -1, 0
    for read in range(len(keys)):
        is_new = keys[read] >> _DISTANCE_BITS != pair
        last += is_new
        if last == len(entries):
            return read, last
        pair = keys[read] >> _DISTANCE_BITS
        total = total * (not is_new) + weights[keys[read] & ((1 << _DISTANCE_BITS) - 1)]
        entries[last, 0], entries[last, 1] = pair, total
    return len(keys), last + 1


@compiled
def _to_pairs(entries: Any, stripes: int, pairs: Any, tile_sizes: Any) -> None:
    for at in range(len(entries)):
        key, pair = entries[at, 0], pairs[at]
        tile = key >> 2 * _OFFSET_BITS
        pair.first, pair.second = (
            key >> _OFFSET_BITS & (_MAX_STRIPE_WORDS - 1),
            key & (_MAX_STRIPE_WORDS - 1),
        )
        is_twice = pair.first == pair.second and tile % (stripes + 1) == 0  # seen from both ends
        pair["count"] = entries[at, 1] * (1 + is_twice) / _UNIT
        tile_sizes[tile] += 1
