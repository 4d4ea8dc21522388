"""Turn blocks of text into word ids, cutting each distinct run of characters only once."""

from collections import Counter
from typing import Any

import numpy as np

from motvec.text import french
from motvec.text.tokenizer import Tokenizer
from motvec.training.compiling import compiled
from motvec.training.interning import (
    FIRST_WORD,
    LINE_BREAK,
    TOO_LONG_MARK,
    Ids,
    Interner,
    with_room,
)

MAX_TOKEN_BYTES = 1000  # in text that is already cut into words

_RUN_CACHE_BYTES = 32 << 20  # of spellings; about 3 million runs


class Numbering:
    """Call it with each block in turn; `words` then spells the ids that it gave."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._dropped: Counter[str] = Counter()
        self.words = Interner(MAX_TOKEN_BYTES)
        self._forget_runs()

    def __call__(self, block: str) -> Ids:
        if self._tokenizer.rules == "whitespace":
            return self.words.ids(block.encode(errors="replace"))
        if self._runs.stored_bytes > _RUN_CACHE_BYTES:
            self._forget_runs()
        known = self._runs.size
        runs = self._runs.ids(french.rejoin(block).encode(errors="replace"))
        self._learn(known)
        ids = np.empty((self._starts[runs + 1] - self._starts[runs]).sum(), np.int32)
        _expand(runs, self._starts, self._pieces, ids)
        return ids

    def _forget_runs(self) -> None:
        self._runs = Interner(max_bytes=1 << 62)
        # The words of run r are pieces[starts[r] : starts[r + 1]]. The reserved ids keep theirs.
        self._pieces = np.arange(FIRST_WORD, dtype=np.int32)
        self._starts = np.arange(FIRST_WORD + 1)

    def _learn(self, first: int) -> None:
        """Cut the runs from id `first` on into words."""
        runs = self._runs.spellings(first).decode().split("\n")[:-1]
        ids = self.words.ids(b"".join(map(self._cut, runs)))
        breaks = ids == LINE_BREAK
        used = int(self._starts[first])
        self._starts = with_room(self._starts, self._runs.size + 1)
        self._starts[first + 1 : self._runs.size + 1] = used + np.cumsum(~breaks)[breaks]
        self._pieces = with_room(self._pieces, used + len(ids))
        self._pieces[used : self._starts[self._runs.size]] = ids[~breaks]

    def _cut(self, run: str) -> bytes:
        """A line of the run's words, after a mark for each that was dropped."""
        words = french.words(run, lowercase=self._tokenizer.lowercase, dropped=self._dropped)
        marks = (TOO_LONG_MARK + b" ") * sum(self._dropped.values())
        self._dropped.clear()
        return marks + f"{' '.join(words)}\n".encode()


@compiled
def _expand(runs: Any, starts: Any, pieces: Any, ids: Any) -> None:
    found = 0
    for run in runs:
        for piece in range(starts[run], starts[run + 1]):
            ids[found] = pieces[piece]
            found += 1
