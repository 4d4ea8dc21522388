"""JSON Lines in which a row that cannot be read fails the file."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from motvec.errors import FileError


def objects(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with the number of its line."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise FileError(path, "expected a JSON object on each line.", number)
        yield number, row


def is_json_lines(path: Path) -> bool:
    return any(suffix.lower() in (".jsonl", ".ndjson") for suffix in path.suffixes[-2:])


def as_table(path: Path, lines: Iterable[str]) -> Iterator[str]:
    """Tab-separated lines, under the keys of the first object."""
    keys: list[str] = []
    for _, row in objects(path, lines):
        if not keys:
            yield "\t".join(map(_cell, keys := list(row)))
        yield "\t".join(_cell(row.get(key)) for key in keys)


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
    return '"' + text.replace('"', '""') + '"'
