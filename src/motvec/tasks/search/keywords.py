"""BM25 over the passages of an index."""

import math
from functools import cached_property

import numpy as np

from motvec.tasks.search.postings import FULL_WEIGHT
from motvec.tasks.search.storage import Parts, span
from motvec.tasks.search.terms import keywords_of, stems
from motvec.text.function_words import FUNCTION_WORDS
from motvec.text.spelling import fold_accents
from motvec.vectors.arrays import Floats
from motvec.vectors.lookup import Lookup

# They are played down and not dropped, since été, or and son are nouns too.
_FUNCTION_WORDS = {fold_accents(word).rstrip("'") for word in FUNCTION_WORDS}
_FUNCTION_WORD_WEIGHT = 0.2
_NEGLIGIBLE = 0.01  # of the heaviest term's weight: such terms have the longest postings


class Keywords:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._passages = parts, len(parts["passage_ends"])
        words = bytes(parts["words"]).decode().split("\n")
        self._words, self._lookup = words, Lookup(words)
        self._by_word = dict(zip(words, parts["word_terms"].tolist(), strict=False))

    @cached_property
    def _by_stem(self) -> dict[str, int]:
        known = bytes(self._parts["stems"]).decode().split("\n")
        return dict(zip(known, range(len(self._parts["posting_ends"])), strict=False))

    def term(self, word: str) -> int | None:
        """That of a word with no accent, if some passage has the word or its stem."""
        return self._by_word[word] if word in self._by_word else self._by_stem.get(stems([word])[0])

    def one_slip_from(self, word: str) -> str | None:
        row = self._lookup.within_one_edit(word)
        return None if row is None else self._words[row]

    def scores(self, query: str) -> Floats:
        """For each passage, its share of the most that the query's words could score."""
        weights: dict[int | str, float] = {}
        for word in keywords_of(query):
            term = self.term(word)
            held = slice(0, 0) if term is None else span(self._parts["posting_ends"], term)
            frequency = held.stop - held.start
            weight = math.log(1 + (self._passages - frequency + 0.5) / (frequency + 0.5))
            weight *= _FUNCTION_WORD_WEIGHT if word in _FUNCTION_WORDS else 1
            key = word if term is None else term
            weights[key] = max(weight, weights.get(key, 0))
        scores, total = np.zeros(self._passages, np.float32), sum(weights.values())
        found = {term: weight for term, weight in weights.items() if isinstance(term, int)}
        least = _NEGLIGIBLE * max(found.values(), default=0)
        for term, weight in found.items():
            if weight >= least:
                held = span(self._parts["posting_ends"], term)
                scale = np.float32(weight / total / FULL_WEIGHT)
                gains = self._parts["posting_weights"][held] * scale
                np.add.at(scores, self._parts["posting_passages"][held], gains)
        return scores
