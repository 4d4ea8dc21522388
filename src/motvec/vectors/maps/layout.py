"""Give every label room of its own, as near as can be to where t-SNE put its word."""

import numpy as np
from numpy.typing import NDArray

from motvec.vectors.maps.labels import LINE, Box

Doubles = NDArray[np.float64]
Place = tuple[int, int]

_FILL = 0.36  # the share of the page that labels cover
_ASPECT = 1.6
_LEAST_WIDTH = 560
_CELL = 4  # pixels of a line that are taken or free together
_PUSHES = 80
_EVENING = 0.35  # 0 keeps t-SNE's distances, and 1 only their order


def place(wanted: Doubles, boxes: list[Box]) -> tuple[list[Place], Place]:
    """Each point's x and y, and the width and height of a page that holds them all."""
    left, right, lines = np.array(boxes).T
    sizes = np.stack([left + right, lines * LINE], axis=1)
    width = max(np.sqrt(sizes.prod(axis=1).sum() / _FILL * _ASPECT), _LEAST_WIDTH)
    width = max(width, 1.5 * sizes[:, 0].max())
    while True:
        grid = (round(width / _ASPECT / LINE), round(width / _CELL))
        page = np.array([grid[1] * _CELL, grid[0] * LINE])
        middles = _pushed_apart(_stretched(wanted, page), sizes, page)
        if (corners := _set_on_lines(middles - sizes / 2, sizes, grid)) is not None:
            points = np.ceil(corners + np.stack([left, sizes[:, 1] / 2], axis=1)).astype(int)
            return [(x, y) for x, y in points.tolist()], (int(page[0]), int(page[1]))
        width *= 1.2


def _stretched(places: Doubles, page: Doubles) -> Doubles:
    """Each axis keeps its order, but is evened out, or a few outliers would squeeze the rest."""
    low, span = places.min(axis=0), np.ptp(places, axis=0)
    shares = np.divide(places - low, span, out=np.full_like(places, 0.5), where=span > 0)
    ranks = places.argsort(axis=0, kind="stable").argsort(axis=0) / (len(places) - 1)
    stretched: Doubles = (0.04 + 0.92 * (shares + _EVENING * (ranks - shares))) * page
    return stretched


def _pushed_apart(middles: Doubles, sizes: Doubles, page: Doubles) -> Doubles:
    """Crowds swell as a whole and keep their order, so that no word is left to go far."""
    first, second = np.triu_indices(len(middles), 1)
    reach = (sizes[first] + sizes[second]) / 2
    may_meet = (np.abs(middles[first] - middles[second]) < reach + 8 * LINE).all(axis=1)
    first, second, reach = first[may_meet], second[may_meet], reach[may_meet]
    for _ in range(_PUSHES):
        gaps = middles[first] - middles[second]
        depths = reach - np.abs(gaps)
        meet = np.flatnonzero((depths[:, 0] > 0) & (depths[:, 1] > 0))
        directions = gaps[meet] / np.maximum(np.hypot(*gaps[meet].T), 1e-9)[:, None]
        pushes = 0.4 * depths[meet].min(axis=1, keepdims=True) * directions
        np.add.at(middles, first[meet], pushes)
        np.add.at(middles, second[meet], -pushes)
        middles = np.clip(middles, sizes / 2, page - sizes / 2)
    return middles


def _set_on_lines(corners: Doubles, sizes: Doubles, grid: Place) -> Doubles | None:
    """Each label in turn takes the nearest free stretch. None if one finds no room."""
    taken = np.zeros(grid, np.bool_)
    found = np.zeros_like(corners)
    for label, ((x, y), (width, height)) in enumerate(zip(corners, sizes, strict=True)):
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
