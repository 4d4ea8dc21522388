"""One step of a crawl: a link is refused or fetched, and its answer is stored and followed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from motvec.crawler import urls
from motvec.crawler.fetch.client import HTML, TEXT, Answer, PrivateAddressError, TroubleError
from motvec.crawler.fetch.politeness import MAX_REDIRECTS, Politeness
from motvec.crawler.frontier.hosts import Host
from motvec.crawler.frontier.queue import TRIES, Frontier, Kind, Link, Section
from motvec.crawler.frontier.scores import new_french_words, passages
from motvec.crawler.parse import sitemaps
from motvec.crawler.records import Refusal
from motvec.crawler.settings import AGENT, CrawlSettings
from motvec.crawler.storage.store import Store
from motvec.pages.directives import directives
from motvec.pages.links import Links, read_links
from motvec.pages.parsing import parse
from motvec.pages.text import decode

MAX_PAGE_BYTES = 16 << 20  # before and after decompression

_RULES_TRIES = 5  # failures in a row, after which a host gets a long rest
_HOST_TRIES = 8


class Visitor:
    """Between an answer and the end of its step nothing is awaited, so no commit splits a step."""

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
        """Make one request at most, redirects of robots.txt aside."""
        crawl_delay = host.crawl_delay
        try:
            if (rules := self._politeness.rules(link)) is None:
                await self._learn_rules(host, link)
            elif refusal := rules.refusal(link.url):
                self._finish(host, link, refusal)
            else:
                await self._fetch(host, link, section)
        except PrivateAddressError:
            host.refused[Refusal.PRIVATE] += 1
            self._frontier.forget(link)  # a private page may yet link to it
        self._frontier.save_host(host)
        if host.not_before > host.last_answer or host.crawl_delay != crawl_delay:
            self._store.commit()  # a rerun must know of a wish to wait
        self._store.commit_if_due()

    async def _learn_rules(self, host: Host, link: Link) -> None:
        try:
            await self._politeness.learn_rules(link, host)
            host.recover()
        except TroubleError as trouble:
            if link.kind == Kind.BARE_DOMAIN and not trouble.status:
                self._frontier.finish(link)
                self._frontier.add(
                    [Link(f"http://{link.url.split('/', 2)[2]}", trusted=link.trusted)]
                )
            else:
                host.back_off(f"robots.txt: {trouble}", _RULES_TRIES, self._settings.delay)

    async def _fetch(self, host: Host, link: Link, section: Section) -> None:
        limit = sitemaps.MAX_BYTES if link.is_sitemap else MAX_PAGE_BYTES
        try:
            answer = await self._politeness.get(
                link.url, limit, trusted=link.trusted, text_only=not link.is_sitemap
            )
        except TroubleError as trouble:
            self._fail(host, link, section, trouble)
            return
        host.recover()
        if self.is_full:  # another host's page came first; this one waits for a higher limit
            return
        host.fetched += link.kind != Kind.GUESSED_SITEMAP
        refusal: Refusal | None
        if answer.redirect:
            refusal = self._redirect(host, link, answer, answer.redirect)
        elif link.is_sitemap:
            refusal = self._read_sitemap(host, link, section, answer)
        else:
            refusal = self._read_page(host, link, section, answer)
        self._finish(host, link, refusal)

    def _fail(self, host: Host, link: Link, section: Section, trouble: TroubleError) -> None:
        """After its last try, a page waits for the next run, unless the fault is its own."""
        self._frontier.count_attempt(link)
        is_guess = link.kind == Kind.GUESSED_SITEMAP
        if link.attempts + 1 >= TRIES or is_guess:
            host.fetched += not is_guess
            self._reap(host, section, 0)
            is_own_fault = trouble.status == 500 and not trouble.retry_after
            if is_own_fault or is_guess:
                self._finish(host, link, Refusal.HTTP_ERROR)
            if is_own_fault:
                host.recover()
                return
        host.back_off(str(trouble), _HOST_TRIES, self._settings.delay)

    def _finish(self, host: Host, link: Link, refusal: Refusal | None) -> None:
        self._frontier.finish(link)
        is_wrong_guess = link.kind == Kind.GUESSED_SITEMAP and refusal != Refusal.TOO_LARGE
        if refusal and not is_wrong_guess:
            host.refused[refusal] += 1

    def _redirect(self, host: Host, link: Link, answer: Answer, target: str) -> Refusal:
        """Its target waits like any link, and so meets the scope and the rules of its own site."""
        if not link.is_sitemap and not answer.is_cut:
            self._store.archive(answer)
        if link.redirects >= MAX_REDIRECTS:
            return Refusal.TOO_MANY_REDIRECTS
        if link.depth == 0 and not self._frontier.is_in_scope(urls.host_of(target)):
            host.moved_to = target
        kind = link.kind if link.is_sitemap else Kind.PAGE
        self._follow(host, [Link(target, kind, link.depth, link.redirects + 1, answer.is_private)])
        return Refusal.REDIRECT

    def _read_sitemap(
        self, host: Host, link: Link, section: Section, answer: Answer
    ) -> Refusal | None:
        if isinstance(content := _content(answer, sitemaps.MAX_BYTES), Refusal):
            return content
        if answer.media not in TEXT:
            self._store.archive(answer)
        is_index = sitemaps.is_index(content)
        kind, depth = (Kind.SITEMAP, link.depth + 1) if is_index else (Kind.PAGE, link.depth)
        listed = sitemaps.locations(content)
        first = islice(listed, sitemaps.MAX_ADDRESSES)
        self._follow(host, _links(answer, answer.url, first, kind, depth))
        section.barren = section.barren + 1 if is_index else 0  # indexes of indexes may not end
        self._frontier.save_section(section)
        return Refusal.TOO_LARGE if any(listed) else None

    def _read_page(
        self, host: Host, link: Link, section: Section, answer: Answer
    ) -> Refusal | None:
        page = _page(answer)
        if isinstance(page, Refusal):
            if page == Refusal.HTTP_ERROR and not answer.is_cut:
                self._store.archive(answer)
            self._reap(host, section, 0)
            return page
        text, found = page
        wishes = directives(answer.headers.items(), found.metas, AGENT)
        base = urls.resolve(answer.url, found.base) or answer.url
        followed = [] if wishes.nofollow else found.followed
        sections = self._follow(host, _links(answer, base, followed, Kind.PAGE, link.depth + 1))
        for reference in found.unfollowed + (found.followed if wishes.nofollow else []):
            if url := urls.resolve(base, reference):
                self._refuse_link(host, url, Refusal.NOFOLLOW)
        refusal = (
            Refusal.RESERVED if wishes.reserved else Refusal.NOINDEX if wishes.noindex else None
        )
        words = 0 if refusal else self._keep(host, answer, text)
        led_to = [self._frontier.section(key) for key in sections if key != section.key]
        self._reap(host, section, words, led_to)
        return refusal

    def _keep(self, host: Host, answer: Answer, text: list[str]) -> int:
        self._store.archive(answer)
        words = new_french_words(text, answer.url, self._store.is_new)
        for total in (host, self._store):
            total.pages += 1
            total.words += words
        return words

    def _reap(
        self, host: Host, section: Section, words: int, led_to: Sequence[Section] = ()
    ) -> None:
        for harvest in (host, section):
            harvest.record(words, led_to)
        self._frontier.save_section(section)

    def _follow(self, host: Host, links: Iterable[Link]) -> list[int]:
        return self._frontier.add(link for link in links if self._is_wanted(host, link))

    def _is_wanted(self, host: Host, link: Link) -> bool:
        if self._frontier.was_just_added(link):
            return False
        if not link.is_sitemap and (fault := urls.fault_of(link.url)):
            self._refuse_link(host, link.url, fault)
            return False
        if not self._frontier.is_in_scope(urls.host_of(link.url)):  # it waits for a wider scope
            self._refuse_link(host, link.url, Refusal.OUT_OF_SCOPE)
        return True

    def _refuse_link(self, host: Host, url: str, refusal: Refusal) -> None:
        if self._store.is_new(f"{refusal} {url}"):
            host.refused[refusal] += 1


def _links(
    answer: Answer, base: str, references: Iterable[str], kind: Kind, depth: int
) -> Iterator[Link]:
    for reference in references:
        if url := urls.resolve(base, reference):
            yield Link(url, kind, depth, 0, answer.is_private)


def _content(answer: Answer, limit: int) -> bytes | Refusal:
    if not answer.is_success:
        return Refusal.HTTP_ERROR
    if answer.is_cut:
        return Refusal.TOO_LARGE if answer.body else Refusal.NOT_TEXT
    if (content := answer.content(limit)) is None:
        return Refusal.UNDECODABLE
    return Refusal.TOO_LARGE if len(content) > limit else content


def _page(answer: Answer) -> tuple[list[str], Links] | Refusal:
    """Its passages of text and its links."""
    if isinstance(content := _content(answer, MAX_PAGE_BYTES), Refusal):
        return content
    source = decode(content, answer.charset)
    if answer.media not in HTML:
        return source.splitlines(), Links()
    if (root := parse(source)) is None:
        return Refusal.TOO_LARGE
    links = read_links(root)
    return passages(root), links
