"""`Index`: rank passages by keywords and vectors together. docs/method/tasks.md explains how."""

import re
from collections import Counter
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.errors import FileError, MotvecError, require_whole
from motvec.files.folders import read_manifest
from motvec.files.paths import AnyPath, user_path
from motvec.tasks.defaults import MAX_QUERY_CHARACTERS
from motvec.tasks.search.keywords import Keywords
from motvec.tasks.search.storage import MODEL, Parts, passage_columns, read_parts, span
from motvec.text.spelling import fold_accents, normalize
from motvec.vectors.arrays import Floats, top_k, unit
from motvec.vectors.defaults import TOP
from motvec.vectors.loading import load
from motvec.vectors.quantized import QuantizedMatrix
from motvec.vectors.queries import Vectors, corrector_of

# A hit's score is a weighted mean of its BM25, its cosine, and the cosine of its best sentence.
_KEYWORD_SHARE, _PASSAGE_SHARE, _SENTENCE_SHARE = 0.58, 0.09, 0.33
_CANDIDATES = 100  # passages whose sentences are looked at
_LONG_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{4,}(?![^\W_])")


class Hit(NamedTuple):
    id: str
    score: float
    text: str  # the passage


class Index:
    """Documents to search. `build_index` makes one, and `load_index` opens one."""

    def __init__(self, vectors: Vectors, parts: Parts, summary: dict[str, Any]) -> None:
        self._vectors, self._parts, self._summary = vectors, parts, summary
        self._columns = passage_columns(vectors.dim)
        self._passages = parts["passage_vectors"].reshape(
            len(parts["text_ends"]), len(self._columns)
        )

    @property
    def vectors(self) -> Vectors:
        """The model that made it."""
        return self._vectors

    def __len__(self) -> int:
        return len(self._parts["id_ends"])

    def __repr__(self) -> str:
        return f"<Index: {len(self):,} documents, {len(self._passages):,} passages>"

    def info(self) -> dict[str, Any]:
        """Its sources, size and model, and what the last run changed or left out."""
        return deepcopy(self._summary)

    def search(self, query: str, top: int = TOP, *, per_document: int | None = None) -> list[Hit]:
        """The best passages, one for each document, unless the index has only one document."""
        require_whole("top", top, 1)
        if per_document is None:
            per_document = 1 if len(self) > 1 else top
        require_whole("per_document", per_document, 1)
        _check_query(query)
        query = _LONG_WORD.sub(self._mended, normalize(query, lowercase=False))
        vector, by_keywords = self._vectors.embed(query), self._keywords.scores(query)
        if not (vector.any() or by_keywords.any()):
            return []
        short = unit(vector[self._columns])
        rough = self._passages @ (short * np.float32((1 - _KEYWORD_SHARE) / _KEYWORD_SHARE))
        rough += by_keywords
        passages, documents = self._candidates(rough, top, per_document)
        scores = _KEYWORD_SHARE * by_keywords[passages]
        scores += _PASSAGE_SHARE * (self._passages[passages] @ short)
        scores += _SENTENCE_SHARE * self._best_sentences(passages, vector)
        hits, seen = list[Hit](), Counter[int]()
        for at in np.argsort(-scores, kind="stable").tolist():
            seen[document := int(documents[at])] += 1
            if seen[document] <= per_document:
                text = self._text("texts", "text_ends", passages[at]).strip()
                hits.append(Hit(self._text("ids", "id_ends", document), float(scores[at]), text))
                if len(hits) == top:
                    break
        return hits

    def _mended(self, match: re.Match[str]) -> str:
        """A word that neither the documents nor the model know is taken for a slip."""
        word, key, corrector = match[0], fold_accents(match[0]), corrector_of(self._vectors)
        if self._keywords.term(key) is not None or corrector.in_text(word) is not None:
            return word
        if near := self._keywords.one_slip_from(key):
            return near
        return word if (row := corrector.in_query(word)) is None else self._vectors.words[row]

    def _candidates(
        self, rough: Floats, top: int, per_document: int
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Passages and their documents: more of them, while a few long documents hold them all."""
        count = max(_CANDIDATES, 2 * top)
        while True:
            passages = top_k(rough, min(count, len(rough)))
            documents = self._parts["document_ends"].searchsorted(passages, side="right")
            usable = np.unique(documents, return_counts=True)[1].clip(max=per_document).sum()
            if usable >= min(top, per_document * len(self)) or count >= len(rough):
                return passages, documents
            count *= 8

    def _best_sentences(self, passages: NDArray[np.intp], vector: Floats) -> Floats:
        ends = self._parts["passage_ends"]
        starts, stops = np.where(passages, ends[passages - 1], 0), ends[passages]
        values, scales = (
            np.concatenate(
                [self._parts[name][own] for own in map(slice, starts * width, stops * width)]
            )
            for name, width in (("sentence_vectors", len(vector)), ("sentence_scales", 1))
        )
        cosines = QuantizedMatrix(values.reshape(len(scales), -1), scales) @ vector
        sizes = stops - starts
        return np.maximum.reduceat(cosines, sizes.cumsum() - sizes)

    def _text(self, part: str, ends: str, item: int) -> str:
        return bytes(self._parts[part][span(self._parts[ends], item)]).decode(errors="replace")

    @cached_property
    def _keywords(self) -> Keywords:
        return Keywords(self._parts)


def load_index(path: AnyPath) -> Index:
    """Open a folder that `motvec index` or `build_index` made."""
    manifest = read_manifest(folder := user_path(path), "index")
    try:
        data = folder / manifest["data"]
        return Index(load(data / MODEL), read_parts(data, manifest["sizes"]), manifest["summary"])
    except (FileError, OSError, ValueError, LookupError, TypeError) as error:
        cause = f"this index is damaged ({error}). Run `motvec index` again."
        raise FileError(folder, cause) from error


def keyword_scores(index: Index, query: str) -> Floats:
    """Each document's best BM25 alone, for `evaluate`."""
    starts = np.concatenate([[0], index._parts["document_ends"][:-1]])
    return np.maximum.reduceat(index._keywords.scores(query), starts)


def _check_query(query: str) -> None:
    if not isinstance(query, str):
        raise TypeError(f"a query must be a str, not {type(query).__name__}")
    if not query.strip():
        raise MotvecError("The query is empty.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise MotvecError(f"A query has at most {MAX_QUERY_CHARACTERS:,} characters.")
