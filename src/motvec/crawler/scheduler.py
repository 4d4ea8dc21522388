"""Gives the best hosts a turn each, `settings.hosts` at once."""

import asyncio
import logging
import threading
import time
from contextlib import aclosing

from motvec.crawler.fetch.client import Fetcher
from motvec.crawler.fetch.politeness import Politeness
from motvec.crawler.frontier.hosts import MAX_WAIT, Host
from motvec.crawler.frontier.queue import Frontier
from motvec.crawler.settings import CrawlSettings
from motvec.crawler.spider import Spider
from motvec.crawler.storage.store import Store
from motvec.progress import Advance
from motvec.workers.pool import thread_pool

_STEPS_PER_TURN = 100  # after which a host competes with the others again
_SHORT_WAIT = 5.0  # seconds, beyond the usual delay; for a longer one a host gives up its place
_TICK = 0.1

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(
        self, frontier: Frontier, store: Store, settings: CrawlSettings, resumed_at: float
    ) -> None:
        self._frontier, self._store = frontier, store
        self._settings, self._resumed_at = settings, resumed_at
        self._turns: dict[str, asyncio.Task[None]] = {}
        self._must_stop = threading.Event()

    def status(self) -> str:
        pages, words, hosts = self._store.pages, self._store.words, len(self._turns)
        return f"Crawling ({pages:,} pages, {words:,} French words, active hosts: {hosts})"

    def run(self, advance: Advance) -> None:
        """Until nothing is left that could be fetched soon. Ctrl-C keeps all that was fetched."""
        # In a thread, because a notebook's main thread already runs an event loop.
        with thread_pool(1) as pool:
            try:
                next(pool.map(asyncio.run, [self._run(advance)]))
            finally:
                self._must_stop.set()

    async def _run(self, advance: Advance) -> None:
        async with aclosing(Fetcher(self._settings)) as fetcher:
            parts = self._frontier, self._store, self._settings
            politeness = Politeness(fetcher, *parts, self._resumed_at)
            spider, shown = Spider(politeness, *parts), self._store.pages
            try:
                while not (self._must_stop.is_set() or spider.is_full) and self._has_work():
                    while len(self._turns) < self._settings.hosts and (
                        host := self._frontier.next_host(exclude=self._turns)
                    ):
                        turn = self._take_turn(host, politeness, spider)
                        self._turns[host.name] = asyncio.create_task(turn)
                    await self._tick()
                    advance(self._store.pages - shown)
                    shown = self._store.pages
            finally:
                for task in self._turns.values():
                    task.cancel()
                results = await asyncio.gather(*self._turns.values(), return_exceptions=True)
        for result in results:
            if isinstance(result, Exception):
                raise result
        self._store.commit(is_last=True)

    def _has_work(self) -> bool:
        return bool(self._turns) or self._frontier.has_work_by(time.time() + MAX_WAIT)

    async def _tick(self) -> None:
        if self._turns:
            await asyncio.wait(self._turns.values(), timeout=_TICK, return_when="FIRST_COMPLETED")
        else:
            await asyncio.sleep(_TICK)
        for name in [name for name, task in self._turns.items() if task.done()]:
            self._turns.pop(name).result()
        self._store.commit_if_due()

    async def _take_turn(self, host: Host, politeness: Politeness, spider: Spider) -> None:
        try:
            for _ in range(_STEPS_PER_TURN):
                if spider.is_full or not (work := self._frontier.next_link(host)):
                    return
                host.due = max(host.due, politeness.next_request(host) - self._settings.delay)
                wait = host.due - time.time()
                if wait > (0 if host.failures else _SHORT_WAIT):
                    if host.not_before > time.time() + _SHORT_WAIT:
                        log.info("%s asks to wait %.0f s.", host.name, wait)
                    self._frontier.save_host(host)
                    return
                await spider.step(host, *work)
        except Exception:
            self._store.abort()
            raise
