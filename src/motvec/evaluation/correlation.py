"""Spearman's rank correlation, with its confidence interval and its p-value."""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

_Z_95 = 1.96
_PERMUTATIONS = math.factorial(8)  # all are tried for up to 8 values, and this many drawn for more


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """None unless each side has two distinct values."""
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    x, y = _centred_ranks(xs), _centred_ranks(ys)
    return float(x @ y) / math.sqrt((x @ x) * (y @ y))


def spearman_interval(rho: float, count: int) -> list[float]:
    """95%, by Fisher's transform with Bonett and Wright's (2000) standard error."""
    if count <= 3:
        return [-1.0, 1.0]
    centre = math.atanh(max(-1 + 1e-12, min(rho, 1 - 1e-12)))
    margin = _Z_95 * math.sqrt((1 + rho**2 / 2) / (count - 3))
    return [math.tanh(centre - margin), math.tanh(centre + margin)]


def permutation_p_value(xs: Sequence[float], ys: Sequence[float]) -> float:
    """Two-sided. Unlike the usual t approximation, it holds for a handful of values."""
    x, y = _centred_ranks(xs), _centred_ranks(ys)
    if math.factorial(len(x)) <= _PERMUTATIONS:
        orders = np.array(list(permutations(x)))
    else:
        drawn = np.random.default_rng(0).permuted(np.tile(x, (_PERMUTATIONS, 1)), axis=1)
        orders = np.vstack([x, drawn])
    null, observed = orders @ y, x @ y  # sums of quarters, and so exact
    return min(1.0, 2 * float(min(np.mean(null <= observed), np.mean(null >= observed))))


def _centred_ranks(values: Sequence[float]) -> NDArray[np.float64]:
    """Ties share the mean of their ranks."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: NDArray[np.float64] = (np.cumsum(sizes) - (sizes + len(values)) / 2)[groups]
    return ranks
