"""A map with its title and legend, as a list of primitives that SVG and PNG both render."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from motvec.vectors.maps import labels
from motvec.vectors.maps.labels import CENTRE_FONT_SIZE, FONT_SIZE, INDENT, MARKER_RADIUS
from motvec.vectors.maps.layout import Layout, Point
from motvec.vectors.maps.markers import Corners, marker

BACKGROUND = "#ffffff"
FOREGROUND = "#1d2129"
HALO_RADIUS = 14

_MUTED = "#5d6470"
_HALO_OPACITY = 0.16
MARGIN = 32
TITLE_HEIGHT = 76
_LEGEND_LINE = 22


class Pill(NamedTuple):
    """A horizontal bar with round ends."""

    left: float
    right: float
    y: float
    radius: float
    colour: str


class Polygon(NamedTuple):
    corners: Corners
    colour: str
    outline: str


class Text(NamedTuple):
    text: str
    x: float
    y: float  # of the middle of the line
    size: float = FONT_SIZE
    colour: str = FOREGROUND
    bold: bool = False
    centred: bool = False

    @property
    def baseline(self) -> float:
        return self.y + 0.33 * self.size

    @property
    def width(self) -> float:
        return labels.width(self.text, self.size, bold=self.bold)


Primitive = Pill | Polygon | Text


class Scene(NamedTuple):
    title: str
    width: int
    height: int
    items: list[Primitive]  # from the back to the front


def compose(layout: Layout) -> Scene:
    word = labels.label_text(layout.centre.word)
    title = Text(word, MARGIN, 38, 24, bold=True)
    method = f"t-SNE, n = {len(layout.points)}; k-means, k = {len(layout.clusters)}"
    caption = Text(method, MARGIN + title.width + 12, 42, colour=_MUTED)
    points = [p._replace(x=p.x + MARGIN, y=p.y + TITLE_HEIGHT) for p in layout.points]
    items: list[Primitive] = [
        *(_halo(point, HALO_RADIUS) for point in sorted(points, key=lambda p: p.cluster)),
        *(_halo(point, labels.LINE / 2) for point in points),  # over other clusters' halos
        *(f for p in points for f in _entry(labels.label_text(p.word), p.x, p.y, p.cluster)),
        *_centre(layout.centre.word, layout.centre.x + MARGIN, layout.centre.y + TITLE_HEIGHT),
        *_legend(layout, top=TITLE_HEIGHT + layout.height + 44),
        title,
        caption,
    ]
    texts = [item for item in items if isinstance(item, Text) and not item.centred]
    right = max(MARGIN + layout.width, *(text.x + text.width for text in texts))
    return Scene(word, int(right) + MARGIN, int(max(t.y for t in texts)) + MARGIN, items)


def _halo(point: Point, radius: float) -> Pill:
    """The halos of a cluster merge into one tinted background."""
    right = point.x + INDENT + labels.width(labels.label_text(point.word), FONT_SIZE)
    colour = _blend(BACKGROUND, marker(point.cluster).colour, _HALO_OPACITY)
    return Pill(point.x + 2, right - MARKER_RADIUS, point.y, radius, colour)


def _entry(text: str, x: float, y: float, cluster: int) -> Iterator[Primitive]:
    colour, corners = marker(cluster)
    around = [(x + MARKER_RADIUS * dx, y + MARKER_RADIUS * dy) for dx, dy in corners]
    yield Polygon(around, colour, _blend(colour, FOREGROUND, 0.35))
    yield Text(text, x + INDENT, y)


def _centre(word: str, x: float, y: float) -> Iterator[Primitive]:
    half = labels.centre_width(word) / 2 - HALO_RADIUS
    yield Pill(x - max(half, 0), x + max(half, 0), y, HALO_RADIUS, FOREGROUND)
    yield Text(labels.label_text(word), x, y, CENTRE_FONT_SIZE, BACKGROUND, bold=True, centred=True)


def _legend(layout: Layout, top: float) -> Iterator[Primitive]:
    sizes = Counter(point.cluster for point in layout.points)
    names = [
        f"{', '.join(map(labels.label_text, words))} ({sizes[cluster]})"
        for cluster, words in enumerate(layout.clusters)
    ]
    widest = max(labels.width(name, FONT_SIZE) for name in names) + MARGIN
    columns = max(1, min(int(layout.width // widest), 4))
    for cluster, name in enumerate(names):
        row, column = divmod(cluster, columns)
        x = MARGIN + MARKER_RADIUS + column * layout.width / columns
        yield from _entry(name, x, top + row * _LEGEND_LINE, cluster)


def _blend(base: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
