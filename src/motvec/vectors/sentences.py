"""Sentence vectors: the sum of a text's word vectors, with SIF weights."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motvec.text.tokenizer import WHITESPACE, Tokenizer
from motvec.vectors.contents import Contents, Floats, slices, unit
from motvec.vectors.lookup import Lookup

# A word of probability p weighs a / (a + p): smooth inverse frequency (Arora et al., 2017).
_SIF_A = 1e-3
_CASED_TOKENIZER = Tokenizer(lowercase=False)


class Tokens(NamedTuple):
    rows: list[int]  # of the words and phrases that are in the vocabulary
    unseen: list[str]
    words: int  # a phrase counts as several


class SentenceEncoder:
    def __init__(self, contents: Contents, lookup: Lookup) -> None:
        self._contents = contents
        self._lookup = lookup

    def embed(self, texts: Iterable[str]) -> Floats:
        matrix, ngrams = self._contents.matrix, self._contents.ngrams
        sums = []
        for text in texts:
            rows, unseen, _ = self.tokenize(text)
            total = np.zeros(matrix.shape[1], np.float32)
            for part in slices(len(rows)):
                total += self._weights[rows[part]] @ matrix[rows[part]]
            if ngrams:
                for part in slices(len(unseen)):  # their probability is about 0, so each weighs 1
                    total += ngrams.vectors(unseen[part])[0].sum(axis=0)
            sums.append(total)
        return unit(np.array(sums, np.float32).reshape(len(sums), matrix.shape[1]))

    def tokenize(self, text: str) -> Tokens:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        phrases = self._lookup.phrases
        rows, unseen, total = [], [], 0
        for words in map(self._split, text.split("\n") if phrases.can_join else [text]):
            total += len(words)
            for word in phrases.join(words) if phrases.can_join else words:
                if isinstance(word, int):
                    rows.append(word)
                elif (row := self._lookup.find(word)) is not None:
                    rows.append(row)
                else:
                    unseen.append(word)
        return Tokens(rows, unseen, total)

    def _split(self, text: str) -> list[str]:
        tokenizer = self._contents.tokenizer
        if tokenizer and tokenizer.rules == "french":
            return tokenizer(text)
        # Another tool's tokens: keep any whitespace-separated run that is in the vocabulary.
        words: list[str] = []
        for run in WHITESPACE(text):
            if self._lookup.find(run) is not None:
                words.append(run)
            else:
                words += map(self._without_apostrophe, _CASED_TOKENIZER(run))
        return words

    def _without_apostrophe(self, word: str) -> str:
        """Many tools drop the apostrophe of l' and d'."""
        return word[:-1] if word.endswith("'") and self._lookup.find(word) is None else word

    @cached_property
    def _weights(self) -> Floats:
        return (_SIF_A / (_SIF_A + self._contents.frequencies())).astype(np.float32)
