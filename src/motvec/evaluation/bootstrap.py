"""Whether a score, or the gap between two, is more than noise.

The bootstrap draws whole groups of items, because items that share a premise, a sentence or a
pair of words stand or fall together. It draws a model's runs too, so that with several runs the
luck of training counts as well as that of the test set (Sellam et al., 2022).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
LEVEL = 0.05  # intervals are of 95%, and a difference whose p is above this is noise

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Marks:
    """What one model got right."""

    right: Flags  # (runs, items)
    groups: NDArray[np.int64]  # (items, 1), or (items, 2) for analogies, which join two pairs
    counted: Flags  # (items,): those that the score is about

    @classmethod
    def of(cls, right: Sequence[Flags], groups: Sequence[Sequence[str]]) -> Self:
        """`groups` has, for each item, the names of the groups that it is in."""
        numbers: dict[str, int] = {}
        coded = [[numbers.setdefault(name, len(numbers)) for name in names] for names in groups]
        return cls(np.array(right), np.array(coded, np.int64), np.ones(len(groups), np.bool_))

    @classmethod
    def pooled(cls, parts: Sequence["Marks"]) -> Self:
        """Several test sets as one."""
        groups = [part.groups * len(parts) + place for place, part in enumerate(parts)]
        counted = np.concatenate([part.counted for part in parts])
        return cls(np.hstack([part.right for part in parts]), np.concatenate(groups), counted)

    def among(self, chosen: Flags) -> "Marks":
        return Marks(self.right, self.groups, self.counted & chosen)

    @property
    def accuracy(self) -> float | None:
        return float(self.right[:, self.counted].mean()) if self.counted.any() else None


class Difference(NamedTuple):
    size: float
    interval: list[float]
    p: float


def interval(marks: Marks) -> list[float] | None:
    """The 95% interval of the accuracy."""
    return _middle(_resampled(marks, seed=1)) if marks.counted.any() else None


def difference(a: Marks, b: Marks) -> Difference | None:
    """A's accuracy less B's, on the items that count for both; the same groups are drawn for both.

    The p-value is two-sided, from the bootstrap's standard error: a count of resamples could not go
    low enough to survive a correction for many pairs. It is never under that of a sign test which
    every group agrees with, since a few groups say little of that error.
    """
    a, b = a.among(b.counted), b.among(a.counted)
    if a.accuracy is None or b.accuracy is None:
        return None
    size, sizes = a.accuracy - b.accuracy, _resampled(a, seed=1) - _resampled(b, seed=2)
    error = max(float(sizes.std()), 1e-9)
    gaps = _by_group(a, a.right.mean(axis=0) - b.right.mean(axis=0))
    differing = int(np.count_nonzero(np.abs(gaps) > 1e-9)) // a.groups.shape[1]
    p = max(math.erfc(abs(size) / error / math.sqrt(2)), min(1.0, 2.0 ** (1 - differing)))
    return Difference(size, _middle(sizes), p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction: among many pairs of equal models, some differ by luck alone."""
    corrected, highest = list(p_values), 0.0
    for rank, place in enumerate(np.argsort(p_values, kind="stable")):
        highest = max(highest, (len(p_values) - rank) * p_values[place])
        corrected[place] = min(1.0, highest)
    return corrected


def _resampled(marks: Marks, seed: int) -> Numbers:
    """The accuracy of each resample. Only the drawing of the runs depends on `seed`.

    A group that is drawn adds what its items score above the mean. That is the usual bootstrap to
    the first order, and holds too where an item is in two groups.
    """
    means = marks.right[:, marks.counted].mean(axis=1)
    excess = np.stack([_by_group(marks, run) for run in marks.right - means[:, None]], axis=1)
    by_run = means + _group_draws(len(excess)) @ excess / marks.counted.sum()  # (resamples, runs)
    accuracies: Numbers = (by_run * _draws(len(means), seed)).mean(axis=1).clip(0, 1)
    return accuracies


def _by_group(marks: Marks, values: Numbers) -> Numbers:
    """For each group that counts, the sum of its items' values."""
    groups = marks.groups[marks.counted]
    numbers = np.unique(groups.ravel(), return_inverse=True)[1]
    return np.bincount(numbers, values[marks.counted].repeat(groups.shape[1])).astype(np.float64)


@lru_cache(maxsize=1)  # all the pairs of models on a task share them
def _group_draws(count: int) -> Numbers:
    return _draws(count, seed=0)


def _draws(count: int, seed: int) -> Numbers:
    """(resamples, count): how many times each of `count` things is drawn, in as many draws."""
    chance, draws = np.random.default_rng(seed), np.empty((RESAMPLES, count))
    for resample in draws:
        resample[:] = np.bincount(chance.integers(count, size=count), minlength=count)
    return draws


def _middle(values: Numbers) -> list[float]:
    return [float(end) for end in np.quantile(values, [LEVEL / 2, 1 - LEVEL / 2])]
