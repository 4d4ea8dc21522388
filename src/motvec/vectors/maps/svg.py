"""Render a scene as SVG, with text that can be searched and edited."""

from html import escape

from motvec.vectors.maps.labels import FONTS, is_measured
from motvec.vectors.maps.scene import BACKGROUND, Pill, Polygon, Primitive, Scene


def render(scene: Scene) -> bytes:
    title, width, height, items = scene
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{", ".join(FONTS)}, sans-serif">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" fill="{BACKGROUND}"/>',
        *map(_element, items),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _element(item: Primitive) -> str:
    if isinstance(item, Pill):
        left, right, y, radius, colour = item
        return (
            f'<rect x="{left - radius:.1f}" y="{y - radius:.1f}" rx="{radius}" '
            f'width="{right - left + 2 * radius:.1f}" height="{2 * radius}" fill="{colour}"/>'
        )
    if isinstance(item, Polygon):
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in item.corners)
        paint = f'fill="{item.colour}" stroke="{item.outline}" stroke-width="0.7"'
        return f'<polygon points="{corners}" {paint}/>'
    style = ' font-weight="bold"' * item.bold + ' text-anchor="middle"' * item.centred
    if is_measured(item.text):  # so that a wider font cannot cause overlaps
        style += f' textLength="{item.width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return (
        f'<text x="{item.x:.1f}" y="{item.baseline:.1f}" font-size="{item.size}" '
        f'fill="{item.colour}"{style}>{escape(item.text)}</text>'
    )
