"""One spelling for the many ways in which French is typed."""

import re
import unicodedata

APOSTROPHES = "'’‘ʼ´`′\x92"  # \x92 is Windows' apostrophe read as Latin-1

SAME_CHARACTER = {
    **dict.fromkeys(APOSTROPHES[1:], "'"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),  # invisible
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
    "\x9c": "œ",
    "\x8c": "Œ",
    "æ": "ae",  # Latin loans only, and mostly typed apart: ex aequo, curriculum vitae
    "Æ": "AE",
    "º": "°",  # nº 5
}
_VARIANT = re.compile(f"[{''.join(SAME_CHARACTER)}]")
# Where "oe" is one sound and French writes œ; not in moelle, coexister or poète.
LIGATURE = re.compile(
    r"oe(?=u|il|soph|cum[ée]n)|(?<![^\W_])oe(?=d[èéi]|no|str)|(?<=f)(?<![^\W_]f)oe(?=t)",
    re.IGNORECASE,
)
_ACCENT = re.compile("[\u0300-\u036f]")


def normalize(text: str, *, lowercase: bool) -> str:
    """Compose accents and settle apostrophes, hyphens and ligatures; accents stay."""
    text = _unify(text, lowercase)
    return LIGATURE.sub(lambda oe: "œ" if oe[0][0] == "o" else "Œ", text)


def fold_case(text: str) -> str:
    """The key under which case and typography no longer matter; côte and côté stay apart."""
    return _unify(text, lowercase=True).replace("œ", "oe")


def fold_accents(text: str) -> str:
    """The loose key without accents."""
    return _ACCENT.sub("", unicodedata.normalize("NFD", fold_case(text)))


def _unify(text: str, lowercase: bool) -> str:
    # Composed first, so that what follows sees both forms of an accented letter as one.
    text = unicodedata.normalize("NFC", text)
    text = _VARIANT.sub(lambda variant: SAME_CHARACTER[variant[0]], text)
    return unicodedata.normalize("NFC", text.lower() if lowercase else text)
