"""`shift`: the words whose use differs most between two models.

The models are aligned by canonical correlation analysis. Rare words move by chance alone
(Dubossarsky et al., 2017), so each word's distance is set against those of words as rare.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.errors import MotvecError, require_whole
from motvec.tasks.defaults import SHIFT_TOP
from motvec.text.spelling import fold_case
from motvec.vectors.arrays import Floats, principal_axes, rescaled, top_k
from motvec.vectors.loading import Model, as_vectors
from motvec.vectors.queries import Vectors, contents_of

_MIN_SHARED, _MAX_SHARED = 30, 50_000
_MIN_COUNT = 20  # in each model, where enough words have it
_ENOUGH_WORDS = 500
_WORDS_PER_AXIS = 10  # with fewer, the alignment could fit any change
_AGREEMENT = 3  # the power of its correlation that weighs an axis
_BAND = 200  # words of like frequency
_LEAST_SPREAD = 0.01
_NEIGHBOURS = 8


class Shift(NamedTuple):
    word: str
    score: float  # in deviations, beyond the words that are as frequent
    first: list[str]  # its neighbours in each model
    second: list[str]


def shift(first: Model, second: Model, top: int = SHIFT_TOP) -> list[Shift]:
    """The shared words that moved most, with their neighbours on each side."""
    require_whole("top", top, 1)
    models = as_vectors(first), as_vectors(second)
    rows = _shared_rows(*models)
    a, b = (_whitened(model, own) for model, own in zip(models, rows, strict=True))
    scores = _beyond_their_band(_distances(a, b))
    found = []
    for at in top_k(scores, min(top, len(scores))).tolist():
        words = [model.words[row] for model, row in zip(models, rows[:, at], strict=True)]
        near = [_neighbours(model, word) for model, word in zip(models, words, strict=True)]
        found.append(Shift(words[0], float(scores[at]), *near))
    return found


def _shared_rows(*models: Vectors) -> NDArray[np.intp]:
    """(2, words): each word's row in each model, from the best attested to the least."""
    row_of = []
    for model in models:
        keys = fold_case("\n".join(model.words)).split("\n")
        row_of.append(dict(zip(reversed(keys), reversed(range(len(keys))), strict=True)))
    shared = [key for key in row_of[0] if key in row_of[1] and key[:1].isalpha()]
    if len(shared) < _MIN_SHARED:
        raise MotvecError(f"The models share {len(shared)} words; comparing needs {_MIN_SHARED}.")
    rows = np.array([[own[key] for key in shared] for own in row_of])
    counts = [model.counts for model in models]
    if counts[0] is not None and counts[1] is not None:
        mass = np.array([counts[0][rows[0]], counts[1][rows[1]]])
        attested = max(_ENOUGH_WORDS, int((mass.min(axis=0) >= _MIN_COUNT).sum()))
    else:
        mass, attested = 1 / (1 + rows), _MAX_SHARED
    noise = (1 / mass).sum(axis=0)
    return rows[:, np.argsort(noise, kind="stable")[: min(attested, _MAX_SHARED)]]


def _whitened(model: Vectors, rows: NDArray[np.intp]) -> Floats:
    vectors = rescaled(np.array(contents_of(model).matrix[rows]))
    vectors -= vectors.mean(axis=0)
    axes, moments = principal_axes(vectors, len(rows) // _WORDS_PER_AXIS)
    return np.asarray(vectors @ (axes / np.sqrt(moments + 1e-12)), np.float32)


def _distances(a: Floats, b: Floats) -> Floats:
    """Cosine distances along the canonical axes. Those on which the models agree count most."""
    left, correlations, right = np.linalg.svd(a.T @ b / len(a), full_matrices=False)
    weights = correlations**_AGREEMENT
    ours, theirs = rescaled(a @ (left * weights)), rescaled(b @ (right.T * weights))
    distances: Floats = 1 - np.einsum("ij,ij->i", ours, theirs)
    return distances


def _beyond_their_band(distances: Floats) -> Floats:
    """Robust z-scores. The bands' medians and spreads are interpolated between their middles."""
    places = np.arange(len(distances))
    bands = np.array_split(places, max(1, len(places) // _BAND))
    middles = [band.mean() for band in bands]
    excess = distances - np.interp(places, middles, [np.median(distances[band]) for band in bands])
    spreads = np.interp(places, middles, [np.median(np.abs(excess[band])) for band in bands])
    return np.asarray(excess / np.maximum(1.4826 * spreads, _LEAST_SPREAD), np.float32)


def _neighbours(model: Vectors, word: str) -> list[str]:
    return [near.word for near in model.similar(word, _NEIGHBOURS, exact=True, inflections=False)]
