"""A table with a header, or JSON Lines, as the names of its columns and rows of that width."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from motvec.errors import FileError
from motvec.files.json_lines import objects
from motvec.files.tables import Table, checked_rows

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_SAMPLE_OBJECTS = 200  # whose keys are the columns

log = logging.getLogger(__name__)


def is_json_lines(path: Path) -> bool:
    return any(suffix.lower() in _JSON_SUFFIXES for suffix in path.suffixes[-2:])


def read_columns(
    path: Path, lines: Iterable[str], is_header: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[list[str]]]:
    """Where `is_header` accepts no row, the names are the likeliest, for the caller to refuse."""
    if is_json_lines(path):
        rows = (row for _, row in objects(path, lines))
        sample = list(islice(rows, _SAMPLE_OBJECTS))
        keys = list(dict.fromkeys(chain.from_iterable(sample)))
        return keys, _under(keys, chain(sample, rows), path)
    table = Table(lines, is_header)
    if not table.header:
        likeliest = max((row.fields for row in table.sample), key=lambda f: len(f) > 1, default=[])
        return likeliest, iter(())
    names = table.header.fields
    return names, _padded(table, path, table.header.width)


def _padded(table: Table, path: Path, width: int) -> Iterator[list[str]]:
    """Empty rows keep their places, but for those at the end, which spreadsheets leave."""
    empty = 0
    for line, fields, *_ in checked_rows(table, path, with_empty=True):
        if not fields:
            empty += 1
            continue
        yield from ([""] * width for _ in range(empty))
        empty = 0
        if len(fields) > width:
            cause = f"expected {width} fields, found {len(fields)}. Put the text in double quotes."
            raise FileError(path, cause, line)
        yield fields + [""] * (width - len(fields))


def _under(keys: list[str], rows: Iterator[dict[str, Any]], path: Path) -> Iterator[list[str]]:
    is_told = False
    for row in rows:
        if not is_told and (late := row.keys() - keys):
            is_told = True
            log.warning("%s: keys that its first rows lack are left out: %.60r.", path, min(late))
        yield [_cell(row.get(key)) for key in keys]


def _cell(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
