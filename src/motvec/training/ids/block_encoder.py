"""Turn blocks of text into word ids, cutting each distinct run of characters only once."""

from typing import Any

import numpy as np

from motvec.text.tokenizer import Tokenizer
from motvec.training.ids import tokenizing
from motvec.training.ids.interning import FIRST_WORD, LINE_BREAK, Glance, Ids, Interner, with_room
from motvec.training.jit.compiling import compiled

MAX_TOKEN_BYTES = 1000  # in text that is already cut into words

# A table is full at either size. With one more block's words, it still fits in 2**23 slots.
TABLE_ENTRIES = 3_500_000
TABLE_BYTES = 64 << 20  # of spellings


class Numbering:
    """Any thread may `glance` at blocks of UTF-8. One `settle`s them, in the text's order.

    `words` then spells the ids that it gave.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.start_afresh()

    def glance(self, block: bytes) -> Glance:
        if self._tokenizer.rules == "whitespace":
            return self.words.glance(block)
        return self._runs.glance(tokenizing.rejoin(block))

    def settle(self, glance: Glance) -> Ids:
        if self._tokenizer.rules == "whitespace":
            return self.words.settle(glance)
        if is_full(self._runs):
            self._forget_runs()
        known = self._runs.size
        runs = self._runs.settle(glance)
        self._learn(known)
        ids = np.empty(_expanded_size(runs, self._starts), np.int32)
        _expand(runs, self._starts, self._pieces, ids)
        return ids

    def start_afresh(self) -> None:
        """Forget every word, and give ids from FIRST_WORD again."""
        self.words = Interner(MAX_TOKEN_BYTES)
        self._forget_runs()

    def _forget_runs(self) -> None:
        self._runs = Interner(max_bytes=1 << 62)
        # The words of run r are pieces[starts[r] : starts[r + 1]]. The reserved ids keep theirs.
        self._pieces = np.arange(FIRST_WORD, dtype=np.int32)
        self._starts = np.arange(FIRST_WORD + 1)

    def _learn(self, first: int) -> None:
        """Cut the runs from id `first` on into words."""
        runs = self._runs.spellings(first).decode().split("\n")[:-1]
        ids = self.words.ids(tokenizing.cut(runs, self._tokenizer.lowercase))
        breaks = ids == LINE_BREAK
        used = int(self._starts[first])
        self._starts = with_room(self._starts, self._runs.size + 1)
        self._starts[first + 1 : self._runs.size + 1] = used + np.cumsum(~breaks)[breaks]
        self._pieces = with_room(self._pieces, used + len(ids))
        self._pieces[used : self._starts[self._runs.size]] = ids[~breaks]


def is_full(table: Interner) -> bool:
    return table.size - FIRST_WORD >= TABLE_ENTRIES or table.stored_bytes >= TABLE_BYTES


@compiled
def _expanded_size(runs: Any, starts: Any) -> int:
    size = 0
    for run in runs:
        size += starts[run + 1] - starts[run]
    return size


@compiled
def _expand(runs: Any, starts: Any, pieces: Any, ids: Any) -> None:
    found = 0
    for run in runs:
        for piece in range(starts[run], starts[run + 1]):
            ids[found] = pieces[piece]
            found += 1
