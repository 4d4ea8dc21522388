"""A site's rules: robots.txt (RFC 9309) and tdmrep.json (TDMRep)."""

import json
import re
from dataclasses import dataclass
from typing import Self

from protego import Protego

from motvec.crawler.records import SkipReason
from motvec.pages.directives import AGENT

ROBOTS = "/robots.txt"
TDMREP = "/.well-known/tdmrep.json"
MAX_BYTES = 512 << 10  # of either file; the RFC asks for 500 KiB at least

# Sites copy the whole user agent from their logs, and only its name should count.
_VERSIONED = re.compile(rf"(?i)(user.?agent[ \t:]++{AGENT})[/ ][^\r\n]*")


@dataclass(frozen=True)
class SiteRules:
    robots: Protego
    # A path pattern, and whether mining is reserved there. None until tdmrep.json is fetched.
    tdm_rules: list[tuple[Protego, bool]] | None

    @classmethod
    def parse(cls, robots: bytes, tdmrep: bytes | None = None) -> Self:
        if len(robots) > MAX_BYTES:  # half a rule could allow what the whole one does not
            robots = robots[:MAX_BYTES].rpartition(b"\n")[0]
        text = _VERSIONED.sub(r"\1", robots.decode("utf-8-sig", errors="replace"))
        return cls(Protego.parse(text), None if tdmrep is None else _tdm_rules(tdmrep))

    def skip_reason(self, url: str) -> SkipReason | None:
        if not self.robots.can_fetch(url, AGENT):
            return SkipReason.ROBOTS
        # Unlike in robots.txt, the first match decides.
        for pattern, is_reserved in self.tdm_rules or ():
            if not pattern.can_fetch(url, AGENT):
                return SkipReason.RESERVED if is_reserved else None
        return None

    @property
    def delay(self) -> float:
        return self.robots.crawl_delay(AGENT) or 0.0


def _tdm_rules(file: bytes) -> list[tuple[Protego, bool]]:
    try:
        rules = json.loads(file)
    except (ValueError, RecursionError):  # most often a soft 404
        return []
    # Locations are written as in robots.txt, so its parser matches them.
    return [
        (
            Protego.parse(f"User-agent: *\nDisallow: {rule['location']}"),
            rule["tdm-reservation"] in (1, "1"),
        )
        for rule in (rules if isinstance(rules, list) else [rules])
        if isinstance(rule, dict) and {"location", "tdm-reservation"} <= rule.keys()
    ]
