"""The embedding table of a data set's words, taken from one model's vectors."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from motvec.errors import UnknownWordError
from motvec.evaluation.flue.settings import RANDOM
from motvec.text.spelling import fold_case
from motvec.text.tokenizer import tokenize
from motvec.vectors.arrays import Floats
from motvec.vectors.loading import Model
from motvec.vectors.queries import Vectors

UNKNOWN = 0  # a row of zeros, which also pads


class Embeddings(NamedTuple):
    ids: dict[str, int]  # of the words that have a vector; the spellings of a word share one
    table: Floats | None  # (ids, dim); None for the baseline, whose runs each draw their own
    coverage: float  # the share of the tokens that are in the model's vocabulary
    composed: float  # the share that get a vector from their parts or n-grams


def is_random(model: Model) -> bool:
    """A model of that name is given as `./random`, or as a Path."""
    return isinstance(model, str) and model == RANDOM


def build_embeddings(words: Counter[str], vectors: Vectors | None, lowercase: bool) -> Embeddings:
    if vectors is None:  # case is folded, which gives the baseline more examples of each word
        folded: dict[str, int] = {}
        ids = {word: folded.setdefault(fold_case(word), len(folded) + 1) for word in words}
        return Embeddings(ids, None, 1.0, 0.0)
    has_ngrams = vectors.info()["ngrams"] is not None
    table, ids, in_vocabulary = [np.zeros(vectors.dim, np.float32)], {}, []
    distinct: dict[bytes, int] = {}
    for word in words:
        query = word.lower() if lowercase else word
        if form := _known_form(query, vectors):
            in_vocabulary.append(word)
        vector = vectors[form] if form else _compose(query, vectors, has_ngrams)
        if vector is not None:
            ids[word] = distinct.setdefault(vector.tobytes(), len(table))
            if ids[word] == len(table):
                table.append(vector)
    coverage = _token_share(words, in_vocabulary)
    composed = _token_share(words, ids) - coverage
    return Embeddings(ids, np.array(table, np.float32), coverage, composed)


def _known_form(word: str, vectors: Vectors) -> str | None:
    """Many tools drop the apostrophe of l' and d'."""
    return next((form for form in (word, word.removesuffix("'")) if form in vectors), None)


def _compose(word: str, vectors: Vectors, has_ngrams: bool) -> Floats | None:
    """The mean of a compound's parts if the model has them all, or else the word's n-grams."""
    forms = [_known_form(part, vectors) for part in _parts(word)]
    if forms and all(forms):
        mean: Floats = np.mean([vectors[form] for form in forms if form], axis=0)
        return mean
    try:
        return vectors[word] if has_ngrams and _is_word(word) else None
    except UnknownWordError:
        return None


def _parts(word: str) -> list[str]:
    """Split compounds such as Nations_Unies, franco-belge or aujourd'hui, as some tools do."""
    if word.isalnum():
        return []
    spaced = word.replace("_", " ").replace("-", " ").replace("'", "' ")
    return [part for run in spaced.split() for part in tokenize(run, keep_case=True)]


def _token_share(words: Counter[str], known: Iterable[str]) -> float:
    """Punctuation, which only NSD has, does not count."""
    counts = {word: count for word, count in words.items() if _is_word(word)}
    return sum(counts[word] for word in counts.keys() & known) / max(1, sum(counts.values()))


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))
