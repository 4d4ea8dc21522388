"""A picture as PNG."""

from functools import cache
from io import BytesIO

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from motvec.vectors.maps.labels import FONTS
from motvec.vectors.maps.scene import PAPER, Picture, Pill, Shape, Text

SCALE = 2  # pixels for each of the map's: sharp in print, and on a fine screen

_FINE = 2 * SCALE  # Pillow smooths only text, so the rest is drawn larger and then reduced


def encode(picture: Picture) -> bytes:
    image = Image.new("RGB", (picture.width * _FINE, picture.height * _FINE), PAPER)
    pen = ImageDraw.Draw(image)
    for figure in picture.figures:
        if isinstance(figure, Pill):
            left, right, y, radius, colour = figure
            box = [_FINE * edge for edge in (left - radius, y - radius, right + radius, y + radius)]
            pen.rounded_rectangle(box, _FINE * radius, colour)
        elif isinstance(figure, Shape):
            corners = [(x * _FINE, y * _FINE) for x, y in figure.corners]
            pen.polygon(corners, figure.colour)
            pen.line([*corners, corners[0]], figure.outline, 3)
    image = image.reduce(_FINE // SCALE)
    pen = ImageDraw.Draw(image)
    for figure in picture.figures:
        if isinstance(figure, Text):
            _write(pen, figure)
    file = BytesIO()
    image.save(file, "png", dpi=(96 * SCALE, 96 * SCALE), compress_level=3)
    return file.getvalue()


def _write(pen: ImageDraw.ImageDraw, text: Text) -> None:
    """In a font that runs wider than Helvetica, the text shrinks to the room that it was given."""
    font = _font(text.size * SCALE, text.bold)
    if (length := font.getlength(text.text)) > (room := (text.width + 2) * SCALE):
        font = _font(max(1, int(font.size * room / length)), text.bold)
    place = (text.x * SCALE, text.baseline * SCALE)
    pen.text(place, text.text, text.colour, font, anchor="ms" if text.centred else "ls")


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    wanted = FontProperties(family=list(FONTS), weight="bold" if bold else "normal")
    return ImageFont.truetype(findfont(wanted), size)
