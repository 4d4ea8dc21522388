"""Count more distinct words than memory holds, exactly.

The text is numbered in segments, each with a table of its own. Laid end to end, the tables give
each of their entries a position. The entries are dealt by hash into as many parts as there are
segments, so that a part is no larger than a table, and holds all the entries of its words. Adding
up a part tells each entry its word's total count and first position; the words then take their
ids in order of first position, as they would from one table.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.ids.block_encoder import MAX_TOKEN_BYTES
from motvec.training.ids.interning import FIRST_WORD, RARE, Ids, Interner
from motvec.training.ids.word_list import Spellings

MAX_DISTINCT_WORDS = 10_000_000  # that keep an id of their own

_ENTRY = np.dtype([("position", np.int64), ("first", np.int64), ("count", np.int64)])


class Renumbering(NamedTuple):
    """What becomes of one segment."""

    length: int  # of its text, in ids
    ids: Ids  # the final id for each of its own
    spellings: bytes  # of the words that first appear in it and keep an id
    counts: NDArray[np.int64]  # of those words, in the whole text


class Segments:
    """`add` each segment, then `merge`, then go through `renumberings`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lengths: list[int] = []
        self._starts = [0]  # the position of each table's first entry, and of the next one's

    def __len__(self) -> int:
        return len(self._lengths)

    def add(self, length: int, spellings: bytes, counts: NDArray[np.int64]) -> None:
        """Set aside the words of the next `length` ids, from FIRST_WORD on."""
        self._folder.mkdir(exist_ok=True)
        self._file("words", len(self)).write_bytes(spellings)
        self._file("counts", len(self)).write_bytes(counts.data)
        self._lengths.append(length)
        self._starts.append(self._starts[-1] + len(counts))

    def merge(self) -> int:
        """Add up the counts, and give the least that a word needs to keep an id."""
        for segment in range(len(self)):
            self._deal(segment)
        words_by_count: Counter[int] = Counter()
        for part in range(len(self)):
            counts, words = np.unique(self._add_up(part), return_counts=True)
            words_by_count.update(dict(zip(counts.tolist(), words.tolist(), strict=True)))
        return _floor(words_by_count)

    def renumberings(self, floor: int) -> Iterator[Renumbering]:
        firsts = np.empty(0, np.int64)  # the first position of each word that has its id; ascending
        for segment, length in enumerate(self._lengths):
            dealt = np.frombuffer(self._take("totals", segment), _ENTRY)
            entries = np.empty_like(dealt)
            entries[dealt["position"] - self._starts[segment]] = dealt
            is_kept, is_first = entries["count"] >= floor, entries["first"] == entries["position"]
            new, known = np.flatnonzero(is_kept & is_first), np.flatnonzero(is_kept & ~is_first)
            ids = np.full(len(entries), RARE)
            ids[known] = FIRST_WORD + _places(entries["first"][known], firsts)
            ids[new] = FIRST_WORD + len(firsts) + np.arange(len(new))
            firsts = np.append(firsts, entries["first"][new])
            yield Renumbering(
                length,
                np.concatenate([np.arange(FIRST_WORD), ids], dtype=np.int32),
                Spellings(self._take("words", segment)).pick(new),
                entries["count"][new],
            )

    def _deal(self, segment: int) -> None:
        spellings = Spellings(self._file("words", segment).read_bytes())
        counts = np.frombuffer(self._take("counts", segment), np.int64)
        parts = spellings.hashes() % len(self)
        ends = np.cumsum(np.bincount(parts, minlength=len(self)))
        for part, words in enumerate(np.split(np.argsort(parts, kind="stable"), ends[:-1])):
            entries = np.zeros(len(words), _ENTRY)
            entries["position"], entries["count"] = self._starts[segment] + words, counts[words]
            self._append("part-entries", part, entries.tobytes())
            self._append("part-words", part, spellings.pick(words))

    def _add_up(self, part: int) -> NDArray[np.int64]:
        """Hand the part's entries back to their segments, completed. Gives its words' counts."""
        entries = np.frombuffer(self._take("part-entries", part), _ENTRY).copy()
        lines = Interner(MAX_TOKEN_BYTES, len(entries)).ids(self._take("part-words", part))
        words = lines[::2] - FIRST_WORD  # a line break follows each
        counts = np.zeros(words.max(initial=-1) + 1, np.int64)
        np.add.at(counts, words, entries["count"])
        firsts = np.full_like(counts, self._starts[-1])
        np.minimum.at(firsts, words, entries["position"])
        entries["first"], entries["count"] = firsts[words], counts[words]
        ends = np.searchsorted(entries["position"], self._starts[1:-1])
        for segment, its_own in enumerate(np.split(entries, ends)):
            self._append("totals", segment, its_own.tobytes())
        return counts

    def _file(self, kind: str, number: int) -> Path:
        return self._folder / f"{kind}-{number}"

    def _append(self, kind: str, number: int, content: bytes) -> None:
        with self._file(kind, number).open("ab") as file:
            file.write(content)

    def _take(self, kind: str, number: int) -> bytes:
        """Read a file for the last time, and free its disk space."""
        content = self._file(kind, number).read_bytes()
        self._file(kind, number).unlink()
        return content


def _places(values: NDArray[np.int64], ascending: NDArray[np.int64]) -> NDArray[np.int64]:
    """Searching in order keeps to the cache, which more than pays for the sort."""
    order = np.argsort(values)
    places = np.empty_like(values)
    places[order] = np.searchsorted(ascending, values[order])
    return places


def _floor(words_by_count: Counter[int]) -> int:
    """The lowest count that no more than MAX_DISTINCT_WORDS words reach."""
    words = 0
    for count in sorted(words_by_count, reverse=True):
        words += words_by_count[count]
        if words > MAX_DISTINCT_WORDS:
            return count + 1
    return 1
