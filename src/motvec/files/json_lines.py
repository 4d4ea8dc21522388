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
