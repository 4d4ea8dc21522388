"""What a page asks of robots, in its headers and its META tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

AGENT = "motvec"  # the name under which robots.txt and META tags address us

# Before a colon, these name a setting. Any other name there is a robot's.
_SETTINGS = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_LABELLED = re.compile(r"\s*([a-z][\w.-]*)\s*:(.*)")


class Directives(NamedTuple):
    noindex: bool
    nofollow: bool
    reserved: bool  # text and data mining, by TDMRep or by the informal "noai"


def directives(
    headers: Iterable[tuple[str, str]], metas: Iterable[tuple[str, str]], agent: str
) -> Directives:
    words: set[str] = set()
    reserved = False
    for raw_name, raw_value in chain(headers, metas):  # TDMRep lets a tag overrule a header
        name, value = raw_name.strip().lower(), raw_value.strip().lower()
        if name in ("x-robots-tag", "robots", agent):
            words.update(_words_for(agent, value))
        elif name == "tdm-reservation" and value in ("0", "1"):
            reserved = value == "1"
    return Directives(
        noindex=bool(words & {"noindex", "none"}),
        nofollow=bool(words & {"nofollow", "none"}),
        reserved=reserved or "noai" in words,
    )


def _words_for(agent: str, value: str) -> Iterator[str]:
    """Those of a list such as "noarchive, otherbot: noindex, nofollow" that concern `agent`."""
    is_ours = True
    for part in re.split(r"[,;]", value):
        if labelled := _LABELLED.match(part):
            if labelled[1] in _SETTINGS:
                continue
            is_ours, part = labelled[1] == agent, labelled[2]
        if is_ours:
            yield from part.split()
