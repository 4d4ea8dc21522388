"""From the words of a data set, which are the same for every model, to one model's vectors."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from motvec.errors import UnknownWordError
from motvec.evaluation.flue.data.examples import Dataset
from motvec.evaluation.flue.settings import RANDOM
from motvec.text.spelling import fold_case
from motvec.text.tokenizer import tokenize
from motvec.vectors.contents import Floats
from motvec.vectors.loading import Model, load_rows
from motvec.vectors.queries import Vectors

UNKNOWN = 0  # a row of zeros, which also pads


@dataclass(frozen=True, eq=False)
class Lexicon:
    rows: dict[str, int]  # of the words that have a vector; the spellings of a word share one
    table: Floats | None  # (rows, dim); each run of the baseline draws its own
    coverage: float  # the share of the running words that are in the model's vocabulary
    composed: float  # and of those that get a vector from their parts or n-grams


def is_random(model: Model) -> bool:
    """A model of that name is given as `./random`, or as a Path."""
    return isinstance(model, str) and model == RANDOM


def vectors_for(model: Model, datasets: Iterable[Dataset]) -> Vectors | None:
    """As much of a model as these data sets need; None for the baseline."""
    if isinstance(model, Vectors):
        return model
    if is_random(model):
        return None
    return load_rows(model, _wanted({word for dataset in datasets for word in dataset.words}))


def _wanted(words: set[str]) -> set[str]:
    """All that `lexicon_of` may ask a model for."""
    return {
        form
        for word in {form for word in words for form in (word, word.lower())}
        for piece in (word, *_parts(word))
        for form in (piece, piece.removesuffix("'"))
    }


def random_lexicon(words: Counter[str]) -> Lexicon:
    """Case is folded, which gives the baseline more examples of each word."""
    numbers: dict[str, int] = {}
    rows = {word: numbers.setdefault(fold_case(word), len(numbers) + 1) for word in words}
    return Lexicon(rows, None, 1.0, 0.0)


def lexicon_of(words: Counter[str], vectors: Vectors) -> Lexicon:
    has_ngrams = vectors.info()["ngrams"] is not None
    held = {word: form for word in words if (form := _form(word, vectors))}
    table, rows = [np.zeros(vectors.dim, np.float32)], {}
    numbers: dict[bytes, int] = {}
    for word in words:
        vector = vectors[held[word]] if word in held else _composed(word, vectors, has_ngrams)
        if vector is not None:
            rows[word] = numbers.setdefault(vector.tobytes(), len(table))
            if rows[word] == len(table):
                table.append(vector)
    coverage = _share(words, held)
    return Lexicon(rows, np.array(table, np.float32), coverage, _share(words, rows) - coverage)


def _form(word: str, vectors: Vectors) -> str | None:
    """Many tools drop the apostrophe of l' and d'."""
    return next((form for form in (word, word.removesuffix("'")) if form in vectors), None)


def _composed(word: str, vectors: Vectors, has_ngrams: bool) -> Floats | None:
    """The mean of a compound's parts if the model has them all, or else the word's n-grams."""
    forms = [_form(part, vectors) for part in _parts(word)]
    if forms and all(forms):
        mean: Floats = np.mean([vectors[form] for form in forms if form], axis=0)
        return mean
    try:
        return vectors[word] if has_ngrams and _is_word(word) else None
    except UnknownWordError:
        return None


def _parts(word: str) -> list[str]:
    """Of Nations_Unies, franco-belge or aujourd'hui, which tools cut in different ways."""
    if word.isalnum():
        return []
    spaced = word.replace("_", " ").replace("-", " ").replace("'", "' ")
    return [part for run in spaced.split() for part in tokenize(run, keep_case=True)]


def _share(words: Counter[str], known: Iterable[str]) -> float:
    """Punctuation, which only NSD has, does not count."""
    counts = {word: count for word, count in words.items() if _is_word(word)}
    return sum(counts[word] for word in counts.keys() & known) / max(1, sum(counts.values()))


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))
