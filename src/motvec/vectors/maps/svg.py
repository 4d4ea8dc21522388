"""A picture as SVG, whose words can be searched and edited."""

from html import escape

from motvec.vectors.maps.labels import FONTS, is_measured
from motvec.vectors.maps.scene import PAPER, Figure, Picture, Pill, Shape


def encode(picture: Picture) -> bytes:
    title, width, height, figures = picture
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{", ".join(FONTS)}, sans-serif">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        *map(_element, figures),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _element(figure: Figure) -> str:
    if isinstance(figure, Pill):
        left, right, y, radius, colour = figure
        return (
            f'<rect x="{left - radius:.1f}" y="{y - radius:.1f}" rx="{radius}" '
            f'width="{right - left + 2 * radius:.1f}" height="{2 * radius}" fill="{colour}"/>'
        )
    if isinstance(figure, Shape):
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in figure.corners)
        paint = f'fill="{figure.colour}" stroke="{figure.outline}" stroke-width="0.7"'
        return f'<polygon points="{corners}" {paint}/>'
    style = ' font-weight="bold"' * figure.bold + ' text-anchor="middle"' * figure.centred
    if is_measured(figure.text):  # so that it keeps to its room in a wider font
        style += f' textLength="{figure.width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return (
        f'<text x="{figure.x:.1f}" y="{figure.baseline:.1f}" font-size="{figure.size}" '
        f'fill="{figure.colour}"{style}>{escape(figure.text)}</text>'
    )
