"""Find repeated lines from their hashes, in memory that does not grow with the corpus."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PARTITION_LINES = 1 << 22  # about 200 MB while it is sorted

_ENTRY = np.dtype([("hash", np.uint64), ("line", np.int64)])


def first_occurrences(hashes: Iterable[bytes], lines: int, scratch: Path) -> NDArray[np.bool_]:
    """For each line, whether no earlier one has its hash; mapped from a file in `scratch`."""
    partitions = [scratch / f"{n}.hashes" for n in range(-(-lines // PARTITION_LINES))]
    for entries in _numbered(hashes):
        homes = entries["hash"] % len(partitions)
        order = np.argsort(homes, kind="stable")
        ends = np.cumsum(np.bincount(homes.astype(np.int64), minlength=len(partitions)))
        for partition, part in zip(partitions, np.split(entries[order], ends[:-1]), strict=True):
            with partition.open("ab") as file:
                part.tofile(file)
    is_first = np.memmap(scratch / "first", np.bool_, "w+", shape=lines)
    for partition in partitions:
        is_first[_firsts(np.fromfile(partition, _ENTRY))["line"]] = True
        partition.unlink()
    return is_first


def _numbered(hashes: Iterable[bytes]) -> Iterator[NDArray[np.void]]:
    """Hashes with their line numbers, in runs long enough to be worth a write.

    Repeats within a run go at once, so that a footer on every page cannot swell its partition.
    """
    run, start = bytearray(), 0
    for block in hashes:
        run += block
        if len(run) >= 2 * PARTITION_LINES:
            yield _firsts(_entries(run, start))
            run, start = bytearray(), start + len(run) // 8
    yield _firsts(_entries(run, start))


def _entries(run: bytearray, start: int) -> NDArray[np.void]:
    entries = np.empty(len(run) // 8, _ENTRY)
    entries["hash"] = np.frombuffer(run, np.uint64)
    entries["line"] = np.arange(start, start + len(entries))
    return entries


def _firsts(entries: NDArray[np.void]) -> NDArray[np.void]:
    return entries[np.unique(entries["hash"], return_index=True)[1]]
