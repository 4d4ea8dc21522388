"""Bootstrap confidence intervals and paired tests for accuracies.

Whole groups of items are resampled, because items that share a premise, a sentence or a pair of
words are correlated. So are a model's runs, so that with several runs the variance of training
counts as well as that of the test set (Sellam et al., 2022).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
ALPHA = 0.05  # the significance level; intervals cover 1 - ALPHA

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class ItemScores:
    """Which test items one model got right."""

    correct: NDArray[Any]  # (runs, items): true or false, or partial credit up to 1
    groups: NDArray[np.int64]  # (items, 1), or (items, 2) for analogies, which join two pairs
    mask: Mask  # (items,): those that count towards the accuracy

    @classmethod
    def of(cls, correct: Sequence[Mask | Numbers], groups: Sequence[Sequence[str]]) -> Self:
        """`groups` has, for each item, the names of the groups that it is in."""
        ids: dict[str, int] = {}
        coded = [[ids.setdefault(name, len(ids)) for name in names] for names in groups]
        return cls(np.array(correct), np.array(coded, np.int64), np.ones(len(groups), np.bool_))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Several test sets as one, with their groups kept apart."""
        groups = [part.groups * len(parts) + index for index, part in enumerate(parts)]
        mask = np.concatenate([part.mask for part in parts])
        return cls(np.hstack([part.correct for part in parts]), np.concatenate(groups), mask)

    def subset(self, mask: Mask) -> Self:
        return replace(self, mask=self.mask & mask)

    @property
    def accuracy(self) -> float | None:
        return float(self.correct[:, self.mask].mean()) if self.mask.any() else None


class PairedTest(NamedTuple):
    difference: float
    interval: list[float]
    p: float


def confidence_interval(scores: ItemScores) -> list[float] | None:
    return _percentiles(_resample(scores, seed=1)) if scores.mask.any() else None


def paired_test(a: ItemScores, b: ItemScores) -> PairedTest | None:
    """A's accuracy minus B's, on the items that count for both; both get the same resamples.

    The p-value is two-sided, from the bootstrap's standard error: a count of resamples could not go
    low enough to survive a correction for many pairs. Since a few groups estimate that error badly,
    it is never under the p-value of a sign test in which all groups agree.
    """
    a, b = a.subset(b.mask), b.subset(a.mask)
    if a.accuracy is None or b.accuracy is None:
        return None
    difference, resampled = a.accuracy - b.accuracy, _resample(a, seed=1) - _resample(b, seed=2)
    error = max(float(resampled.std()), 1e-9)
    gaps = _sum_by_group(a, a.correct.mean(axis=0) - b.correct.mean(axis=0))
    differing = int(np.count_nonzero(np.abs(gaps) > 1e-9)) // a.groups.shape[1]
    p = max(math.erfc(abs(difference) / error / math.sqrt(2)), min(1.0, 2.0 ** (1 - differing)))
    return PairedTest(difference, _percentiles(resampled), p)


def holm(p_values: Sequence[float]) -> list[float]:
    """The Holm-Bonferroni correction for multiple comparisons."""
    corrected, highest = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values, kind="stable")):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected


def _resample(scores: ItemScores, seed: int) -> Numbers:
    """The accuracy of each resample. Only the drawing of the runs depends on `seed`.

    A group that is drawn adds what its items score above the mean. That is the usual bootstrap to
    the first order, and holds too where an item is in two groups.
    """
    means = scores.correct[:, scores.mask].mean(axis=1)
    excess = np.stack([_sum_by_group(scores, run) for run in scores.correct - means[:, None]], 1)
    by_run = means + _group_counts(len(excess)) @ excess / scores.mask.sum()  # (resamples, runs)
    runs = np.random.default_rng(seed).integers(len(means), size=by_run.shape)
    accuracies: Numbers = np.take_along_axis(by_run, runs, axis=1).mean(axis=1).clip(0, 1)
    return accuracies


def _sum_by_group(scores: ItemScores, values: Numbers) -> Numbers:
    groups = scores.groups[scores.mask]
    ids = np.unique(groups.ravel(), return_inverse=True)[1]
    return np.bincount(ids, values[scores.mask].repeat(groups.shape[1])).astype(np.float64)


@lru_cache(maxsize=1)  # all the pairs of models on a task share them
def _group_counts(groups: int) -> Numbers:
    """(resamples, groups): how many times each group is drawn."""
    counts = np.empty((RESAMPLES, groups))
    for row, drawn in enumerate(np.random.default_rng(0).integers(groups, size=counts.shape)):
        counts[row] = np.bincount(drawn, minlength=groups)
    return counts


def _percentiles(values: Numbers) -> list[float]:
    return [float(end) for end in np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2])]
