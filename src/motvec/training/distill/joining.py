"""Set the taught vectors beside the model's own, as suits words, with a pooling that suits texts.

The constants were tuned by experiment: see docs/method/sentences.md.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from motvec.text.function_words import FUNCTION_WORDS
from motvec.text.spelling import fold_accents
from motvec.training.distill.fitting import Taught
from motvec.training.refining import ngram_means
from motvec.vectors.arrays import Floats, principal_axes, rescaled, row_norms
from motvec.vectors.contents import Contents
from motvec.vectors.pooling import Pooling, is_figure, whitening

_OWN_DIM = 300
_MAIN_AXES = 80  # of the taught vectors: the others mostly tell of spelling
_MINOR_AXIS_WEIGHT = 0.3
_NAME_WEIGHT = 0.3  # of a name's taught vector: a teacher takes names of one kind for synonyms
_INFLECTION_POWER = 0.2
_STEM_LETTERS = 5
_INFLECTED_WORDS = 30_000
_TAUGHT_IN_TEXTS = 0.85
_GAIN_POWER, _GAIN_LIMITS = 0.5, (0.3, 5)
_FIGURE_GAIN, _FUNCTION_WORD_GAIN = 2, 1.45
_STEM_WEIGHT = 0.55
_INNER_WORD = re.compile(r"(?:(?<=[\w,] )|(?<=['’]))\w[\w-]*")


def join(base: Contents, weights: Floats, taught: Taught, sentences: list[str]) -> Contents:
    own = _own_part(base)
    axis_weights = np.where(np.arange(taught.vectors.shape[1]) < _MAIN_AXES, 1, _MINOR_AXIS_WEIGHT)
    lengths = 1 - (1 - _NAME_WEIGHT) * _capitalised_shares(base.words, sentences)
    learnt = rescaled(taught.vectors * axis_weights.astype(np.float32), lengths)
    matrix = np.hstack([own, learnt])

    split, frequent = own.shape[1], slice(_INFLECTED_WORDS)
    projection = np.zeros((matrix.shape[1],) * 2, np.float32)
    white = whitening(own, base.frequencies(), weights)
    projection[:split, :split] = white / np.median(row_norms(own[frequent] @ white))
    typical = np.median(row_norms(taught.vectors[frequent] * axis_weights))
    projection[split:, split:] = np.diag(_TAUGHT_IN_TEXTS * typical / axis_weights)
    weights = weights * np.clip(taught.gains, *_GAIN_LIMITS) ** _GAIN_POWER
    weights[list(map(is_figure, base.words))] *= _FIGURE_GAIN
    weights[[word.lower() in FUNCTION_WORDS for word in base.words]] *= _FUNCTION_WORD_GAIN
    ngrams = base.ngrams
    return replace(
        base,
        matrix=matrix,
        norms=row_norms(matrix),
        pooling=Pooling(projection=projection, weights=weights, stem_weight=_STEM_WEIGHT),
        ngrams=ngrams and ngram_means(matrix, base.words, (ngrams.shortest, ngrams.longest)),
        outputs=None,
        shrunk_from=None,
    )


def _own_part(base: Contents) -> Floats:
    """The teacher draws a word's inflections together, so what tells them apart is stressed."""
    own = rescaled(np.array(base.matrix[:]))
    if own.shape[1] > _OWN_DIM:
        own = rescaled(own @ principal_axes(own[:_INFLECTED_WORDS], _OWN_DIM)[0])
    stems = [fold_accents(word)[:_STEM_LETTERS] for word in base.words[:_INFLECTED_WORDS]]
    _, firsts, groups = np.unique(stems, return_index=True, return_inverse=True)
    differences = own[: len(stems)] - own[firsts[groups]]
    if np.count_nonzero(differences.any(axis=1)) < 2 * own.shape[1]:
        return own  # too few to tell the axes
    axes, variances = principal_axes(differences, own.shape[1])
    stress: Floats = (axes * variances**_INFLECTION_POWER @ axes.T).astype(np.float32)
    return rescaled(own @ stress)


def _capitalised_shares(words: list[str], sentences: list[str]) -> Floats:
    """How often each word has a capital within a sentence; a half if it is in none."""
    capitalised, total = Counter[str](), Counter[str]()
    for sentence, word in ((s, w) for s in sentences for w in _INNER_WORD.findall(s)):
        total[word.lower()] += 1
        capitalised[word.lower()] += word[0].isupper() and not sentence.isupper()
    keys = map(str.lower, words)
    return np.array([(capitalised[key] + 0.5) / (total[key] + 1) for key in keys], np.float32)
