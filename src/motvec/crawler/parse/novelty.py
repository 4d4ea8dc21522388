"""An estimate of how many French words a page adds to the crawl."""

import re
from collections.abc import Callable

from motvec.crawler import urls
from motvec.pages.language import french_lines

_SAMPLES = 4  # parts of a page, each judged French or not by its longest passage
_SAMPLE_WORDS = 25
# Ignored when passages are compared: times on any page, and dates in a calendar.
_CLOCK = re.compile(r"[0-9]+[:.,h][0-9:]+")
_DATE = re.compile(
    r"\d+|\b(?:janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre"
    r"|décembre|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche)\b",
    re.IGNORECASE,
)


def new_french_words(passages: list[str], url: str, is_new: Callable[[str], bool]) -> int:
    """The French words of the passages that the crawl has not seen before."""
    changing = _DATE if urls.is_dated(url) else _CLOCK
    split = (words for passage in passages if len(words := passage.split()) > 2)
    new = [words for words in split if is_new(changing.sub("", " ".join(words)))]
    size = len(new) // _SAMPLES + 1
    parts = (new[start : start + size] for start in range(0, len(new), size))
    return sum(sum(map(len, part)) for part in parts if _is_french(part))


def _is_french(part: list[list[str]]) -> bool:
    return bool(french_lines([" ".join(max(part, key=len)[:_SAMPLE_WORDS])]))
