"""A map with its title and legend, as SVG whose text can be searched and edited."""

from collections import Counter
from html import escape

from motvec.vectors.maps import labels
from motvec.vectors.maps.labels import CENTRE_FONT_SIZE, FONT_SIZE, INDENT, MARKER_RADIUS
from motvec.vectors.maps.layout import Layout, Point
from motvec.vectors.maps.markers import marker

HALO_RADIUS = 14
MARGIN = 32
TITLE_HEIGHT = 76

_BACKGROUND, _FOREGROUND, _MUTED = "#ffffff", "#1d2129", "#5d6470"
_HALO_OPACITY = 0.16
_TITLE_SIZE = 24
_LEGEND_LINE = 22


def render(layout: Layout) -> str:
    word = labels.label_text(layout.centre.word)
    method = f"t-SNE, n = {len(layout.points)}; k-means, k = {len(layout.clusters)}"
    method_x = MARGIN + labels.width(word, _TITLE_SIZE, bold=True) + 12
    points = [p._replace(x=p.x + MARGIN, y=p.y + TITLE_HEIGHT) for p in layout.points]
    legend = _legend(layout, top=TITLE_HEIGHT + layout.height + 44)
    entries = [*(p._replace(word=labels.label_text(p.word)) for p in points), *legend]
    right = max(MARGIN + layout.width, method_x + labels.width(method, FONT_SIZE))
    width, height = int(max(right, *map(_right, legend))) + MARGIN, legend[-1].y + MARGIN
    labelled = entries[: len(points)]
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{", ".join(labels.FONTS)}, sans-serif">',
        f"<title>{escape(word)}</title>",
        f'<rect width="{width}" height="{height}" fill="{_BACKGROUND}"/>',
        *(_halo(point, HALO_RADIUS) for point in sorted(labelled, key=lambda p: p.cluster)),
        *(_halo(point, labels.LINE / 2) for point in labelled),  # over other clusters' halos
        *map(_entry, entries),
        _centre(word, layout.centre.x + MARGIN, layout.centre.y + TITLE_HEIGHT),
        _text(word, MARGIN, 38, _TITLE_SIZE, bold=True),
        _text(method, method_x, 42, colour=_MUTED),
        "</svg>\n",
    ]
    return "\n".join(elements)


def _legend(layout: Layout, top: int) -> list[Point]:
    sizes = Counter(point.cluster for point in layout.points)
    names = [
        f"{', '.join(map(labels.label_text, words))} ({sizes[cluster]})"
        for cluster, words in enumerate(layout.clusters)
    ]
    widest = max(labels.width(name, FONT_SIZE) for name in names) + MARGIN
    columns = max(1, min(int(layout.width // widest), 4))
    left, step = MARGIN + MARKER_RADIUS, layout.width // columns
    return [
        Point(name, left + n % columns * step, top + n // columns * _LEGEND_LINE, n, 0)
        for n, name in enumerate(names)
    ]


def _right(point: Point) -> float:
    return point.x + INDENT + labels.width(point.word, FONT_SIZE)


def _halo(point: Point, radius: float) -> str:
    """The halos of a cluster merge into one tinted background."""
    colour = _blend(_BACKGROUND, marker(point.cluster).colour, _HALO_OPACITY)
    return _pill(point.x + 2, _right(point) - MARKER_RADIUS, point.y, radius, colour)


def _entry(point: Point) -> str:
    (text, x, y, *_), (colour, corners) = point, marker(point.cluster)
    around = (f"{x + MARKER_RADIUS * dx:.1f},{y + MARKER_RADIUS * dy:.1f}" for dx, dy in corners)
    paint = f'fill="{colour}" stroke="{_blend(colour, _FOREGROUND, 0.35)}" stroke-width="0.7"'
    return f'<polygon points="{" ".join(around)}" {paint}/>\n{_text(text, x + INDENT, y)}'


def _centre(word: str, x: float, y: float) -> str:
    half = max(0, labels.centre_width(word) / 2 - HALO_RADIUS)
    left = x - labels.width(word, CENTRE_FONT_SIZE, bold=True) / 2
    text = _text(word, left, y, CENTRE_FONT_SIZE, _BACKGROUND, bold=True)
    return f"{_pill(x - half, x + half, y, HALO_RADIUS, _FOREGROUND)}\n{text}"


def _pill(left: float, right: float, y: float, radius: float, colour: str) -> str:
    return (
        f'<rect x="{left - radius:.1f}" y="{y - radius:.1f}" rx="{radius}" '
        f'width="{right - left + 2 * radius:.1f}" height="{2 * radius}" fill="{colour}"/>'
    )


def _text(
    text: str,
    x: float,
    y: float,
    size: int = FONT_SIZE,
    colour: str = _FOREGROUND,
    bold: bool = False,
) -> str:
    """`y` is the middle of the line."""
    style = f'font-size="{size}" fill="{colour}"' + ' font-weight="bold"' * bold
    if labels.is_measured(text):  # so that a wider font cannot cause overlaps
        length = labels.width(text, size, bold=bold)
        style += f' textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{x:.1f}" y="{y + 0.33 * size:.1f}" {style}>{escape(text)}</text>'


def _blend(base: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
