"""Exact counts of more distinct words than memory holds, by hash partitioning on disk.

The text is encoded in segments, each with its own table. An entry's position is its index in the
concatenated tables. Entries are hashed into as many partitions as there are segments, so that a
partition fits in memory and holds all the entries of its words. Reducing it gives each word its
total count and first position. Final ids follow first positions, as they would with one table.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids import FIRST_WORD, RARE, Ids
from motvec.training.ids.block_encoder import MAX_TOKEN_BYTES
from motvec.training.ids.interning import Interner
from motvec.training.ids.word_list import WordList

MAX_DISTINCT_WORDS = 10_000_000  # that keep an id of their own

_ENTRY = np.dtype([("position", np.int64), ("first", np.int64), ("count", np.int64)])


class Renumbering(NamedTuple):
    """How one segment's local ids map to the final ones."""

    length: int  # of its text, in ids
    ids: Ids  # the final id for each of its own
    lines: bytes  # of the words that first appear in it and keep an id
    counts: NDArray[np.int64]  # of those words, in the whole text


class Segments:
    """`add` each segment, then `merge`, then go through `renumberings`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lengths: list[int] = []
        self._starts = [0]  # the position of each table's first entry, and of the next one's

    def __len__(self) -> int:
        return len(self._lengths)

    def add(self, length: int, lines: bytes, counts: NDArray[np.int64]) -> None:
        """Write to disk the words (from FIRST_WORD on) of the next `length` ids."""
        self._folder.mkdir(exist_ok=True)
        self._file("words", len(self)).write_bytes(lines)
        self._file("counts", len(self)).write_bytes(counts.data)
        self._lengths.append(length)
        self._starts.append(self._starts[-1] + len(counts))

    def merge(self) -> int:
        """Sum the counts. Returns the minimum count that a word needs to keep its own id."""
        for segment in range(len(self)):
            self._partition(segment)
        words_by_count: Counter[int] = Counter()
        for partition in range(len(self)):
            counts, words = np.unique(self._reduce(partition), return_counts=True)
            words_by_count.update(dict(zip(counts.tolist(), words.tolist(), strict=True)))
        return _min_count(words_by_count)

    def renumberings(self, min_count: int) -> Iterator[Renumbering]:
        firsts = np.empty(0, np.int64)  # the first position of each word that has its id; ascending
        for segment, length in enumerate(self._lengths):
            unordered = np.frombuffer(self._pop("totals", segment), _ENTRY)
            entries = np.empty_like(unordered)
            entries[unordered["position"] - self._starts[segment]] = unordered
            is_kept, is_first = (
                entries["count"] >= min_count,
                entries["first"] == entries["position"],
            )
            new, known = np.flatnonzero(is_kept & is_first), np.flatnonzero(is_kept & ~is_first)
            ids = np.full(len(entries), RARE)
            ids[known] = FIRST_WORD + _search_sorted(entries["first"][known], firsts)
            ids[new] = FIRST_WORD + len(firsts) + np.arange(len(new))
            firsts = np.append(firsts, entries["first"][new])
            yield Renumbering(
                length,
                np.concatenate([np.arange(FIRST_WORD), ids], dtype=np.int32),
                WordList(self._pop("words", segment)).select(new),
                entries["count"][new],
            )

    def _partition(self, segment: int) -> None:
        lines = WordList(self._file("words", segment).read_bytes())
        counts = np.frombuffer(self._pop("counts", segment), np.int64)
        partitions = lines.hashes() % len(self)
        ends = np.cumsum(np.bincount(partitions, minlength=len(self)))
        for partition, words in enumerate(
            np.split(np.argsort(partitions, kind="stable"), ends[:-1])
        ):
            entries = np.zeros(len(words), _ENTRY)
            entries["position"], entries["count"] = self._starts[segment] + words, counts[words]
            self._append("partition-entries", partition, entries.tobytes())
            self._append("partition-words", partition, lines.select(words))

    def _reduce(self, partition: int) -> NDArray[np.int64]:
        """Write each entry's totals to its segment's file. Returns the partition's word counts."""
        entries = np.frombuffer(self._pop("partition-entries", partition), _ENTRY).copy()
        lines = Interner(MAX_TOKEN_BYTES, len(entries)).ids(self._pop("partition-words", partition))
        words = lines[::2] - FIRST_WORD  # a line break follows each
        counts = np.zeros(words.max(initial=-1) + 1, np.int64)
        np.add.at(counts, words, entries["count"])
        firsts = np.full_like(counts, self._starts[-1])
        np.minimum.at(firsts, words, entries["position"])
        entries["first"], entries["count"] = firsts[words], counts[words]
        ends = np.searchsorted(entries["position"], self._starts[1:-1])
        for segment, own in enumerate(np.split(entries, ends)):
            self._append("totals", segment, own.tobytes())
        return counts

    def _file(self, kind: str, number: int) -> Path:
        return self._folder / f"{kind}-{number}"

    def _append(self, kind: str, number: int, content: bytes) -> None:
        with self._file(kind, number).open("ab") as file:
            file.write(content)

    def _pop(self, kind: str, number: int) -> bytes:
        """Read a file for the last time, and free its disk space."""
        content = self._file(kind, number).read_bytes()
        self._file(kind, number).unlink()
        return content


def _search_sorted(values: NDArray[np.int64], ascending: NDArray[np.int64]) -> NDArray[np.int64]:
    """Sorting the queries first is faster, since it spares cache misses."""
    order = np.argsort(values)
    indices = np.empty_like(values)
    indices[order] = np.searchsorted(ascending, values[order])
    return indices


def _min_count(words_by_count: Counter[int]) -> int:
    """The lowest count that no more than MAX_DISTINCT_WORDS words reach."""
    words = 0
    for count in sorted(words_by_count, reverse=True):
        words += words_by_count[count]
        if words > MAX_DISTINCT_WORDS:
            return count + 1
    return 1
