"""Where a crawl starts: URLs, bare domains, and files or rankings of them."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from motvec.crawler import urls
from motvec.crawler.fetch.addresses import is_private_host
from motvec.crawler.records import Link, LinkKind
from motvec.crawler.seed_files import ADDRESS, entries
from motvec.crawler.settings import CrawlSettings
from motvec.errors import FileError, MotvecError
from motvec.files.paths import AnyPath, as_text, is_url, one_or_several, user_path

_SITES_SHOWN = 3

log = logging.getLogger(__name__)


class Seeds:
    """Checked when made, and read again when iterated, as a ranking has a million rows."""

    def __init__(
        self, given: str | Iterable[str], file: AnyPath | None, settings: CrawlSettings
    ) -> None:
        self._given = list(map(_given, one_or_several(given)))
        self._file = None if file is None else user_path(file)
        self._settings = settings
        hosts = list(dict.fromkeys(urls.host_of(seed.url) for seed in self._given))
        self.may_be_public = not all(map(is_private_host, hosts))
        if self._file is not None:
            self._check(self._file)
        elif not hosts:
            raise MotvecError("Give an address to start from, or a file of them with --seeds.")
        others = ["other sites"] * (len(hosts) > _SITES_SHOWN)
        names = hosts[:_SITES_SHOWN] + others + ([as_text(self._file.name)] if self._file else [])
        self.description = ", ".join(names)

    def __iter__(self) -> Iterator[tuple[Link, bool]]:
        """Each seed, and whether its host joins the scope."""
        yield from ((seed, True) for seed in self._given)
        for _, seed in _read(self._file) if self._file else ():
            if seed and self._is_in_scope(seed):
                yield seed, not self._settings.suffixes

    def _is_in_scope(self, seed: Link) -> bool:
        return not self._settings.suffixes or self._settings.covers(urls.host_of(seed.url))

    def _check(self, file: Path) -> None:
        kept = outside = unread = first_unread = 0
        for line, seed in _read(file):
            if seed is None:
                unread, first_unread = unread + 1, first_unread or line
            elif self._is_in_scope(seed):
                kept += 1
                self.may_be_public |= not is_private_host(urls.host_of(seed.url))
            else:
                outside += 1
        if not kept and not outside:
            raise FileError(file, "no address here. Write a URL or a domain on each line.")
        if not kept and not self._given:
            raise FileError(file, f"none of its {outside:,} seeds is in {self._settings.scope}.")
        if unread:
            message = (
                "%s: lines left out for want of an http or https address: %s (first: line %s)."
            )
            log.warning(message, file, f"{unread:,}", first_unread)
        if outside:
            log.info("%s: seeds in scope: %s; out of it: %s.", file, f"{kept:,}", f"{outside:,}")


def _given(text: AnyPath) -> Link:
    if not isinstance(text, str) or (not is_url(text) and os.path.isfile(text)):  # noqa: PTH113
        raise MotvecError(f"{text} is a file, not an address. Give it with --seeds.")
    is_address = is_url(text.strip()) or ADDRESS.fullmatch(text.strip())
    if not is_address or (seed := _seed(text.strip(), is_ranked=False)) is None:
        raise MotvecError(f"{text!r} is not an address such as https://example.fr or example.fr.")
    return seed


def _seed(address: str, is_ranked: bool) -> Link | None:
    has_port = re.search(r"^[^/?]*:(?!443\b)\d", address)
    scheme = "" if is_url(address) else "http://" if has_port else "https://"
    if (url := urls.resolve("", scheme + address)) is None or len(url) > urls.MAX_LENGTH:
        return None
    # The domains of a ranking are not the user's own, and some of them point to 127.0.0.1.
    trusted = not is_ranked or is_private_host(urls.host_of(url))
    kind = LinkKind.BARE_DOMAIN if scheme == "https://" else LinkKind.PAGE
    return Link(url, kind, trusted=trusted)


def _read(path: Path) -> Iterator[tuple[int, Link | None]]:
    """Each seed with its line, and None for a line that should have held one."""
    for line, address, is_ranked in entries(path):
        yield line, None if address is None else _seed(address, is_ranked)
