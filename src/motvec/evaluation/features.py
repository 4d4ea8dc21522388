"""A classifier's inputs: word counts weighted by TF-IDF, or standardised vectors."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motvec.tasks.classify.bags import weighted
from motvec.vectors.arrays import Floats
from motvec.vectors.sparse import SparseMatrix


@dataclass(frozen=True, eq=False)
class Tfidf:
    """Sublinear term frequency times smoothed inverse document frequency, in rows of length 1."""

    idf: Floats  # (words,); 0 for a word that no training text has

    @classmethod
    def fit(cls, counts: SparseMatrix) -> Self:
        texts, words = counts.shape
        frequencies = np.bincount(counts.columns, minlength=words)
        idf = 1 + np.log((1 + texts) / (1 + frequencies))
        return cls(np.where(frequencies, idf, 0).astype(np.float32))

    def transform(self, counts: SparseMatrix) -> SparseMatrix:
        return weighted(replace(counts, values=1 + np.log(counts.values)), self.idf)


@dataclass(frozen=True, eq=False)
class StandardScaler:
    """Gives each column a mean of 0 and, unless it is constant, a variance of 1."""

    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, vectors: Floats) -> Self:
        mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        deviation = (vectors - mean).std(axis=0)
        return cls(mean, np.where(deviation, deviation, 1))

    def transform(self, vectors: Floats) -> Floats:
        return (vectors - self.mean) / self.scale
