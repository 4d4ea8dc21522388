"""Choose the sentences that are most worth a teacher's time."""

import heapq
import re
from collections.abc import Iterable, Iterator

import numpy as np
from xxhash import xxh3_64_intdigest

from motvec.vectors.arrays import Floats, slices_with_progress
from motvec.vectors.sparse import SparseMatrix

_SENTENCE_END = re.compile(r"\n|(?<=[.!?…;])\s+")
_MIN_WORDS, _MAX_WORDS = 3, 20
_MAX_CHARACTERS = 400
_CANDIDATES = 600_000
_ROUND = 500  # sentences that are chosen between two counts
_PRIOR_SENTENCES = 3  # what is known of a word beforehand is worth this many
_OVERHEAD_CHARACTERS = 20  # the cost of a sentence beyond its length


def candidates(blocks: Iterable[bytes]) -> list[str]:
    """Distinct sentences from all over the text, in an order that depends on them alone."""
    heap: list[tuple[int, str]] = []
    held: set[int] = set()
    for sentence in _sentences(blocks):
        key = xxh3_64_intdigest(sentence.encode())
        if key not in held and (len(heap) < _CANDIDATES or key > heap[0][0]):
            held.add(key)
            heapq.heappush(heap, (key, sentence))
            if len(heap) > _CANDIDATES:
                held.remove(heapq.heappop(heap)[0])
    return [sentence for _, sentence in sorted(heap)]


def most_informative(
    sentences: list[str], bags: SparseMatrix, importance: Floats, count: int
) -> list[int]:
    """Greedily, those whose words matter and have been seen least, for their length."""
    costs = np.array([len(sentence) + _OVERHEAD_CHARACTERS for sentence in sentences], np.float32)
    seen, chosen = np.full(len(importance), _PRIOR_SENTENCES, np.float32), list[int]()
    count = min(count, int(np.count_nonzero(np.bincount(bags.rows))))
    for part in slices_with_progress("Choosing sentences", count, _ROUND):
        gains = np.bincount(bags.rows, (importance / seen**2)[bags.columns], len(costs)) / costs
        gains[chosen] = -1
        size = part.stop - part.start
        best = np.flatnonzero(gains >= np.partition(gains, -size)[-size])
        best = best[np.argsort(-gains[best], kind="stable")[:size]]
        is_best = np.zeros(len(costs), np.bool_)
        is_best[best] = True
        seen += np.bincount(bags.columns[is_best[bags.rows]], minlength=len(seen))
        chosen += best.tolist()
    return chosen


def _sentences(blocks: Iterable[bytes]) -> Iterator[str]:
    """A long one is cut in equal parts: the fewer its words, the more it tells of each."""
    for block in blocks:
        for sentence in _SENTENCE_END.split(block.decode()):
            if len(words := sentence.split()) >= _MIN_WORDS:
                size = -(-len(words) // -(-len(words) // _MAX_WORDS))
                for start in range(0, len(words), size):
                    yield " ".join(words[start : start + size])[:_MAX_CHARACTERS]
