"""Where everything goes: each label as near to its t-SNE position as it can be without overlap."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.maps.cancellation import raise_if_cancelled
from motvec.vectors.maps.labels import LINE, Box

Doubles = NDArray[np.float64]
Pair = tuple[int, int]

_FILL = 0.36  # the share of the page that labels cover
_ASPECT_RATIO = 1.6
_MIN_WIDTH = 560
_CELL = 4  # width of a cell of the occupancy grid, in pixels
_REPULSION_STEPS = 80
_RANK_WEIGHT = 0.35  # 0 keeps t-SNE's distances, and 1 only their order


class Centre(NamedTuple):
    word: str
    x: int
    y: int


class Point(NamedTuple):
    word: str
    x: int
    y: int
    cluster: int
    score: float  # the cosine with the centre


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Layout:
    centre: Centre
    points: list[Point]
    clusters: list[list[str]]
    width: int
    height: int


def place_labels(embedding: Doubles, boxes: list[Box]) -> tuple[list[Pair], Pair]:
    """Each point's x and y, and the width and height of a page that holds them all."""
    left, right, lines = np.array(boxes).T
    sizes = np.stack([left + right, lines * LINE], axis=1)
    width = max(np.sqrt(sizes.prod(axis=1).sum() / _FILL * _ASPECT_RATIO), _MIN_WIDTH)
    width = max(width, 1.5 * sizes[:, 0].max())
    while True:
        grid = (round(width / _ASPECT_RATIO / LINE), round(width / _CELL))
        page = np.array([grid[1] * _CELL, grid[0] * LINE])
        centres = _repel(_fit_to_page(embedding, page), sizes, page)
        if (corners := _snap_to_grid(centres - sizes / 2, sizes, grid)) is not None:
            points = np.ceil(corners + np.stack([left, sizes[:, 1] / 2], axis=1)).astype(int)
            return [(x, y) for x, y in points.tolist()], (int(page[0]), int(page[1]))
        width *= 1.2


def _fit_to_page(points: Doubles, page: Doubles) -> Doubles:
    """Scale to the page. Blending in the ranks stops a few outliers from squeezing the rest."""
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.divide(points - low, span, out=np.full_like(points, 0.5), where=span > 0)
    ranks = points.argsort(axis=0, kind="stable").argsort(axis=0) / (len(points) - 1)
    scaled: Doubles = (0.04 + 0.92 * (shares + _RANK_WEIGHT * (ranks - shares))) * page
    return scaled


def _repel(centres: Doubles, sizes: Doubles, page: Doubles) -> Doubles:
    """Push overlapping labels apart in small steps, so that a dense group expands as a whole."""
    first, second = np.triu_indices(len(centres), 1)
    reach = (sizes[first] + sizes[second]) / 2
    may_overlap = (np.abs(centres[first] - centres[second]) < reach + 8 * LINE).all(axis=1)
    first, second, reach = first[may_overlap], second[may_overlap], reach[may_overlap]
    for _ in range(_REPULSION_STEPS):
        gaps = centres[first] - centres[second]
        depths = reach - np.abs(gaps)
        overlap = np.flatnonzero((depths[:, 0] > 0) & (depths[:, 1] > 0))
        directions = gaps[overlap] / np.maximum(np.hypot(*gaps[overlap].T), 1e-9)[:, None]
        pushes = 0.4 * depths[overlap].min(axis=1, keepdims=True) * directions
        np.add.at(centres, first[overlap], pushes)
        np.add.at(centres, second[overlap], -pushes)
        centres = np.clip(centres, sizes / 2, page - sizes / 2)
    return centres


def _snap_to_grid(corners: Doubles, sizes: Doubles, grid: Pair) -> Doubles | None:
    """Greedily give each label the nearest free cells. None if one does not fit."""
    taken = np.zeros(grid, np.bool_)
    found = np.zeros_like(corners)
    for label, ((x, y), (width, height)) in enumerate(zip(corners, sizes, strict=True)):
        raise_if_cancelled()
        lines, cells = int(height // LINE), int(np.ceil(width / _CELL))
        blocked = np.lib.stride_tricks.sliding_window_view(taken, lines, axis=0).any(axis=2)
        before = np.pad(blocked.cumsum(axis=1), ((0, 0), (1, 0)))
        rows, columns = np.nonzero(before[:, cells:] == before[:, :-cells])
        if not len(rows):
            return None
        best = ((columns * _CELL - x) ** 2 + (rows * LINE - y) ** 2).argmin()
        row, column = rows[best], columns[best]
        taken[row : row + lines, column : column + cells] = True
        found[label] = column * _CELL, row * LINE
    return found
