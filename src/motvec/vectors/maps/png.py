"""Render a scene as PNG, in a font that is installed with motvec."""

from functools import cache
from importlib.resources import files
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from motvec.vectors.maps.scene import BACKGROUND, Pill, Polygon, Scene, Text

SCALE = 2  # image pixels per map pixel, for print and high-density screens

_DRAFT = 2 * SCALE  # Pillow antialiases only text, so shapes are drawn larger and then reduced
_FONT = files("fontpkg_arimo") / "files" / "Arimo[wght].ttf"


def render(scene: Scene) -> bytes:
    image = Image.new("RGB", (scene.width * _DRAFT, scene.height * _DRAFT), BACKGROUND)
    draw = ImageDraw.Draw(image)
    for item in scene.items:
        if isinstance(item, Pill):
            left, right, y, radius, colour = item
            box = [_DRAFT * at for at in (left - radius, y - radius, right + radius, y + radius)]
            draw.rounded_rectangle(box, _DRAFT * radius, colour)
        elif isinstance(item, Polygon):
            corners = [(x * _DRAFT, y * _DRAFT) for x, y in item.corners]
            draw.polygon(corners, item.colour)
            draw.line([*corners, corners[0]], item.outline, 3)
    image = image.reduce(_DRAFT // SCALE)
    draw = ImageDraw.Draw(image)
    for item in scene.items:
        if isinstance(item, Text):
            _draw_text(draw, item)
    file = BytesIO()
    image.save(file, "png", dpi=(96 * SCALE, 96 * SCALE), compress_level=3)
    return file.getvalue()


def _draw_text(draw: ImageDraw.ImageDraw, text: Text) -> None:
    """Text that is wider than its estimate shrinks to fit, so that labels never overlap."""
    font = _font(text.size * SCALE, text.bold)
    if (length := font.getlength(text.text)) > (room := (text.width + 2) * SCALE):
        font = _font(max(1, int(font.size * room / length)), text.bold)
    position = (text.x * SCALE, text.baseline * SCALE)
    draw.text(position, text.text, text.colour, font, anchor="ms" if text.centred else "ls")


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(str(_FONT), size)
    font.set_variation_by_axes([700 if bold else 400])
    return font
