"""How much new French a page brings, and what that says of its section and its host."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from motvec.crawler import urls
from motvec.pages.language import french_lines

# Scores are in new French words a page. What is untried comes after what is known to be good,
# and before what has given nothing.
UNTRIED = 100.0
SITEMAPS = UNTRIED / 2  # they are read when the known sections run dry

_HUB = 0.9 * UNTRIED  # a list comes next after what it has opened
_LIKELY_FRENCH = re.compile(rf"[/=]{urls.FRENCH}(?:[/&]|$)", re.IGNORECASE)
_MEMORY = 0.7  # the share of a score that outlives a page
_FIRST_MEMORY = 0.3  # the same, while the score is only a guess
_LEAST_WORDS = 5
_SAMPLES = 4  # parts of a page, each judged French or not by its longest passage
_SAMPLE_WORDS = 25
_NOT_PROSE = ["head", "script", "style", "svg", "nav", "footer", "select", "pre"]
# What makes no passage new: in any page a time, and in a calendar a date.
_CLOCK = re.compile(r"[0-9]+[:.,h][0-9:]+")
_DATE = re.compile(
    r"\d+|\b(?:janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre"
    r"|décembre|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche)\b",
    re.IGNORECASE,
)


@dataclass(kw_only=True)
class Harvest:
    score: float = UNTRIED
    fruitful: int = 0  # pages that brought new French
    barren: int = 0  # pages in a row that did not

    def record(self, words: int, led_to: Sequence["Harvest"] = ()) -> None:
        """A page of links brings no text, but is not held against its section if they do.

        While its links open untried sections, as in a list of languages, its own keeps its rank.
        """
        memory = _MEMORY if self.fruitful else _FIRST_MEMORY
        is_hub = any(not (other.fruitful or other.barren) for other in led_to)
        self.score = memory * self.score + (1 - memory) * max(words, _HUB * is_hub)
        self.fruitful += words >= _LEAST_WORDS
        led_to_french = any(other.fruitful and not other.barren for other in led_to)
        self.barren = 0 if words >= _LEAST_WORDS or led_to_french else self.barren + 1

    def is_given_up(self, patience: int) -> bool:
        """Each good page of the past buys two more tries, up to twenty times the patience."""
        return self.barren >= min(patience + 2 * self.fruitful, 20 * patience)


def first_score(section: str) -> float:
    return 2 * UNTRIED if _LIKELY_FRENCH.search(section) else UNTRIED


def passages(root: LexborNode) -> list[str]:
    """The runs of text between a page's tags, menus aside. It leaves the tree without them.

    The corpus's extractor would cost more than all the rest of a visit, and is not needed:
    what is not the page's own has been seen on the pages before.
    """
    root.strip_tags(_NOT_PROSE)
    return root.text(separator="\0").split("\0")


def new_french_words(text: list[str], url: str, is_new: Callable[[str], bool]) -> int:
    """About how many French words stand in passages that the crawl had not seen."""
    changing = _DATE if urls.is_dated(url) else _CLOCK
    split = (words for passage in text if len(words := passage.split()) > 2)
    new = [words for words in split if is_new(changing.sub("", " ".join(words)))]
    size = len(new) // _SAMPLES + 1
    parts = (new[start : start + size] for start in range(0, len(new), size))
    return sum(sum(map(len, part)) for part in parts if _is_french(part))


def _is_french(part: list[list[str]]) -> bool:
    return bool(french_lines([" ".join(max(part, key=len)[:_SAMPLE_WORDS])]))
