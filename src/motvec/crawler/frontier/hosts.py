"""A host: what it has given, and when it may be asked again."""

import json
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from motvec.crawler.frontier.scores import Harvest
from motvec.crawler.records import Refusal
from motvec.crawler.settings import CrawlSettings

MAX_WAIT = 300.0  # seconds; a crawl with nothing else to do ends, and leaves the host waiting
FIRST_REST = 1.0

_HOST_PATIENCE = 4  # times a section's
_LONG_REST = 900.0
_LONGEST_REST = 7 * 86400.0


@dataclass(kw_only=True)
class Host(Harvest):
    """Times are in seconds since 1970, so that they hold from one run to the next."""

    name: str
    fetched: int = 0  # pages and sitemaps asked for
    pages: int = 0  # stored
    words: int = 0
    refused: Counter[str] = field(default_factory=Counter)
    crawl_delay: float = 0.0
    last_answer: float = 0.0
    not_before: float = 0.0  # by the host's own Retry-After
    due: float = 0.0  # until when the schedule leaves it alone
    failures: int = 0  # in a row
    trouble: str | None = None  # the cause of the last of them
    moved_to: str | None = None  # where a seed redirects, if that is out of scope

    @classmethod
    def from_json(cls, name: str, state: str | None) -> Self:
        fields = json.loads(state or "{}")
        return cls(**fields | {"name": name, "refused": Counter(fields.get("refused"))})

    def to_json(self) -> str:
        return json.dumps(vars(self))

    def next_request(self, delay: float, since: float) -> float:
        """`since` is when a killed run may have made a request that left no trace."""
        return max(max(self.last_answer, since) + max(delay, self.crawl_delay), self.not_before)

    def back_off(self, cause: str, tries: int, delay: float) -> None:
        """Rest for 1, 2, 4... seconds; after so many `tries`, for 15, 30, 60... minutes."""
        self.failures, self.trouble = self.failures + 1, cause
        self.score /= 2
        if self.failures < tries:
            rest = delay + FIRST_REST * 2.0 ** (self.failures - 1)
        else:
            rest = min(_LONG_REST * 2.0 ** min(self.failures - tries, 10), _LONGEST_REST)
        self.due = max(time.time() + rest, self.not_before)

    def recover(self) -> None:
        self.failures, self.trouble = 0, None

    def refusal(self, settings: CrawlSettings) -> Refusal | None:
        """Why nothing more is asked of this host, if so."""
        if self.fetched >= settings.max_host_pages:
            return Refusal.HOST_FULL
        return Refusal.BARREN if self.is_given_up(_HOST_PATIENCE * settings.patience) else None
