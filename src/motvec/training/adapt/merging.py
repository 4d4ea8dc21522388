"""Interpolate between the base model's vectors and those trained on the domain's text."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec.training.vocabulary import Vocabulary
from motvec.vectors.arrays import Floats, rescaled, row_norms, slices
from motvec.vectors.contents import Contents
from motvec.vectors.pooling import Pooling, fit_pooling, word_weights
from motvec.vectors.quantized import QuantizedMatrix

Rows = NDArray[np.int64]

_HALF_FREQUENCY_RATIO = 2  # a word this much more frequent in the domain keeps half of its update
_HALF_COUNT = 10  # a word seen only this often keeps half of that
_HALF_NEW_WORDS = 20  # so few new words get half of the recentring: their mean is partly meaning
_DOMAIN_SHARE = 0.2  # in the frequencies that weigh words in a text
_PRIOR_WORDS = 2000  # a shorter text tells little of frequencies


def merge_into_base(
    old: Contents, vocabulary: Vocabulary, rows: Rows, trained: dict[str, Floats]
) -> Contents:
    """The model's words in their order, and then the new ones.

    `rows` has the model's row of each trained word, or -1.
    """
    is_new = rows < 0
    words = old.words + [vocabulary.words[row] for row in np.flatnonzero(is_new)]
    targets = np.where(is_new, len(old.words) + np.cumsum(is_new) - 1, rows)
    weights = np.where(is_new, 1, _update_weights(old, vocabulary, rows)).astype(np.float32)
    _, firsts = np.unique(targets, return_index=True)  # of several spellings, the most frequent

    def interpolate(before: Floats | QuantizedMatrix, after: Floats) -> Floats:
        matrix = np.zeros((len(words), before.shape[1]), np.float32)
        matrix[: len(before)] = before[:]
        for part in slices(len(firsts)):
            chosen, into = firsts[part], targets[firsts[part]]
            matrix[into] += weights[chosen, None] * (after[chosen] - matrix[into])
        return matrix

    matrix, counts = interpolate(old.matrix, trained["inputs"]), None
    _recentre_new_words(matrix, len(old.words), rows, vocabulary.counts)
    _restore_lengths(matrix, old.norms, rows)
    in_domain = np.bincount(targets, vocabulary.counts, len(words))
    shares = in_domain / in_domain.sum()
    domain = np.maximum(shares, np.pad(old.domain_shares(), (0, len(words) - len(old.words))))
    if old.counts is not None:
        counts = np.pad(old.counts, (0, len(words) - len(old.words)))
        np.add.at(counts, targets, vocabulary.counts)
    outputs = None if old.outputs is None else interpolate(old.outputs, trained["outputs"])
    return replace(
        old,
        words=words,
        matrix=matrix,
        norms=row_norms(matrix),
        counts=counts,
        pooling=_reweighted(old, words, in_domain),
        domain=domain.astype(np.float32),
        outputs=outputs,
        distillation=None,
        shrunk_from=None,
        about={key: old.about[key] for key in ("credit", "licence") if key in old.about},
    )


def _update_weights(old: Contents, vocabulary: Vocabulary, rows: Rows) -> NDArray[np.float64]:
    """The share of its update that a word keeps: more if it is typical of the domain."""
    in_domain, before = vocabulary.counts / vocabulary.counts.sum(), old.frequencies()[rows]
    weights: NDArray[np.float64] = in_domain / (in_domain + _HALF_FREQUENCY_RATIO * before)
    return weights * vocabulary.counts / (vocabulary.counts + _HALF_COUNT)


def _reweighted(old: Contents, words: list[str], counts: NDArray[Any]) -> Pooling:
    """What a domain's texts all share must count for less. A teacher's part in a weight stays."""
    before = old.frequencies()
    pooling = old.pooling or fit_pooling(old.words, old.matrix, before)
    shares = np.maximum(counts - 1, 0) / (counts.sum() + _PRIOR_WORDS)
    mixed = (1 - _DOMAIN_SHARE) * np.pad(before, (0, len(words) - len(before)))
    weights = word_weights(words, mixed + _DOMAIN_SHARE * shares)
    weights[: len(before)] *= pooling.weights / word_weights(old.words, before)
    return replace(pooling, weights=weights)


def _restore_lengths(matrix: Floats, old_norms: Floats, rows: Rows) -> None:
    """Training lengthens a domain's commonest words, which would drown the others in any sum."""
    known = np.unique(rows[rows >= 0])
    matrix[known] = rescaled(matrix[known], old_norms[known])
    rescaled(matrix[len(old_norms) :], np.median(old_norms[known]))


def _recentre_new_words(
    matrix: Floats, first_new: int, rows: Rows, counts: NDArray[np.int64]
) -> None:
    """Centre the new words on the old ones that are as frequent in the domain.

    Training gives all words a common drift. The old ones keep only part of it, so without this the
    new ones would have only each other for neighbours.
    """
    new = matrix[first_new:]
    peers = rows[(rows >= 0) & (counts >= counts[rows < 0].min(initial=counts.max() + 1))]
    if len(peers):
        new -= (
            len(new)
            / (len(new) + _HALF_NEW_WORDS)
            * (new.mean(axis=0) - matrix[peers].mean(axis=0))
        )
