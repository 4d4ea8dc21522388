"""What a worker does to an input: read it, or its share of it, and save parts in the cache.

Where the parts begin depends on the input alone, so any sharing of the work gives the same ones.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from motvec import extras
from motvec.corpus.cache.parts import Header, Part, PartWriter, open_part
from motvec.corpus.readers import mediawiki
from motvec.corpus.readers.detection import Kind, kind_of_input
from motvec.corpus.readers.dispatch import read_records, up_to_damage
from motvec.corpus.readers.reading import Reading
from motvec.corpus.readers.warc import record_of
from motvec.corpus.readers.warc_framing import first_start, frames_from
from motvec.corpus.records import Drop, Dropped, Record
from motvec.corpus.settings import CorpusSettings

_RECORD_BYTES = 256  # what a record costs whatever its size, as so many bytes of text

_ALWAYS = ("assume_french", "keep_low_quality", "keep_contacts", "encoding")
_WITH_FIELDS = (Kind.JSON_LINES, Kind.JSON, Kind.XML, Kind.TABLE, Kind.SPREADSHEET, Kind.PARQUET)
_BEARS_ON = {
    **dict.fromkeys([Kind.ARCHIVE, Kind.HTML], ("extractor",)),
    **dict.fromkeys(_WITH_FIELDS, ("text_field",)),
    Kind.PDF: ("reads_documents",),
}


@dataclass(frozen=True)
class Cache:
    """The folder of parts, as a run with these settings sees it."""

    folder: Path
    settings: CorpusSettings
    part_bytes: int
    run: str  # a part that met a passing error holds for this run only

    @cached_property
    def conditions(self) -> dict[str, Any]:
        """All that a part may depend on besides its input, as JSON gives it back."""
        conditions = {**asdict(self.settings), "reads_documents": extras.is_installed("documents")}
        return dict(json.loads(json.dumps(conditions)))

    def path(self, key: str, number: int) -> Path:
        return self.folder / f"{key}.{number}"

    def open(self, key: str, number: int) -> tuple[Header, Part] | None:
        return open_part(self.path(key, number), self.conditions | {"run": self.run})

    def save(self, writer: PartWriter, key: str, number: int, kind: Kind) -> None:
        names = (*_ALWAYS, *_BEARS_ON.get(kind, ()))
        writer.header.settings = {name: self.conditions[name] for name in names}
        if writer.header.is_provisional:
            writer.header.settings["run"] = self.run
        writer.save(self.path(key, number))


class File(NamedTuple):
    key: str
    path: Path  # absolute, since a cluster's workers start in other folders
    name: str
    size: int


class Span(NamedTuple):
    """The records that begin in one stretch of a seekable archive, which make one part."""

    file: File
    number: int

    def run(self, cache: Cache) -> None:
        if cache.open(self.file.key, self.number) is None:
            self.extract(cache)

    def extract(self, cache: Cache, first: int | None = None) -> None:
        start = self.number * cache.part_bytes
        stop = following = min(self.file.size, start + cache.part_bytes)
        writer = PartWriter(self.file.name, cache.settings)

        def records() -> Iterator[Record | Dropped]:
            nonlocal first, following
            first = first_start(self.file.path, start, stop) if first is None else first
            for frame in frames_from(self.file.path, first) if first < stop else ():
                if frame.offset >= stop:
                    following = frame.offset
                    return
                yield record_of(frame)
            following = self.file.size if first < stop else stop

        for record in up_to_damage(records()):
            writer.add(record)
        writer.header.span = [min(start if first is None else first, stop), stop, following]
        writer.header.is_last, writer.header.read = stop == self.file.size, stop
        cache.save(writer, self.file.key, self.number, Kind.ARCHIVE)


class DumpSpan(NamedTuple):
    """The pages that begin in one stretch of a wiki's dump, which make one part."""

    file: File
    number: int

    def run(self, cache: Cache) -> None:
        if cache.open(self.file.key, self.number) is None:
            start = self.number * cache.part_bytes
            stop = min(self.file.size, start + cache.part_bytes)
            writer = PartWriter(self.file.name, cache.settings)
            for record in up_to_damage(mediawiki.read_span(self.file.path, start, stop)):
                writer.add(record)
            writer.header.is_last, writer.header.read = stop == self.file.size, stop
            cache.save(writer, self.file.key, self.number, Kind.MEDIAWIKI)


class Stream(NamedTuple):
    """Every `shares`-th part of an input that can only be read from its start.

    Each share reads it all. Reading is a small fraction of the work, and no text has to travel.
    """

    file: File
    share: int = 0
    shares: int = 1

    def run(self, cache: Cache) -> None:
        kind, read = Kind.OTHER, 0

        def advance(amount: int) -> None:
            nonlocal read
            read += amount

        reading = Reading(
            self.file.path, cache.settings.text_field, cache.settings.encoding, advance
        )

        def records() -> Iterator[Record | Dropped]:
            nonlocal kind
            kind = kind_of_input(self.file.path)
            if kind is Kind.PDF and cache.conditions["reads_documents"]:
                # A cluster's worker may lack it, and its verdict would stay in the cache.
                extras.require("documents", "Every worker that reads PDF files")
            found = read_records(kind, reading)
            yield next(found, Dropped(Drop.EMPTY))
            yield from found

        def save(is_last: bool) -> None:
            if writer:
                writer.header.is_last = is_last
                writer.header.fields = reading.fields if is_last else {}
                writer.header.read = self.file.size if is_last else min(read, self.file.size)
                cache.save(writer, self.file.key, number, kind)

        number, size, writer = 0, 0, self._writer(0, cache)
        for record in up_to_damage(records()):
            if size >= cache.part_bytes:
                save(is_last=False)
                number, size, writer = number + 1, 0, self._writer(number + 1, cache)
            if writer:
                writer.add(record)
            size += _RECORD_BYTES + (len(record.body) if isinstance(record, Record) else 0)
        save(is_last=True)

    def _writer(self, number: int, cache: Cache) -> PartWriter | None:
        is_due = number % self.shares == self.share and cache.open(self.file.key, number) is None
        return PartWriter(self.file.name, cache.settings) if is_due else None


Job = Span | DumpSpan | Stream


def run_jobs(cache: Cache, jobs: list[Job]) -> list[Job]:
    for job in jobs:
        job.run(cache)
    return jobs
