"""An external merge sort that sums the values of equal keys."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from motvec.training.jit.compiling import compiled
from motvec.workers.pool import Pool

Entries = NDArray[np.int64]  # (entries, 2): distinct keys in rising order, each with its sum

_ENTRY_BYTES = 16
FAN_IN = 32  # runs of one level that are merged into one of the next
_MAX_BATCH_ENTRIES = 1 << 17  # merged at a time, so that they stay in the cache


@dataclass(frozen=True)
class SortedRun:
    path: Path
    size: int  # in entries

    @classmethod
    def write(cls, batches: Iterable[Entries], folder: Path) -> "SortedRun":
        path = folder / uuid4().hex
        with path.open("wb") as file:
            written = sum(file.write(entries.data) for entries in batches)
        return cls(path, written // _ENTRY_BYTES)

    def read(self, start: int, stop: int) -> Entries:
        numbers = np.fromfile(self.path, np.int64, 2 * (stop - start), offset=start * _ENTRY_BYTES)
        return numbers.reshape(stop - start, 2)

    def key(self, index: int) -> int:
        with self.path.open("rb", buffering=0) as file:
            return _key_in(file, index)

    def find(self, key: int, start: int, stop: int) -> int:
        """The first index from `start` to `stop` whose key is at least `key`."""
        with self.path.open("rb", buffering=0) as file:
            return bisect_left(range(self.size), key, start, stop, key=partial(_key_in, file))


RunSlice = tuple[SortedRun, int, int]  # a run, a start and a stop


class RunMerger:
    """Merges runs by levels as they come, which keeps their number and their disk use low."""

    def __init__(self, folder: Path, pool: Pool, memory: int) -> None:
        self._folder, self._pool = folder, pool
        self._levels: list[list[SortedRun]] = []
        # The pool holds four results a thread, and a merge under way holds three times its own.
        held = 7 * pool.size + 3
        self._batch = max(1, min(_MAX_BATCH_ENTRIES, memory // (held * _ENTRY_BYTES)))

    @property
    def size(self) -> int:
        return sum(run.size for level in self._levels for run in level)

    def add(self, run: SortedRun, level: int = 0) -> None:
        if level == len(self._levels):
            self._levels.append([])
        self._levels[level].append(run)
        if len(self._levels[level]) == FAN_IN:
            full, self._levels[level] = self._levels[level], []
            batches = (entries for _, entries in self._merged(full))
            self.add(SortedRun.write(batches, self._folder), level + 1)

    def drain(self) -> Iterator[tuple[int, Entries]]:
        """Yield the totals in key order, as (entries consumed, merged batch)."""
        runs, self._levels = [run for level in self._levels for run in level], []
        return self._merged(runs)

    def _merged(self, runs: list[SortedRun]) -> Iterator[tuple[int, Entries]]:
        yield from self._pool.map(_merge_slices, _aligned_slices(runs, self._batch))
        for run in runs:
            run.path.unlink()


def _key_in(file: IO[bytes], index: int) -> int:
    file.seek(index * _ENTRY_BYTES)
    return int(np.frombuffer(file.read(_ENTRY_BYTES), np.int64)[0])


def _aligned_slices(runs: list[SortedRun], batch: int) -> Iterator[list[RunSlice]]:
    """Cut all the runs at the same keys, with at most about `batch` entries between two cuts."""
    total = sum(run.size for run in runs)
    starts = {run: 0 for run in runs if run.size}
    while starts:
        stops = {r: min(r.size, at + max(1, batch * r.size // total)) for r, at in starts.items()}
        if beyond := [run.key(stop) for run, stop in stops.items() if stop < run.size]:
            stops = {run: run.find(min(beyond), starts[run], stop) for run, stop in stops.items()}
        yield [(run, starts[run], stop) for run, stop in stops.items() if stop > starts[run]]
        starts = {run: stop for run, stop in stops.items() if stop < run.size}


def _merge_slices(slices: list[RunSlice]) -> tuple[int, Entries]:
    if len(slices) == 1:
        run, start, stop = slices[0]
        return stop - start, run.read(start, stop)
    half = len(slices) // 2
    (left_read, left), (right_read, right) = map(_merge_slices, (slices[:half], slices[half:]))
    merged = np.empty((len(left) + len(right), 2), np.int64)
    return left_read + right_read, merged[: _merge(left, right, merged)]


@compiled
def _merge(left: Any, right: Any, merged: Any) -> int:
    a = b = size = 0
    while a < len(left) and b < len(right):
        x, y = left[a, 0], right[b, 0]
        merged[size, 0] = min(x, y)
        merged[size, 1] = (x <= y) * left[a, 1] + (y <= x) * right[b, 1]  # no branch to mispredict
        a, b, size = a + (x <= y), b + (y <= x), size + 1
    rest, start = (left, a) if a < len(left) else (right, b)
    for index in range(start, len(rest)):
        merged[size, 0], merged[size, 1] = rest[index, 0], rest[index, 1]
        size += 1
    return size
