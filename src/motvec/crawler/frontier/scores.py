"""The priority of a section or a host: a moving average of its new French words per page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from motvec.crawler import urls

UNTRIED = 100.0  # ranks after what is known to be good, and before what has given nothing
SITEMAPS = UNTRIED / 2  # they are read when the known sections are exhausted

_HUB = 0.9 * UNTRIED  # a page of links ranks just after the sections that it opens
_LIKELY_FRENCH = re.compile(rf"[/=]{urls.FRENCH}(?:[/&]|$)", re.IGNORECASE)
_DECAY = 0.7  # the weight of the old score in the average
_FIRST_DECAY = 0.3  # the same, while the score is only a guess
_MIN_WORDS = 5


@dataclass(kw_only=True)
class YieldStats:
    score: float = UNTRIED
    useful_pages: int = 0  # pages that brought new French
    useless_streak: int = 0  # consecutive pages that did not

    def record(self, words: int, led_to: Sequence["YieldStats"] = ()) -> None:
        """Count a page, with its new words and the sections that it links to.

        A page of links is not useless if they lead to French. If they open untried sections, as
        a list of languages does, its own section keeps its rank.
        """
        decay = _DECAY if self.useful_pages else _FIRST_DECAY
        is_hub = any(not (other.useful_pages or other.useless_streak) for other in led_to)
        self.score = decay * self.score + (1 - decay) * max(words, _HUB * is_hub)
        self.useful_pages += words >= _MIN_WORDS
        led_to_french = any(other.useful_pages and not other.useless_streak for other in led_to)
        self.useless_streak = 0 if words >= _MIN_WORDS or led_to_french else self.useless_streak + 1

    def is_given_up(self, patience: int) -> bool:
        """Each useful page allows two more useless ones, up to twenty times the patience."""
        return self.useless_streak >= min(patience + 2 * self.useful_pages, 20 * patience)


def initial_score(section: str) -> float:
    return 2 * UNTRIED if _LIKELY_FRENCH.search(section) else UNTRIED
