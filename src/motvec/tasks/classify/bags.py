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


def count_words(texts: Iterable[Iterable[str]], vocabulary: dict[str, int]) -> SparseMatrix:
    """(texts, words). `vocabulary` gives each word's column, and new words are added to it."""
    lengths, columns, counts = [], array("i"), array("f")
    for words in texts:
        counted = Counter(words)
        lengths.append(len(counted))
        columns.extend([vocabulary.setdefault(word, len(vocabulary)) for word in counted])
        counts.extend(counted.values())
    rows = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
    shape = (len(lengths), len(vocabulary))
    return SparseMatrix(rows, np.asarray(columns), np.asarray(counts), shape)


def count_known(texts: Iterable[Iterable[str]], columns: dict[str, int]) -> SparseMatrix:
    """(texts, terms): 1 plus the logarithm of each count. Other terms are passed over."""
    # Sorted, since a set's order changes from run to run, and a sum's rounding with it.
    known = (
        sorted(filter(columns.__contains__, terms), key=columns.__getitem__) for terms in texts
    )
    counts = count_words(known, columns)
    return replace(counts, values=1 + np.log(counts.values))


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
