"""Sentence vectors: the sum of a text's word vectors, in which frequent words count for less."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from motvec.text.tokenizer import WHITESPACE, Tokenizer
from motvec.vectors.contents import Contents, Floats, slices, unit
from motvec.vectors.lookup import Lookup

# A word of probability p weighs a / (a + p): smooth inverse frequency (Arora et al., 2017).
_SMOOTHING = 1e-3
_KEEPING_CASE = Tokenizer(lowercase=False)


class Sentences:
    def __init__(self, contents: Contents, lookup: Lookup) -> None:
        self._contents = contents
        self._lookup = lookup

    def embed(self, texts: Iterable[str]) -> Floats:
        matrix = self._contents.matrix
        sums = []
        for text in texts:
            rows = [row for row in self.rows(text) if row is not None]
            total = np.zeros(matrix.shape[1], np.float32)
            for part in slices(len(rows)):
                total += self._weights[rows[part]] @ matrix[rows[part]]
            sums.append(total)
        return unit(np.array(sums, np.float32).reshape(len(sums), matrix.shape[1]))

    def rows(self, text: str) -> list[int | None]:
        """The row of each word of a text, or None for an unknown one."""
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        tokenizer = self._contents.tokenizer
        if tokenizer and tokenizer.rules == "french":
            return [self._lookup.find(word) for word in tokenizer(text)]
        # The words were cut by someone else's rules: trust any that the model knows.
        rows: list[int | None] = []
        for run in WHITESPACE(text):
            if (row := self._lookup.find(run)) is not None:
                rows.append(row)
            else:
                rows += map(self._find_elided, _KEEPING_CASE(run))
        return rows

    def _find_elided(self, word: str) -> int | None:
        row = self._lookup.find(word)
        return self._lookup.find(word[:-1]) if row is None and word.endswith("'") else row

    @cached_property
    def _weights(self) -> Floats:
        counts = self._contents.counts
        # Vector files list words by falling frequency, so Zipf's law stands in for counts.
        mass = 1 / np.arange(1, len(self._contents.words) + 1) if counts is None else counts
        weights: Floats = (_SMOOTHING / (_SMOOTHING + mass / mass.sum())).astype(np.float32)
        return weights
