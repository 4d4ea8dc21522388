"""A linear model over a bag of terms. A classifier adds the scores of two."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from motvec.text.spelling import fold_accents
from motvec.text.tokenizer import tokenize
from motvec.vectors.arrays import Floats
from motvec.vectors.quantized import QuantizedMatrix
from motvec.vectors.sparse import SparseMatrix

# Stored classifiers hold these terms, so a change here needs a new format version.
_PREFIX_LETTERS = 5
_MARKS = re.compile(r"[!?]")


def words_of(text: str) -> list[str]:
    return fold_accents(" ".join(tokenize(text) + _MARKS.findall(text))).split()


def terms_of(words: list[str]) -> set[str]:
    """The words, their pairs, and their first letters, which stand for a stem."""
    prefixes = (f"{word[:_PREFIX_LETTERS]}*" for word in words if len(word) >= _PREFIX_LETTERS)
    return {*words, *map(" ".join, pairwise(words)), *prefixes}


def count_known(texts: Iterable[Iterable[str]], columns: dict[str, int]) -> SparseMatrix:
    """(texts, terms): 1 plus the logarithm of each count. Other terms are passed over."""
    lengths, found, counts = [], array("i"), array("f")
    for terms in texts:
        counted = sorted(Counter(columns[term] for term in terms if term in columns).items())
        lengths.append(len(counted))
        found.extend(column for column, _ in counted)
        counts.extend(count for _, count in counted)
    rows, shape = np.arange(len(lengths)).repeat(lengths), (len(lengths), len(columns))
    return SparseMatrix(rows, np.asarray(found), 1 + np.log(counts), shape)


def weighted(counts: SparseMatrix, weights: Floats) -> SparseMatrix:
    """Times each term's weight, in rows of length 1."""
    values = counts.values * weights[counts.columns]
    norms = np.sqrt(np.bincount(counts.rows, values**2), dtype=np.float32)
    return replace(counts, values=values / np.where(norms, norms, 1)[counts.rows])


@dataclass(frozen=True, eq=False)
class Bag:
    terms: list[str]
    weights: Floats  # (terms,)
    logits: QuantizedMatrix  # (terms, classes)

    def scores(self, texts: Iterable[Iterable[str]]) -> Floats:
        return weighted(count_known(texts, self._columns), self.weights) @ self.logits

    @cached_property
    def _columns(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))
