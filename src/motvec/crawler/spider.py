"""One step of a crawl: a link is skipped or fetched, and its response is stored and followed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from motvec.crawler import urls
from motvec.crawler.fetch.client import FetchError, PrivateAddressError
from motvec.crawler.fetch.politeness import MAX_REDIRECTS, Politeness
from motvec.crawler.frontier.hosts import Host
from motvec.crawler.frontier.queue import MAX_ATTEMPTS, Frontier, Section
from motvec.crawler.parse import page, sitemaps
from motvec.crawler.parse.novelty import new_french_words
from motvec.crawler.records import TEXT, Link, LinkKind, Response, SkipReason
from motvec.crawler.settings import CrawlSettings
from motvec.crawler.storage.store import Store
from motvec.pages.directives import AGENT, directives

_ROBOTS_ATTEMPTS = 5  # consecutive failures, after which a host backs off for long
_BARE_DOMAIN_ATTEMPTS = 2  # each of them tries four URLs
_HOST_ATTEMPTS = 8


class Spider:
    """Between a response and the end of its step nothing is awaited, so no commit splits a step."""

    def __init__(
        self, politeness: Politeness, frontier: Frontier, store: Store, settings: CrawlSettings
    ) -> None:
        self._politeness, self._frontier = politeness, frontier
        self._store, self._settings = store, settings

    @property
    def is_full(self) -> bool:
        limit = self._settings.max_pages
        return limit is not None and self._store.pages >= limit

    async def step(self, host: Host, link: Link, section: Section) -> None:
        """Fetch the link, or else one of the files of rules that must come before it."""
        crawl_delay = host.crawl_delay
        try:
            if (rules := self._politeness.rules(link.url)) is None:
                await self._fetch_robots(host, link)
            elif reason := rules.skip_reason(link.url):
                self._finish(host, link, reason)
            elif rules.tdm_rules is None:
                await self._politeness.fetch_tdmrep(link, host)
                host.recover()
            else:
                await self._fetch(host, link, section)
        except FetchError as error:
            host.back_off(f"tdmrep.json: {error}", _ROBOTS_ATTEMPTS, self._settings.delay)
        except PrivateAddressError:
            host.refused[SkipReason.PRIVATE] += 1
            self._frontier.forget(link)  # a private page may yet link to it
        self._frontier.save_host(host)
        if host.not_before > host.last_response or host.crawl_delay != crawl_delay:
            self._store.commit()  # a rerun must know that the host asked to wait
        self._store.commit_if_due()

    async def _fetch_robots(self, host: Host, link: Link) -> None:
        """A bare domain gives way to the first of its variants that responds."""
        is_bare = link.kind == LinkKind.BARE_DOMAIN
        errors: list[FetchError] = []
        for url in urls.variants(link.url) if is_bare else [link.url]:
            try:
                if self._politeness.rules(url) is None:
                    await self._politeness.fetch_robots(link._replace(url=url))
                host.recover()
            except FetchError as error:
                errors.append(error)
                if not error.status:
                    continue
                host.back_off(f"robots.txt: {error}", _ROBOTS_ATTEMPTS, self._settings.delay)
            if url != link.url:
                self._frontier.forget(link)  # the variant may redirect to it
                self._frontier.add([Link(url, trusted=link.trusted)])
            return
        attempts = _BARE_DOMAIN_ATTEMPTS if is_bare else _ROBOTS_ATTEMPTS
        host.back_off(f"robots.txt: {errors[0]}", attempts, self._settings.delay)

    async def _fetch(self, host: Host, link: Link, section: Section) -> None:
        limit = sitemaps.MAX_BYTES if link.is_sitemap else page.MAX_BYTES
        try:
            response = await self._politeness.get(
                link.url, limit, trusted=link.trusted, text_only=not link.is_sitemap
            )
        except FetchError as error:
            self._fail(host, link, section, error)
            return
        host.recover()
        if self.is_full:  # another host's page came first; this one waits for a higher limit
            return
        host.fetched += link.kind != LinkKind.GUESSED_SITEMAP
        reason: SkipReason | None
        if target := page.redirect_target(response):
            reason = self._redirect(host, link, response, target)
        elif link.is_sitemap:
            reason = self._read_sitemap(host, link, section, response)
        else:
            reason = self._read_page(host, link, section, response)
        self._finish(host, link, reason)

    def _fail(self, host: Host, link: Link, section: Section, error: FetchError) -> None:
        """After its last attempt a page waits for the next run, unless it gave HTTP 500."""
        self._frontier.count_attempt(link)
        is_guess = link.kind == LinkKind.GUESSED_SITEMAP
        if link.attempts + 1 >= MAX_ATTEMPTS or is_guess:
            host.fetched += not is_guess
            self._update_scores(host, section, 0)
            is_page_error = error.status == 500 and not error.retry_after
            if is_page_error or is_guess:
                self._finish(host, link, SkipReason.HTTP_ERROR)
            if is_page_error:
                host.recover()
                return
        host.back_off(str(error), _HOST_ATTEMPTS, self._settings.delay)

    def _finish(self, host: Host, link: Link, reason: SkipReason | None) -> None:
        self._frontier.finish(link)
        is_wrong_guess = link.kind == LinkKind.GUESSED_SITEMAP and reason != SkipReason.TOO_LARGE
        if reason and not is_wrong_guess:
            host.refused[reason] += 1

    def _redirect(self, host: Host, link: Link, response: Response, target: str) -> SkipReason:
        """The target is queued like any link, so the scope and its site's rules apply."""
        if not link.is_sitemap and not response.is_truncated:
            self._store.archives.write(response)
        if link.redirects >= MAX_REDIRECTS:
            return SkipReason.TOO_MANY_REDIRECTS
        if link.depth == 0 and not self._frontier.is_in_scope(urls.host_of(target)):
            host.moved_to = target
        kind = link.kind if link.is_sitemap else LinkKind.PAGE
        self._follow(
            host, [Link(target, kind, link.depth, link.redirects + 1, response.is_private)]
        )
        return SkipReason.REDIRECT

    def _read_sitemap(
        self, host: Host, link: Link, section: Section, response: Response
    ) -> SkipReason | None:
        if isinstance(content := page.read_content(response, sitemaps.MAX_BYTES), SkipReason):
            return content
        if response.media_type not in TEXT:
            self._store.archives.write(response)
        is_index = sitemaps.is_index(content)
        kind, depth = LinkKind.SITEMAP if is_index else LinkKind.PAGE, link.depth + is_index
        listed = sitemaps.locations(content)
        first = islice(listed, sitemaps.MAX_URLS)
        self._follow(host, _links(response, response.url, first, kind, depth))
        # An index counts as useless, since indexes of indexes may never end.
        section.useless_streak = section.useless_streak + 1 if is_index else 0
        self._frontier.save_section(section)
        return SkipReason.TOO_LARGE if any(listed) else None

    def _read_page(
        self, host: Host, link: Link, section: Section, response: Response
    ) -> SkipReason | None:
        if isinstance(parsed := page.read_page(response), SkipReason):
            if parsed == SkipReason.HTTP_ERROR and not response.is_truncated:
                self._store.archives.write(response)
            self._update_scores(host, section, 0)
            return parsed
        text, found = parsed
        meta = directives(response.headers.items(), found.metas, AGENT)
        base = urls.resolve(response.url, found.base) or response.url
        followed = [] if meta.nofollow else found.followed
        sections = self._follow(
            host, _links(response, base, followed, LinkKind.PAGE, link.depth + 1)
        )
        for reference in found.unfollowed + (found.followed if meta.nofollow else []):
            if url := urls.resolve(base, reference):
                self._count_skipped(host, url, SkipReason.NOFOLLOW)
        reason = (
            SkipReason.RESERVED if meta.reserved else SkipReason.NOINDEX if meta.noindex else None
        )
        words = 0 if reason else self._store_page(host, response, text)
        led_to = [self._frontier.section(key) for key in sections if key != section.key]
        self._update_scores(host, section, words, led_to)
        return reason

    def _store_page(self, host: Host, response: Response, text: list[str]) -> int:
        self._store.archives.write(response)
        words = new_french_words(text, response.url, self._store.is_new)
        for total in (host, self._store):
            total.pages += 1
            total.words += words
        return words

    def _update_scores(
        self, host: Host, section: Section, words: int, led_to: Sequence[Section] = ()
    ) -> None:
        for stats in (host, section):
            stats.record(words, led_to)
        self._frontier.save_section(section)

    def _follow(self, host: Host, links: Iterable[Link]) -> list[int]:
        return self._frontier.add(link for link in links if self._is_wanted(host, link))

    def _is_wanted(self, host: Host, link: Link) -> bool:
        if self._frontier.was_just_added(link):
            return False
        if not link.is_sitemap and (reason := urls.skip_reason(link.url)):
            self._count_skipped(host, link.url, reason)
            return False
        if not self._frontier.is_in_scope(urls.host_of(link.url)):  # it waits for a wider scope
            self._count_skipped(host, link.url, SkipReason.OUT_OF_SCOPE)
        return True

    def _count_skipped(self, host: Host, url: str, reason: SkipReason) -> None:
        if self._store.is_new(f"{reason} {url}"):
            host.refused[reason] += 1


def _links(
    response: Response, base: str, references: Iterable[str], kind: LinkKind, depth: int
) -> Iterator[Link]:
    for reference in references:
        if url := urls.resolve(base, reference):
            yield Link(url, kind, depth, 0, response.is_private)
