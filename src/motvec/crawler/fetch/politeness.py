"""Every request goes through here: one at a time per host, after its delay, under its rules."""

import asyncio
import time
from functools import lru_cache
from weakref import WeakValueDictionary

from motvec.crawler import urls
from motvec.crawler.fetch.client import Fetcher, FetchError, PrivateAddressError
from motvec.crawler.fetch.robots import MAX_BYTES, ROBOTS, TDMREP, SiteRules
from motvec.crawler.frontier.hosts import MAX_WAIT, Host
from motvec.crawler.frontier.queue import Frontier
from motvec.crawler.parse import sitemaps
from motvec.crawler.parse.page import body_of, redirect_target
from motvec.crawler.records import HTML, Link, LinkKind, Response
from motvec.crawler.settings import CrawlSettings
from motvec.crawler.storage.store import Store

MAX_REDIRECTS = 5  # in a row, which is what RFC 9309 asks for robots.txt

_RULES_MAX_AGE = 86400  # seconds, by the same RFC
_TDMREP_ATTEMPTS = 3  # then it counts as absent, as TDMRep says


class Politeness:
    def __init__(
        self,
        fetcher: Fetcher,
        frontier: Frontier,
        store: Store,
        settings: CrawlSettings,
        resumed_at: float,
    ) -> None:
        """A host's delay is counted from `resumed_at` at the earliest."""
        self._fetcher, self._frontier, self._store = fetcher, frontier, store
        self._delay, self._resumed_at = settings.delay, resumed_at
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._parse = lru_cache(3 * settings.hosts)(SiteRules.parse)

    def next_request(self, host: Host) -> float:
        return host.next_request(self._delay, self._resumed_at)

    async def get(
        self, url: str, limit: int, *, trusted: bool, text_only: bool = False
    ) -> Response:
        # A redirect of robots.txt may lead to a host that another task is crawling.
        host = self._frontier.host(urls.host_of(url))
        async with self._locks.setdefault(host.name, asyncio.Lock()):
            while (wait := self.next_request(host) - time.time()) > 0:
                if wait > MAX_WAIT:
                    raise FetchError(f"{host.name} asks for a long wait")
                await asyncio.sleep(wait)
            try:
                return await self._fetcher.get(url, limit, trusted=trusted, text_only=text_only)
            except FetchError as error:
                if error.retry_after > 0:
                    host.not_before = time.time() + error.retry_after
                raise
            finally:
                host.last_response = time.time()
                self._frontier.save_host(host)

    def rules(self, url: str) -> SiteRules | None:
        """The cached rules of a URL's site; None if `fetch_robots` must come first."""
        origin = urls.origin_of(url)
        robots, tdmrep = (self._cached(origin + path) for path in (ROBOTS, TDMREP))
        return None if robots is None else self._parse(robots, tdmrep)

    async def fetch_robots(self, link: Link) -> None:
        """Read a site's robots.txt, and queue its sitemaps."""
        origin, host = urls.origin_of(link.url), self._frontier.host(urls.host_of(link.url))
        body, is_private = await self._get_rules_file(origin + ROBOTS, link.trusted)
        self._store.save_rules_file(origin + ROBOTS, body)
        site = self._parse(body)
        files = (self._store.rules_file(f"{s}://{host.name}{ROBOTS}", 0) for s in ("http", "https"))
        host.crawl_delay = max(self._parse(file).delay for file in files if file is not None)
        self._frontier.save_host(host)
        named = (urls.resolve(f"{origin}/", sitemap) for sitemap in site.robots.sitemaps)
        found = [(url, LinkKind.SITEMAP) for url in named if url]
        self._frontier.add(
            Link(url, kind, link.depth + 1, trusted=is_private)
            for url, kind in found or [(origin + sitemaps.DEFAULT_PATH, LinkKind.GUESSED_SITEMAP)]
        )

    async def fetch_tdmrep(self, link: Link, host: Host) -> None:
        """An opt-out holds even if robots.txt covers its file."""
        origin = urls.origin_of(link.url)
        try:
            body, _ = await self._get_rules_file(origin + TDMREP, link.trusted)
        except FetchError:
            if host.failures + 1 < _TDMREP_ATTEMPTS:
                raise
            body = b""
        self._store.save_rules_file(origin + TDMREP, body)

    async def _get_rules_file(self, url: str, trusted: bool) -> tuple[bytes, bool]:
        """The content, empty if there is none, and whether it came from a private address."""
        for redirects in range(MAX_REDIRECTS + 1):
            try:
                response = await self.get(url, MAX_BYTES, trusted=trusted)
            except PrivateAddressError:
                if redirects:
                    raise FetchError("redirected to a private address") from None
                raise
            trusted = response.is_private
            if target := redirect_target(response):
                url = target
            elif not response.is_success:
                break
            elif (body := body_of(response, MAX_BYTES)) is None:
                raise FetchError("the response cannot be decompressed")
            else:
                # Under another URL or as HTML, the corpus would take it for a page.
                if response.media_type not in HTML and url.endswith((ROBOTS, TDMREP)):
                    self._store.archives.write(response)
                return body, trusted
        return b"", trusted

    def _cached(self, url: str) -> bytes | None:
        return self._store.rules_file(url, since=time.time() - _RULES_MAX_AGE)
