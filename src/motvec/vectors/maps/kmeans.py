"""k-means on unit vectors, computed from their matrix of cosines."""

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.maps.cancellation import raise_if_cancelled

Doubles = NDArray[np.float64]
Labels = NDArray[np.intp]

_RESTARTS = 10
_MAX_ITERATIONS = 50
_EPSILON = 1e-9


def cluster(cosines: Doubles, count: int) -> list[list[int]]:
    """Exactly `count` lists of rows, the largest first, each sorted by distance to its centroid."""
    rng = np.random.default_rng(0)
    runs = []
    for _ in range(_RESTARTS):
        raise_if_cancelled()
        initial = _kmeans_plus_plus(cosines, count, rng)
        labels = _hartigan(cosines, _fill_empty(initial.argmin(axis=1), initial))
        runs.append((labels, _distances(cosines, labels)[np.arange(len(labels)), labels]))
    labels, distances = min(runs, key=lambda run: round(run[1].sum(), 6))
    order = np.argsort(distances, kind="stable")
    groups = [order[labels[order] == label].tolist() for label in range(count)]
    return sorted(groups, key=lambda group: (-len(group), min(group)))


def _kmeans_plus_plus(cosines: Doubles, count: int, rng: np.random.Generator) -> Doubles:
    """(n, count) squared distances to the initial centroids, chosen by greedy k-means++."""
    squares = np.maximum(2 - 2 * cosines, _EPSILON)
    chosen = [int(rng.integers(len(cosines)))]
    nearest = squares[chosen[0]]
    while len(chosen) < count:
        candidates = rng.choice(len(cosines), 5, p=nearest / nearest.sum())
        outcomes = np.minimum(nearest, squares[candidates])
        best = outcomes.sum(axis=1).argmin()
        chosen.append(int(candidates[best]))
        nearest = outcomes[best]
    return squares[:, chosen]


def _hartigan(cosines: Doubles, labels: Labels) -> Labels:
    """Hartigan's method: move a row if that lowers the inertia once both centroids have shifted.

    Lloyd's gets stuck in high dimensions, where each row pulls its own centroid close to itself.
    """
    rows = np.arange(len(labels))
    for _ in range(_MAX_ITERATIONS):
        distances, sizes = _distances(cosines, labels), np.bincount(labels)
        costs = distances * (sizes / (sizes + 1))
        costs[rows, labels] = (distances * (sizes / np.maximum(sizes - 1, 1)))[rows, labels]
        gains = costs[rows, labels] - costs.min(axis=1)
        if not (improvable := np.count_nonzero(gains > 0)):
            break
        # If all moved at once, some would swap clusters for ever.
        movers = np.argsort(-gains, kind="stable")[: (improvable + 1) // 2]
        labels[movers] = costs[movers].argmin(axis=1)
        labels = _fill_empty(labels, distances)
    return labels


def _distances(cosines: Doubles, labels: Labels) -> Doubles:
    """(n, clusters) squared distances to the centroids."""
    members = np.eye(labels.max() + 1)[labels]
    members /= members.sum(axis=0)
    products = cosines @ members
    lengths = (members * products).sum(axis=0)
    squares: Doubles = np.round(cosines.diagonal()[:, None] - 2 * products + lengths, 9)
    return squares


def _fill_empty(labels: Labels, distances: Doubles) -> Labels:
    """Give each empty cluster the farthest row that is not alone in its own."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=distances.shape[1]) == 0):
        is_shared = np.bincount(labels)[labels] > 1
        labels[np.where(is_shared, distances.min(axis=1), -np.inf).argmax()] = empty
    return labels
