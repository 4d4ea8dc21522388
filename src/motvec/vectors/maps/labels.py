"""A label's text and its size in pixels, estimated without opening a font."""

import re
import unicodedata
from typing import NamedTuple

FONTS = ("Helvetica", "Arial", "Liberation Sans", "Arimo", "DejaVu Sans")
FONT_SIZE = 13
CENTRE_FONT_SIZE = 17
LINE = 16  # line height
MARKER_RADIUS = 4
INDENT = 8  # from the centre of a marker to its text
MAX_LETTERS = 32
BOLD = 1.15  # how much wider bold text runs

_GAP = 6
# Control characters, which XML forbids, and bidirectional overrides.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Advance widths in ems, for Helvetica and the fonts that share its metrics.
EMS = {
    letter: ems
    for ems, letters in {
        0.23: "ijl'’",
        0.28: "ftI .,:;!/\\[]|",
        0.34: "r-()",
        0.5: "cksvxyzJ",
        0.56: 'abdeghnopquL0123456789_#$€?"*',
        0.59: "<=>+~",
        0.67: "ABEFKPSTVXYZ&",
        0.73: "wCDHNRU",
        0.84: "mGMOQ",
        0.95: "œæW",
    }.items()
    for letter in letters
}
OTHER_EMS = 1.02  # an upper bound for the letters of other scripts


class Box(NamedTuple):
    """A label's extent around its point."""

    left: float
    right: float
    lines: int


def label_text(word: str) -> str:
    text = _UNPRINTABLE.sub("\ufffd", word)
    return text if len(text) <= MAX_LETTERS else f"{text[: MAX_LETTERS - 1]}…"


def width(text: str, size: float, *, bold: bool = False) -> float:
    ems = sum(EMS.get(letter, OTHER_EMS) for letter in _letters(text))
    return ems * size * (BOLD if bold else 1)


def is_measured(text: str) -> bool:
    """Whether `width` knows each letter, and so is more than an upper bound."""
    return all(letter in EMS for letter in _letters(text))


def _letters(text: str) -> list[str]:
    return [c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c)]


def centre_width(word: str) -> float:
    """The width of the pill behind the central word."""
    return width(label_text(word), CENTRE_FONT_SIZE, bold=True) + CENTRE_FONT_SIZE


def boxes(words: list[str]) -> list[Box]:
    """The first word is centred on its point, and each other one follows its marker."""
    half = centre_width(words[0]) / 2 + _GAP
    rights = (INDENT + width(label_text(word), FONT_SIZE) + _GAP for word in words[1:])
    return [Box(half, half, 3), *(Box(MARKER_RADIUS + 1, right, 1) for right in rights)]
