"""The phrase matcher of training and of `embed`: it finds phrases in a text of word ids."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Matches(NamedTuple):
    starts: NDArray[np.intp]
    stops: NDArray[np.intp]
    phrases: NDArray[np.intp]  # indices into the trie's phrases

    def select(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> "Matches":
        return Matches(*(column[chosen] for column in self))

    def leftmost_longest(self) -> "Matches":
        """Scanning from the left, take the longest match and skip those that overlap it.

        Of two matches with the same bounds, the one listed first wins.
        """
        count = len(self.starts)
        ordered = self.select(np.lexsort((-self.stops, self.starts)))
        # Pointer doubling: after k rounds, `jumps` leads 2**k matches ahead.
        jumps = np.append(ordered.starts.searchsorted(ordered.stops), count)
        taken = np.zeros(1, np.intp)
        while taken[-1] < count:
            taken, jumps = np.append(taken, jumps[taken]), jumps[jumps]
        return ordered.select(taken[taken < count])


class PhraseTrie:
    """Distinct sequences of ids in range(words), searched from all positions of a text at once."""

    def __init__(self, phrases: Iterable[Sequence[int]], words: int) -> None:
        # Node w is word w, and longer prefixes follow. An edge's key is `node * radix + word`.
        radix = self._radix = words | 1  # odd, so that the key's low bits make a hash
        children: dict[int, int] = {}
        ends, self._is_first = [], np.zeros(words, np.bool_)
        for node, *rest in phrases:
            self._is_first[node] = True
            for word in rest:
                node = children.setdefault(node * radix + word, words + len(children))
            ends.append(node)
        edges = sorted(children)
        self._edges = np.array([*edges, np.iinfo(np.int64).max])
        self._children = np.array([children[edge] for edge in edges], np.intp)
        self._phrases = np.full(words + len(edges), -1)  # that ends at each node
        self._phrases[ends] = np.arange(len(ends))
        # A Bloom filter of one hash, which spares most positions the binary search.
        self._filter = np.zeros(32 << len(edges).bit_length(), np.bool_)
        self._filter[self._edges & (len(self._filter) - 1)] = True

    def find_all(self, ids: NDArray[np.integer]) -> Matches:
        """Every occurrence of every phrase, shortest first, with one NumPy pass for each length."""
        starts = np.flatnonzero(self._is_first.take(ids))
        nodes, length, found = ids.take(starts).astype(np.intp), 1, []
        while True:
            ending = np.flatnonzero((phrases := self._phrases.take(nodes)) >= 0)
            found.append((starts[ending], starts[ending] + length, phrases[ending]))
            if not (count := starts.searchsorted(len(ids) - length)):
                return Matches(*map(np.concatenate, zip(*found, strict=True)))
            keys = nodes[:count] * self._radix + ids[length:].take(starts[:count])
            likely = np.flatnonzero(self._filter.take(keys & (len(self._filter) - 1)))
            edges = self._edges.searchsorted(keys := keys[likely])
            followed = self._edges[edges] == keys
            starts, nodes = starts[likely[followed]], self._children[edges[followed]]
            length += 1
