"""Exact t-SNE (van der Maaten and Hinton, 2008), made deterministic by PCA initialisation.

For a few hundred points, this finishes before scikit-learn would have been imported.
"""

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.maps.cancellation import raise_if_cancelled

Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]

PERPLEXITY = 12.0

_PHASES = ((100, 4.0, 0.5), (400, 1.0, 0.8))  # steps, exaggeration and momentum
_BISECTIONS = 30


def embed(cosines: Doubles) -> Doubles:
    """(n, n) cosines to (n, 2) points, which spread most along the first axis."""
    p = affinities(1 - cosines).astype(np.float32)
    points = (1e-4 * _pca(cosines)).astype(np.float32)
    learning_rate = max(len(cosines) / 8, 2)
    for steps, exaggeration, momentum in _PHASES:
        exaggerated = p * exaggeration
        velocity, gains = np.zeros_like(points), np.ones_like(points)
        for _ in range(steps):
            raise_if_cancelled()
            grad = gradient(exaggerated, points)
            gains = np.where(grad * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
            velocity = momentum * velocity - learning_rate * gains * grad
            points += velocity - points.mean(axis=0)  # centred, to keep float32's precision
    return _rotated(points)


def _rotated(embedding: Floats) -> Doubles:
    """Make the long axis horizontal: the complex squares sum to twice its angle."""
    points = embedding[:, 0].astype(np.float64) + 1j * embedding[:, 1]
    points -= points.mean()
    points *= np.exp(-0.5j * np.angle(np.sum(points**2)))
    return np.stack([points.real, points.imag], axis=1)


def affinities(distances: Doubles) -> Doubles:
    """The paper's P: a binary search sets each point's Gaussian to the perplexity."""
    count = len(distances)
    entropy = np.log(np.clip((count - 1) / 3, 1, PERPLEXITY))
    others = 1 - np.eye(count)
    nearest = np.where(others, distances, np.inf).min(axis=1, keepdims=True)
    gaps = (distances - nearest) * others
    low, high = np.full((count, 1), -5.0), np.full((count, 1), 15.0)  # logarithms of precisions
    for _ in range(_BISECTIONS):
        raise_if_cancelled()
        middle = (low + high) / 2
        energies = gaps * np.exp(middle)
        weights = np.exp(-energies) * others
        totals = weights.sum(axis=1, keepdims=True)
        shares = weights / totals
        too_wide = np.log(totals) + (shares * energies).sum(axis=1, keepdims=True) > entropy
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    # The floor keeps float32 clear of subnormal numbers, which are many times slower.
    joint: Doubles = np.maximum((shares + shares.T) / (2 * count), 1e-12)
    return joint


def gradient(p: Floats, points: Floats) -> Floats:
    """The gradient of KL(P || Q). It avoids BLAS, whose sums vary with the thread count."""
    x, y = np.ascontiguousarray(points.T)
    dx, dy = x[:, None] - x, y[:, None] - y
    kernel = dx * dx
    kernel += dy * dy
    kernel += 1
    np.reciprocal(kernel, out=kernel)
    np.fill_diagonal(kernel, 0)
    forces = kernel * (-1 / kernel.sum())
    forces += p
    forces *= kernel
    return np.stack([4 * np.einsum("ij,ij->i", forces, gaps) for gaps in (dx, dy)], axis=1)


def _pca(cosines: Doubles) -> Doubles:
    """The first two principal components, each with a deviation of about 1."""
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1, keepdims=True) + cosines.mean()
    axes = np.linalg.eigh(centred).eigenvectors[:, :-3:-1] * np.sqrt(len(cosines))
    axes = np.round(axes, 4)
    signed: Doubles = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    return signed
