"""Each cluster's marker. Its colour or its shape alone is enough to identify it."""

from cmath import rect
from math import pi
from typing import NamedTuple

Corners = list[tuple[float, float]]

# The Okabe-Ito colour-blind palette, with grey in place of black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#7f7f7f")


class Marker(NamedTuple):
    colour: str
    corners: Corners  # of a polygon that looks as large as a disc of radius 1


def _polygon(radii: list[float], turn: float = 0) -> Corners:
    """Corners at even angles, clockwise from the top, rotated by `turn` steps."""
    step = 2 * pi / len(radii)
    corners = (rect(radius, (n + turn) * step - pi / 2) for n, radius in enumerate(radii))
    return [(round(corner.real, 3), round(corner.imag, 3)) for corner in corners]


_SHAPES = (
    _polygon([1] * 20),
    _polygon([1.25] * 4, turn=0.5),
    _polygon([1.35] * 3),
    _polygon([1.25] * 4),
    _polygon([1.35] * 3, turn=0.5),
    _polygon([1.4, 0.65] * 5),
    _polygon([1.15] * 5),
    _polygon([1.25, 1.25, 0.55] * 4, turn=1),
)


def marker(cluster: int) -> Marker:
    """No two of the first 64 clusters have both the same colour and the same shape."""
    lap, colour = divmod(cluster, len(COLOURS))
    return Marker(COLOURS[colour], _SHAPES[(colour + 3 * lap) % len(_SHAPES)])
