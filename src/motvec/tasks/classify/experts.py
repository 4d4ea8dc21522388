"""The two models of a classifier: on word vectors, and on the terms of the examples.

Each is linear in a text's weighted counts, so it is stored as a logit for each term and class.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from motvec.errors import MotvecError
from motvec.tasks.classify.bags import Bag, count_known, terms_of, weighted
from motvec.tasks.classify.logistic import Features, Mask, fit_path
from motvec.text.spelling import fold_accents
from motvec.vectors.arrays import Floats, rescaled, slices
from motvec.vectors.contents import Contents
from motvec.vectors.pooling import SIF_A
from motvec.vectors.quantized import QuantizedMatrix, to_int8
from motvec.vectors.sentences import WordRows
from motvec.vectors.sparse import Indices, SparseMatrix

_MAX_WORDS = 150_000  # of the model, beside those of the examples
_MAX_TERMS = 200_000
_MAX_TERM_LOGITS = 1 << 22  # L-BFGS holds about thirty copies of them
_VECTORS_C, _TERMS_C = 2.0, 30.0


class Fitted(NamedTuple):
    weights: Floats  # (terms,)
    coefficients: Floats  # (features, classes)
    logits: Floats  # (examples, classes), less `mean`; those not trained on included
    mean: Floats  # (classes,), over the examples trained on


class VectorExpert:
    """A word is its row in `embed`, which tells the subject, and its own vector, for the tone."""

    def __init__(self, contents: Contents, texts: list[list[str]]) -> None:
        keys, used = fold_accents("\n".join(contents.words)).split("\n"), set(chain(*texts))
        row_of: dict[str, int] = {}
        for row, key in enumerate(keys):
            if (row < _MAX_WORDS or key in used) and key:
                row_of.setdefault(key, row)
        self._contents, self._words = contents, list(row_of)
        self._rows = np.fromiter(row_of.values(), np.intp)
        frequencies = contents.frequencies()[self._rows]
        self._weights = _as_stored(SIF_A / (SIF_A + frequencies))
        counts = count_known(texts, dict(zip(row_of, range(len(row_of)), strict=True)))
        bags = weighted(counts, self._weights)
        held, columns = np.unique(bags.columns, return_inverse=True)
        if not len(held):
            raise MotvecError("The model knows no word of these texts. Check the text column.")
        compact = SparseMatrix(bags.rows, columns, bags.values, (len(texts), len(held)))
        self._features = compact @ self._word_features(self._rows[held])

    def _word_features(self, rows: Indices) -> Floats:
        both = WordRows(self._contents).of_known(rows), np.array(self._contents.matrix[rows])
        return np.hstack(list(map(rescaled, both)))

    def fit(self, labels: Indices, train: Mask) -> Fitted:
        return _fit(self._weights, self._features, labels, train, _VECTORS_C)

    def bag(self, fitted: Fitted, scale: float) -> Bag:
        parts = (self._word_features(self._rows[part]) for part in slices(len(self._rows)))
        logits = np.concatenate([features @ fitted.coefficients for features in parts])
        return Bag(self._words, fitted.weights, QuantizedMatrix(*to_int8(scale * logits)))


class TermExpert:
    """Terms weigh by how unevenly the classes use them (Wang and Manning, 2012)."""

    def __init__(self, texts: list[list[str]], classes: int) -> None:
        frequencies = Counter(chain.from_iterable(map(terms_of, texts)))
        ranked = sorted(frequencies, key=lambda term: (-frequencies[term], term))
        self._terms = ranked[: min(_MAX_TERMS, _MAX_TERM_LOGITS // classes)]
        columns = dict(zip(self._terms, range(len(self._terms)), strict=True))
        self._counts, self._classes = count_known(map(terms_of, texts), columns), classes

    def fit(self, labels: Indices, train: Mask) -> Fitted:
        counts, size = self._counts[train], len(self._terms)
        cells = labels[train][counts.rows] * size + counts.columns
        uses = np.bincount(cells, minlength=self._classes * size).reshape(self._classes, size)
        seen = uses.any(axis=0)
        shares = np.log((uses + 1) / (uses.sum(axis=1, keepdims=True) + seen.sum() + 1))
        weights = _as_stored(np.ptp(shares, axis=0) * seen)
        return _fit(weights, weighted(self._counts, weights), labels, train, _TERMS_C)

    def bag(self, fitted: Fitted, scale: float) -> Bag:
        logits = QuantizedMatrix(*to_int8(scale * fitted.coefficients))
        return Bag(self._terms, fitted.weights, logits)


def _fit(weights: Floats, features: Features, labels: Indices, train: Mask, c: float) -> Fitted:
    """The intercept is left out, since the stack has its own."""
    [model] = fit_path(features[train], labels[train], [c])
    own = model.weights[:-1]
    coefficients = np.zeros((len(own), labels.max() + 1), np.float32)
    coefficients[:, model.classes] = np.hstack([-own, own]) / 2 if len(model.classes) == 2 else own
    logits = features @ coefficients
    mean = logits[train].mean(axis=0)
    return Fitted(weights, coefficients, logits - mean, mean)


def _as_stored(weights: Iterable[float]) -> Floats:
    return np.asarray(weights, np.float16).astype(np.float32)
