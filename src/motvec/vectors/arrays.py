"""Helpers for matrices of vectors."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motvec import progress

Floats = NDArray[np.float32]


def row_norms(matrix: Floats) -> Floats:
    norms: Floats = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return norms


def unit(rows: Floats) -> Floats:
    """Rows, or one vector, scaled to length 1; zeros stay zeros."""
    norms = np.linalg.norm(rows, axis=-1, keepdims=True)
    scaled: Floats = np.divide(rows, norms, out=np.zeros_like(rows), where=norms > 0)
    return scaled


def rescaled(rows: Floats, lengths: ArrayLike = 1) -> Floats:
    """Rows scaled in place to these lengths; zeros stay zeros."""
    norms = row_norms(rows)
    rows *= (lengths / np.where(norms > 0, norms, 1)).astype(np.float32)[:, None]
    return rows


def principal_axes(rows: Floats, count: int) -> tuple[Floats, Floats]:
    """As columns, the largest first, and the second moment along each. Nothing is centred."""
    blocks = (rows[part] for part in slices(len(rows)))
    moments, axes = np.linalg.eigh(sum((block.T @ block).astype(np.float64) for block in blocks))
    moments = np.maximum(moments, 1e-6 * moments[-1]) / len(rows)
    return axes[:, ::-1][:, :count].astype(np.float32), moments[::-1][:count].astype(np.float32)


def slices(count: int, size: int = 4096) -> Iterator[slice]:
    """Batches of rows, for work that must not copy a whole matrix."""
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def slices_with_progress(title: str, count: int, size: int = 1024) -> Iterator[slice]:
    with progress.task(title, count, "rows") as advance:
        for part in slices(count, size):
            yield part
            advance(part.stop - part.start)
