"""A map with its title and legend, as the few figures that SVG and PNG both draw."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from motvec.vectors.maps import labels
from motvec.vectors.maps.labels import CENTRE_FONT_SIZE, FONT_SIZE, INDENT, MARK_RADIUS
from motvec.vectors.maps.markers import Corners, mark

if TYPE_CHECKING:
    from motvec.vectors.maps.word_map import Map, Point

PAPER = "#ffffff"
INK = "#1d2129"
HALO_RADIUS = 14

_SOFT = "#5d6470"
_HALO_STRENGTH = 0.16
_MARGIN = 32
_HEADING = 76
_LEGEND_LINE = 22


class Pill(NamedTuple):
    """A level stroke with round ends."""

    left: float
    right: float
    y: float
    radius: float
    colour: str


class Shape(NamedTuple):
    corners: Corners
    colour: str
    outline: str


class Text(NamedTuple):
    text: str
    x: float
    y: float  # of the middle of the line
    size: float = FONT_SIZE
    colour: str = INK
    bold: bool = False
    centred: bool = False

    @property
    def baseline(self) -> float:
        return self.y + 0.33 * self.size

    @property
    def width(self) -> float:
        return labels.width(self.text, self.size, bold=self.bold)


Figure = Pill | Shape | Text


class Picture(NamedTuple):
    title: str
    width: int
    height: int
    figures: list[Figure]  # from the back to the front


def compose(drawn: "Map") -> Picture:
    word = labels.written(drawn.centre.word)
    title = Text(word, _MARGIN, 38, 24, bold=True)
    method = f"t-SNE, n = {len(drawn.points)}; k-means, k = {len(drawn.clusters)}"
    caption = Text(method, _MARGIN + title.width + 12, 42, colour=_SOFT)
    points = [p._replace(x=p.x + _MARGIN, y=p.y + _HEADING) for p in drawn.points]
    figures: list[Figure] = [
        *(_halo(point, HALO_RADIUS) for point in sorted(points, key=lambda p: p.cluster)),
        *(_halo(point, labels.LINE / 2) for point in points),  # where another cluster's reach in
        *(f for p in points for f in _entry(labels.written(p.word), p.x, p.y, p.cluster)),
        *_centre(drawn.centre.word, drawn.centre.x + _MARGIN, drawn.centre.y + _HEADING),
        *_legend(drawn, top=_HEADING + drawn.height + 44),
        title,
        caption,
    ]
    texts = [figure for figure in figures if isinstance(figure, Text) and not figure.centred]
    right = max(_MARGIN + drawn.width, *(text.x + text.width for text in texts))
    return Picture(word, int(right) + _MARGIN, int(max(t.y for t in texts)) + _MARGIN, figures)


def _halo(point: "Point", radius: float) -> Pill:
    """Those of a cluster run together, and show its ground."""
    right = point.x + INDENT + labels.width(labels.written(point.word), FONT_SIZE)
    colour = _blend(PAPER, mark(point.cluster).colour, _HALO_STRENGTH)
    return Pill(point.x + 2, right - MARK_RADIUS, point.y, radius, colour)


def _entry(text: str, x: float, y: float, cluster: int) -> Iterator[Figure]:
    colour, corners = mark(cluster)
    around = [(x + MARK_RADIUS * across, y + MARK_RADIUS * down) for across, down in corners]
    yield Shape(around, colour, _blend(colour, INK, 0.35))
    yield Text(text, x + INDENT, y)


def _centre(word: str, x: float, y: float) -> Iterator[Figure]:
    half = labels.centre_width(word) / 2 - HALO_RADIUS
    yield Pill(x - max(half, 0), x + max(half, 0), y, HALO_RADIUS, INK)
    yield Text(labels.written(word), x, y, CENTRE_FONT_SIZE, PAPER, bold=True, centred=True)


def _legend(drawn: "Map", top: float) -> Iterator[Figure]:
    sizes = Counter(point.cluster for point in drawn.points)
    names = [
        f"{', '.join(map(labels.written, words))} ({sizes[cluster]})"
        for cluster, words in enumerate(drawn.clusters)
    ]
    widest = max(labels.width(name, FONT_SIZE) for name in names) + _MARGIN
    columns = max(1, min(int(drawn.width // widest), 4))
    for cluster, name in enumerate(names):
        row, column = divmod(cluster, columns)
        x = _MARGIN + MARK_RADIUS + column * drawn.width / columns
        yield from _entry(name, x, top + row * _LEGEND_LINE, cluster)


def _blend(base: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
