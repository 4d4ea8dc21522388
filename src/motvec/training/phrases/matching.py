"""Replace sequences of word ids by single ids, with a trie."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec import progress
from motvec.training.ids.encoding import Encoded
from motvec.training.ids.interning import Ids
from motvec.training.jit.compiling import compiled, inlined

Phrase = tuple[int, ...]  # the ids of its words

_BATCH_SPANS = 256


class Match(NamedTuple):
    id: int  # that replaces the phrase
    priority: float  # above 0


class _Trie(NamedTuple):
    """Node w is the word of id w; the nodes of longer beginnings follow those."""

    starts: NDArray[np.int32]  # node n's edges are edges[starts[n] : starts[n + 1]]
    edges: NDArray[np.int32]  # (edges, 2): a next word, in rising order, and the node it leads to
    ids: Ids  # by node
    priorities: NDArray[np.float32]  # by node; 0 where no phrase ends


class Matcher:
    """From the left, takes the longest phrase in which none of a higher priority starts."""

    def __init__(self, phrases: Mapping[Phrase, Match], words: int) -> None:
        nodes: dict[tuple[int, int], int] = {}
        ends = []
        for node, *rest in phrases:
            for word in rest:
                node = nodes.setdefault((node, word), words + len(nodes))
            ends.append(node)
        size = words + len(nodes)
        parents, labels = np.array(list(nodes), np.int32).reshape(-1, 2).T
        order = np.lexsort((labels, parents))
        self._trie = _Trie(
            starts=parents[order].searchsorted(np.arange(size + 1)).astype(np.int32),
            edges=np.column_stack([labels[order], words + order]).astype(np.int32),
            ids=np.zeros(size, np.int32),
            priorities=np.zeros(size, np.float32),
        )
        self._trie.ids[ends] = [match.id for match in phrases.values()]
        self._trie.priorities[ends] = [match.priority for match in phrases.values()]

    def __call__(self, ids: Ids) -> Ids:
        joined = np.empty_like(ids)
        return joined[: _join(ids, self._trie, np.empty(len(ids), np.float32), joined)]


def batches(encoded: Encoded, title: str) -> Iterator[Ids]:
    """The whole text in order, in pieces that end with a line."""
    with progress.task(title, int(np.diff(encoded.spans).sum()), "words") as advance:
        for first in range(0, len(encoded.spans), _BATCH_SPANS):
            spans = encoded.spans[first : first + _BATCH_SPANS]
            yield encoded.read(spans)
            advance(int(np.diff(spans).sum()))


@compiled
def _join(ids: Any, trie: Any, highest: Any, joined: Any) -> int:
    for start in range(len(ids)):
        highest[start] = _highest_priority(ids, start, trie)
    start = found = 0
    while start < len(ids):
        word, after = ids[start], start + 1
        if highest[start] > 0:
            node, at, rival = word, start, highest[start]
            while node >= 0:
                rival = max(rival, highest[at])
                at += 1
                if trie.priorities[node] >= rival:
                    word, after = trie.ids[node], at
                node = _follow(trie, node, ids, at)
        joined[found] = word
        found, start = found + 1, after
    return found


@inlined
def _highest_priority(ids: Any, at: int, trie: Any) -> Any:
    """Among the phrases that start here."""
    node, highest = ids[at], np.float32(0)
    while node >= 0:
        highest = max(highest, trie.priorities[node])
        at += 1
        node = _follow(trie, node, ids, at)
    return highest


@inlined
def _follow(trie: Any, node: int, ids: Any, at: int) -> Any:
    """The node to which the word at this place leads, or -1."""
    low, high = trie.starts[node], trie.starts[node + 1]
    while low < high and at < len(ids):
        middle = (low + high) >> 1
        if trie.edges[middle, 0] == ids[at]:
            return trie.edges[middle, 1]
        if trie.edges[middle, 0] < ids[at]:
            low = middle + 1
        else:
            high = middle
    return -1
