"""What all the inputs gave, from their parts in the cache."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from motvec.corpus.cache.jobs import Cache, File, Span
from motvec.corpus.cache.parts import Header, Part
from motvec.corpus.drop_log import DropLog
from motvec.errors import FileError


@dataclass
class Extracted:
    records: int = 0
    dropped: DropLog = field(default_factory=DropLog)
    dropped_lines: DropLog = field(default_factory=DropLog)
    damage: dict[str, str] = field(default_factory=dict)  # causes, by the key of their file
    fields: dict[str, dict[str, bool]] = field(default_factory=dict)  # likewise
    undecodable: int = 0
    is_provisional: bool = False
    parts: list[Part] = field(default_factory=list)


def gather(files: list[File], cache: Cache) -> Extracted:
    """In the order of the files, whatever the order in which they were done."""
    result = Extracted()
    for file in files:
        faults, cause = 0, None
        for header, part in _checked_parts(file, cache):
            result.records += header.records
            result.dropped.update(DropLog.from_json(header.dropped))
            result.dropped_lines.update(DropLog.from_json(header.dropped_lines))
            result.parts.append(part)
            result.undecodable += header.undecodable
            result.is_provisional |= header.is_provisional
            if header.fields:
                result.fields[file.key] = header.fields
            faults, cause = (
                faults + header.faults,
                header.fatal_cause or cause or header.first_cause,
            )
        if cause:
            more = f" Faults in all: {faults:,}." if faults > 1 else ""
            result.damage[file.key] = cause + more
    return result


def _checked_parts(file: File, cache: Cache) -> Iterator[tuple[Header, Part]]:
    """Each span guessed at its first record. One that the span before belies is done again."""
    expected = 0
    for number in count():
        opened = cache.open(file.key, number)
        if opened and (span := opened[0].span) and span[0] != min(expected, span[1]):
            Span(file, number).extract(cache, expected)
            opened = cache.open(file.key, number)
        if opened is None:
            raise FileError(
                file.path, "it, or the cache, changed meanwhile. Run the command again."
            )
        yield opened
        if opened[0].is_last:
            return
        expected = max(expected, opened[0].span[2]) if opened[0].span else 0
