"""The queue of URLs, in SQLite: the best host, its best section, then the shallowest link."""

import sqlite3
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakValueDictionary

from motvec.crawler import urls
from motvec.crawler.frontier import scores
from motvec.crawler.frontier.hosts import Host
from motvec.crawler.frontier.scores import YieldStats
from motvec.crawler.records import Link
from motvec.crawler.settings import CrawlSettings
from motvec.crawler.storage.store import fingerprint

MAX_ATTEMPTS = 3  # for a URL, in one run

_RECENT = 1 << 15  # URLs cached in memory: most links of a page were on the previous one


@dataclass(kw_only=True)
class Section(YieldStats):
    """The pages of a host that share `urls.section_of`."""

    key: int


class Frontier:
    """Writes to an open transaction, which the store commits."""

    def __init__(self, database: sqlite3.Connection, settings: CrawlSettings) -> None:
        self._run, self._settings = database.execute, settings
        self._hosts: WeakValueDictionary[str, Host] = WeakValueDictionary()
        self._recent: dict[str, Link] = {}
        self.is_in_scope = lru_cache(1 << 10)(self._is_in_scope)
        database.create_function("is_in_scope", 1, self._is_in_scope)

    def start(self, seeds: Iterable[tuple[Link, bool]]) -> None:
        """Take this run's seeds, each with whether it brings its host into the scope."""
        self._run("DELETE FROM seeds")
        for seed, widens_scope in seeds:
            if widens_scope:
                name = urls.host_of(seed.url).removeprefix("www.")
                self._run("INSERT OR IGNORE INTO seeds VALUES (?)", (name,))
            self.add([seed])
        self.is_in_scope.cache_clear()
        # The limits may have changed, and hosts and pages that failed are retried.
        self._run("UPDATE urls SET attempts = 0 WHERE url IS NOT NULL AND attempts")
        self._run("""
            UPDATE sections SET is_open =
                EXISTS (SELECT 1 FROM urls WHERE section = sections.key AND url IS NOT NULL)""")
        self._run("""
            UPDATE hosts SET
                in_scope = is_in_scope(name),
                is_open = EXISTS (SELECT 1 FROM sections WHERE host = name AND is_open = 1),
                due = coalesce(json_extract(state, '$.not_before'), 0),
                state = json_set(state, '$.failures', 0, '$.due', 0)""")

    def add(self, links: Iterable[Link]) -> list[int]:
        """Queue the links that are new, or now nearer to a seed, and give their sections."""
        sections: dict[int, tuple[str, float]] = {}
        for link in links:
            if len(self._recent) >= _RECENT:
                self._recent.clear()
            self._recent[link.url] = link
            host = urls.host_of(link.url)
            name = "sitemaps" if link.is_sitemap else urls.section_of(link.url)
            if self._insert(link, section := fingerprint(f"{host} {name}")):
                score = scores.SITEMAPS if link.is_sitemap else scores.initial_score(name)
                sections[section] = host, score
        for section, (host, score) in sections.items():
            self._run(
                """INSERT INTO sections (key, host, is_open, score) VALUES (?, ?, 1, ?)
                ON CONFLICT (key) DO UPDATE SET is_open = 1""",
                (section, host, score),
            )
            self._run(
                """INSERT INTO hosts (name, in_scope, is_open, score) VALUES (?, ?, 1, ?)
                ON CONFLICT (name) DO UPDATE SET is_open = 1""",
                (host, self.is_in_scope(host), scores.UNTRIED),
            )
        return list(sections)

    def was_just_added(self, link: Link) -> bool:
        """A cached check that saves most calls of `add`."""
        known = self._recent.get(link.url)
        return known is not None and known.depth <= link.depth and known.trusted >= link.trusted

    def next_host(self, exclude: Container[str]) -> Host | None:
        """The best host that is not backing off. Untried ones come in the seeds' order."""
        ready = self._run(
            "SELECT name FROM hosts WHERE is_open AND in_scope AND due <= ? ORDER BY score DESC",
            (time.time(),),
        )
        return next((self.host(name) for (name,) in ready if name not in exclude), None)

    def has_work_by(self, moment: float) -> bool:
        query = "SELECT 1 FROM hosts WHERE is_open AND in_scope AND due <= ?"
        return self._run(query, (moment,)).fetchone() is not None

    def next_link(self, host: Host) -> tuple[Link, Section] | None:
        """The link nearest to a seed in the host's best section. None closes the host."""
        while host.skip_reason(self._settings) is None and (section := self._best_section(host)):
            # Ties go by hash, so that a section is sampled all over before it is given up.
            row = self._run(
                """SELECT url, kind, depth, redirects, trusted, attempts FROM urls
                WHERE section = ? AND url IS NOT NULL AND depth <= ? AND attempts < ?
                ORDER BY depth, key LIMIT 1""",
                (section.key, self._settings.max_depth, MAX_ATTEMPTS),
            ).fetchone()
            if row and not section.is_given_up(self._settings.patience):
                return Link(*row), section
            self._run("UPDATE sections SET is_open = 0 WHERE key = ?", (section.key,))
        self._run("UPDATE hosts SET is_open = 0 WHERE name = ?", (host.name,))
        return None

    def finish(self, link: Link) -> None:
        self._run("UPDATE urls SET url = NULL WHERE key = ?", (fingerprint(link.url),))

    def count_attempt(self, link: Link) -> None:
        self._run("UPDATE urls SET attempts = attempts + 1 WHERE key = ?", (fingerprint(link.url),))

    def forget(self, link: Link) -> None:
        """Unlike a finished link, it can be added again."""
        self._recent.pop(link.url, None)
        self._run("DELETE FROM urls WHERE key = ?", (fingerprint(link.url),))

    def section(self, key: int) -> Section:
        query = "SELECT score, fruitful, barren FROM sections WHERE key = ?"
        score, useful, useless = self._run(query, (key,)).fetchone()
        return Section(key=key, score=score, useful_pages=useful, useless_streak=useless)

    def host(self, name: str) -> Host:
        """Tasks that ask for the same host share one object."""
        if (host := self._hosts.get(name)) is None:
            row = self._run("SELECT state FROM hosts WHERE name = ?", (name,)).fetchone()
            host = self._hosts[name] = Host.from_json(name, row and row[0])
        return host

    def save_host(self, host: Host) -> None:
        self._run(
            """INSERT INTO hosts VALUES (?1, ?2, 0, ?3, ?4, ?5)
            ON CONFLICT (name) DO UPDATE SET score = ?3, due = ?4, state = ?5""",
            (host.name, self.is_in_scope(host.name), host.score, host.due, host.to_json()),
        )

    def save_section(self, section: Section) -> None:
        self._run(
            "UPDATE sections SET score = ?, fruitful = ?, barren = ? WHERE key = ?",
            (section.score, section.useful_pages, section.useless_streak, section.key),
        )

    def _insert(self, link: Link, section: int) -> bool:
        change = self._run(
            """INSERT INTO urls VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
            ON CONFLICT (key) DO UPDATE SET depth = min(depth, ?5), trusted = max(trusted, ?7)
            WHERE url IS NOT NULL AND (?5 < depth OR ?7 > trusted)""",
            (fingerprint(link.url), section, *link),
        )
        return change.rowcount > 0

    def _best_section(self, host: Host) -> Section | None:
        query = "SELECT key FROM sections WHERE host = ? AND is_open = 1 ORDER BY score DESC"
        return next((self.section(key) for (key,) in self._run(query, (host.name,))), None)

    def _is_in_scope(self, host: str) -> bool:
        query = "SELECT 1 FROM seeds WHERE name = ?"
        site = host.removeprefix("www.")
        return self._settings.covers(host) or self._run(query, (site,)).fetchone() is not None
