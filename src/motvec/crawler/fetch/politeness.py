"""Every request goes through here: one at a time for a host, in its time, under its rules."""

import asyncio
import time
from collections.abc import Callable
from functools import lru_cache
from weakref import WeakValueDictionary

from motvec.crawler import urls
from motvec.crawler.fetch import robots as rules
from motvec.crawler.fetch.client import HTML, Answer, Fetcher, PrivateAddressError, TroubleError
from motvec.crawler.fetch.robots import RESERVATIONS, ROBOTS, Rules
from motvec.crawler.frontier.hosts import MAX_WAIT, Host
from motvec.crawler.frontier.queue import Frontier, Kind, Link
from motvec.crawler.parse import sitemaps
from motvec.crawler.settings import CrawlSettings
from motvec.crawler.storage.store import Store

MAX_REDIRECTS = 5  # in a row, which is what RFC 9309 asks for robots.txt

_RULES_SECONDS = 86400  # after which the RFC wants robots.txt read again
_RESERVATION_TRIES = 3  # TDMRep takes a file that cannot be had for one that is not there


class Politeness:
    def __init__(
        self,
        fetcher: Fetcher,
        frontier: Frontier,
        store: Store,
        settings: CrawlSettings,
        since: float,
    ) -> None:
        """A host's delay is counted from `since` at the earliest."""
        self._fetcher, self._frontier, self._store = fetcher, frontier, store
        self._delay, self._since = settings.delay, since
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._parse = lru_cache(3 * settings.hosts)(Rules.parse)

    def next_request(self, host: Host) -> float:
        return host.next_request(self._delay, self._since)

    async def get(self, url: str, limit: int, *, trusted: bool, text_only: bool = False) -> Answer:
        # A redirect of robots.txt may lead to a host that another task is crawling.
        host = self._frontier.host(urls.host_of(url))
        async with self._turns.setdefault(host.name, asyncio.Lock()):
            while (wait := self.next_request(host) - time.time()) > 0:
                if wait > MAX_WAIT:
                    raise TroubleError(f"{host.name} asks for a long wait")
                await asyncio.sleep(wait)
            try:
                return await self._fetcher.get(url, limit, trusted=trusted, text_only=text_only)
            except TroubleError as trouble:
                if trouble.retry_after > 0:
                    host.not_before = time.time() + trouble.retry_after
                raise
            finally:
                host.last_answer = time.time()
                self._frontier.save_host(host)

    def rules(self, link: Link) -> Rules | None:
        """The rules of a link's site, if they are all known."""
        origin = urls.origin_of(link.url)
        robots, reservations = (self._fresh(origin + path) for path in (ROBOTS, RESERVATIONS))
        return None if robots is None or reservations is None else self._parse(robots, reservations)

    async def learn_rules(self, link: Link, host: Host) -> None:
        """Fetch one of the files that `rules` lacks."""
        origin = urls.origin_of(link.url)
        if (robots := self._fresh(origin + ROBOTS)) is None:
            await self._learn_robots(origin, link, host)
        else:
            await self._learn_reservations(origin, link, host, self._parse(robots))

    async def _learn_robots(self, origin: str, link: Link, host: Host) -> None:
        body, is_private = await self._file(origin + ROBOTS, link.trusted, lambda _: True)
        self._store.keep_file(origin + ROBOTS, body)
        site = self._parse(body)
        files = (self._store.file(f"{s}://{host.name}{ROBOTS}", 0) for s in ("http", "https"))
        host.crawl_delay = max(self._parse(file).delay for file in files if file is not None)
        named = (urls.resolve(f"{origin}/", sitemap) for sitemap in site.robots.sitemaps)
        found = [(url, Kind.SITEMAP) for url in named if url]
        self._frontier.add(
            Link(url, kind, link.depth + 1, trusted=is_private)
            for url, kind in found or [(origin + sitemaps.USUAL_PATH, Kind.GUESSED_SITEMAP)]
        )

    async def _learn_reservations(self, origin: str, link: Link, host: Host, site: Rules) -> None:
        def is_allowed(url: str) -> bool:
            return urls.origin_of(url) == origin and site.refusal(url) is None

        try:
            body, _ = await self._file(origin + RESERVATIONS, link.trusted, is_allowed)
        except TroubleError:
            if host.failures + 1 < _RESERVATION_TRIES:
                raise
            body = b""
        self._store.keep_file(origin + RESERVATIONS, body)

    async def _file(
        self, url: str, trusted: bool, is_allowed: Callable[[str], bool]
    ) -> tuple[bytes, bool]:
        """A file of rules, empty if there is none, and whether it came from a private address."""
        for redirects in range(MAX_REDIRECTS + 1):
            if not is_allowed(url):
                break
            try:
                answer = await self.get(url, rules.MAX_BYTES, trusted=trusted)
            except PrivateAddressError:
                if redirects:
                    raise TroubleError("redirected to a private address") from None
                raise
            trusted = answer.is_private
            if target := answer.redirect:
                url = target
            elif not answer.is_success:
                break
            elif (body := answer.content(rules.MAX_BYTES)) is None:
                raise TroubleError("the answer cannot be decompressed")
            else:
                # What could pass for a page is not the crawl's to store.
                if answer.media not in HTML and url.endswith((ROBOTS, RESERVATIONS)):
                    self._store.archive(answer)
                return body, trusted
        return b"", trusted

    def _fresh(self, url: str) -> bytes | None:
        return self._store.file(url, since=time.time() - _RULES_SECONDS)
