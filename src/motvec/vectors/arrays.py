"""Helpers for matrices of vectors."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motvec import progress

Floats = NDArray[np.float32]

_TOP_K_SAMPLE = 1 << 15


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


def top_k(scores: Floats, top: int) -> NDArray[np.intp]:
    """The indices of the highest scores, in order. Ties go to the first."""
    count = max(top, 1)
    # The top of a sample gives a lower bound, which spares a partition of all the scores.
    threshold = np.partition(scores[: count + _TOP_K_SAMPLE], -count)[-count]
    best = np.flatnonzero(scores >= threshold)
    return best[np.argsort(-scores[best], kind="stable")[:top]]


def ranking(scores: Floats) -> Iterator[int]:
    """The indices of the finite scores from the highest down, sorted as they are asked for."""
    done, finite = 0, int(np.isfinite(scores).sum())
    while done < finite:
        best = top_k(scores, min(finite, 256 + 8 * done))
        yield from best[done:].tolist()
        done = len(best)


def ranges(starts: NDArray[np.integer], sizes: NDArray[np.integer]) -> NDArray[np.intp]:
    """The numbers of `range(start, start + size)` for each, end to end."""
    ends = np.cumsum(sizes)
    numbers: NDArray[np.intp] = np.arange(sizes.sum()) + np.repeat(starts + sizes - ends, sizes)
    return numbers


def slices(count: int, size: int = 4096) -> Iterator[slice]:
    """Batches of rows, for work that must not copy a whole matrix."""
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def slices_with_progress(title: str, count: int, size: int = 1024) -> Iterator[slice]:
    with progress.task(title, count, "rows") as advance:
        for part in slices(count, size):
            yield part
            advance(part.stop - part.start)
