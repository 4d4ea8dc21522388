"""Sentence vectors: the sum of a row for each word of a text, scaled to length 1."""

from collections.abc import Iterable, Iterator, Sized
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.arrays import Floats, rescaled, slices
from motvec.vectors.batches import batched, text_length
from motvec.vectors.contents import Contents
from motvec.vectors.encoding import Encoder, Tokens
from motvec.vectors.pooling import SIF_A
from motvec.vectors.sparse import SparseMatrix

_CACHED_NUMBERS = 1 << 26  # 268 MB, or about twice the words of `fr`
_BLOCK_WORDS = 512

Batch = tuple[int, Tokens]  # the number of texts, and their tokens


class SentenceEncoder:
    def __init__(self, contents: Contents, encoder: Encoder) -> None:
        self._contents, self._encoder, self._lock = contents, encoder, Lock()
        self._cache: _RowCache | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return SentenceEncoder, (self._contents, self._encoder)

    def embed(self, texts: Iterable[str]) -> Floats:
        dim, done = self._contents.matrix.shape[1], 0
        vectors = np.zeros((len(texts) if isinstance(texts, Sized) else 0, dim), np.float32)
        for count, tokens in self.batches(texts):
            if done + count > len(vectors):
                vectors.resize((done + count, dim), refcheck=False)
            self._pool(tokens, vectors[done : (done := done + count)])
        return vectors

    def _pool(self, tokens: Tokens, out: Floats) -> None:
        with self._lock:
            if self._cache is None or self._cache.is_full:
                self._cache = _RowCache(self._contents)
            table, places = self._cache.look_up(tokens)
        ones = np.ones(len(places), np.float32)
        rescaled(
            SparseMatrix(tokens.texts, places, ones, (len(out), len(table))).multiply(table, out)
        )

    def bags(self, texts: list[str]) -> SparseMatrix:
        """A row for each text, with an entry of 1 for each of its words in the vocabulary."""
        rows, columns, done = [], [], 0
        for count, tokens in self.batches(texts):
            rows.append(done + tokens.texts[tokens.rows >= 0])
            columns.append(tokens.rows[tokens.rows >= 0])
            done += count
        ones = np.ones(sum(map(len, rows)), np.float32)
        shape = done, len(self._contents.words)
        return SparseMatrix(np.concatenate(rows), np.concatenate(columns), ones, shape)

    def batches(self, texts: Iterable[str]) -> Iterator[Batch]:
        for batch in batched(texts, text_length):
            yield len(batch), self._encoder.encode(batch)


class _RowCache:
    """The rows of the words met so far, side by side, so that each is computed once."""

    def __init__(self, contents: Contents) -> None:
        size, dim = contents.matrix.shape
        self._table, self._used = np.empty((0, dim), np.float32), 0
        self._rows, self._limit = WordRows(contents), _CACHED_NUMBERS // dim
        self._known, self._unseen = np.full(size, -1, np.int32), dict[str, int]()

    @property
    def is_full(self) -> bool:
        return self._used > self._limit

    def look_up(self, tokens: Tokens) -> tuple[Floats, NDArray[np.int32]]:
        """A table whose rows will not change, and each token's row in it."""
        is_known = tokens.rows >= 0
        rows = tokens.rows[is_known]
        unseen = [tokens.unseen[-2 - row] for row in tokens.rows[~is_known].tolist()]
        new_rows = np.unique(rows[self._known[rows] < 0])
        new_words = [word for word in dict.fromkeys(unseen) if word not in self._unseen]
        self._reserve(len(new_rows) + len(new_words))
        for part in slices(len(new_rows), _BLOCK_WORDS):
            self._known[new_rows[part]] = self._append(self._rows.of_known(new_rows[part]))
        for part in slices(len(new_words), _BLOCK_WORDS):
            added = self._append(self._rows.of_unseen(new_words[part]))
            self._unseen.update(zip(new_words[part], added, strict=True))
        places = np.empty_like(tokens.rows)
        places[is_known], places[~is_known] = self._known[rows], [self._unseen[w] for w in unseen]
        return self._table, places

    def _reserve(self, more: int) -> None:
        if self._used + more > len(self._table):  # memory is taken only as rows are filled
            size = min(16 * (self._used + more), 2 * more + self._limit * 5 // 4)
            larger = np.empty((size, self._table.shape[1]), np.float32)
            larger[: self._used] = self._table[: self._used]
            self._table = larger

    def _append(self, rows: Floats) -> range:
        added = range(self._used, self._used + len(rows))
        self._table[added.start : added.stop], self._used = rows, added.stop
        return added


class WordRows:
    """What each word adds to a text: by the model's pooling, or else its vector times SIF."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    def of_known(self, rows: NDArray[np.integer]) -> Floats:
        contents, vectors = self._contents, self._contents.matrix[rows]
        if contents.subword_tokenizer:
            return vectors
        if not contents.pooling:
            return vectors * self._sif[rows, None]
        return contents.pooling.rows(vectors, [contents.words[row] for row in rows.tolist()], rows)

    def of_unseen(self, words: list[str]) -> Floats:
        contents = self._contents
        shape = len(words), contents.matrix.shape[1]
        vectors = contents.ngrams.vectors(words)[0] if contents.ngrams else np.zeros(shape, "f4")
        if not contents.pooling:
            return vectors
        return contents.pooling.rows(vectors, words, np.full(len(words), -1))

    @cached_property
    def _sif(self) -> Floats:
        return (SIF_A / (SIF_A + self._contents.frequencies())).astype(np.float32)
