"""Sentence vectors: the sum of a text's word vectors, with SIF weights."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from motvec.vectors.contents import Contents, Floats, unit
from motvec.vectors.encoding import TextEncoder, Tokens
from motvec.vectors.lookup import Lookup
from motvec.vectors.sparse import SparseMatrix

# A word of probability p weighs a / (a + p): smooth inverse frequency (Arora et al., 2017).
_SIF_A = 1e-3
_BATCH_CHARACTERS = 1 << 18


class SentenceEncoder:
    def __init__(self, contents: Contents, lookup: Lookup) -> None:
        self._contents, self._encoder = contents, TextEncoder(contents.tokenizer, lookup)

    def embed(self, texts: Iterable[str]) -> Floats:
        return np.concatenate([unit(self._sums(*batch)) for batch in self.batches(texts)])

    def batches(self, texts: Iterable[str]) -> Iterator[tuple[int, Tokens]]:
        """The number of texts in each, and their tokens."""
        batch, size = [], 0
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"a text must be a str, not {type(text).__name__}")
            batch.append(text)
            if (size := size + len(text) + 1) >= _BATCH_CHARACTERS:
                yield len(batch), self._encoder.encode(batch)
                batch, size = [], 0
        yield len(batch), self._encoder.encode(batch)

    def _sums(self, count: int, tokens: Tokens) -> Floats:
        matrix, ngrams, known = self._contents.matrix, self._contents.ngrams, tokens.rows >= 0
        rows, shape = tokens.rows[known], (count, len(matrix))
        sums = SparseMatrix(tokens.texts[known], rows, self._weights[rows], shape) @ matrix
        if ngrams:  # an unseen word's probability is about 0, so it weighs 1
            distinct, places = np.unique(-2 - tokens.rows[~known], return_inverse=True)
            table, _ = ngrams.vectors([tokens.unseen[number] for number in distinct])
            ones = np.ones(len(places), np.float32)
            sums += SparseMatrix(tokens.texts[~known], places, ones, (count, len(table))) @ table
        return sums

    @cached_property
    def _weights(self) -> Floats:
        return (_SIF_A / (_SIF_A + self._contents.frequencies())).astype(np.float32)
