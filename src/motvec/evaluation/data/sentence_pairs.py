"""Sentence pairs with ratings of their similarity, from a table or JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from motvec.errors import FileError
from motvec.evaluation.data.word_pairs import NUMBER, Pairs
from motvec.files.json_lines import objects
from motvec.files.lines import read_lines
from motvec.files.paths import last_name
from motvec.files.tables import Table, checked_rows
from motvec.text.spelling import fold_accents

_TEXT_NAME = re.compile(r"(?:sentence|sent|phrase|texte?|s)[ _]?[12ab]")
_SCORE_NAME = re.compile(r"(?:(?:similarity|relatedness)[ _])?score|note|label|similarit[ey]")
_EXPECTED = "two sentences and a score, such as `sentence1`, `sentence2` and `score`"


def read_sentence_pairs(path: Path) -> Pairs:
    lines = read_lines(path)
    first = next(lines, "")
    read = _from_json if first.startswith('{"') else _from_table
    rated = []
    for line, fields in read(path, chain([first], lines)):
        if len(fields) != 3 or not all(fields) or not NUMBER.fullmatch(fields[2]):
            found = " | ".join(field[:30] for field in fields[:5])
            raise FileError(path, f"expected {_EXPECTED}; found {found!r}.", line)
        rated.append((fields[0], fields[1], float(fields[2].replace(",", "."))))
    if not rated:
        raise FileError(path, f"no row holds {_EXPECTED}.")
    return Pairs(last_name(path), rated)


def _from_table(path: Path, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    table = Table(lines, lambda fields: bool(_columns(fields)))
    for line, fields, *_ in checked_rows(table, path):
        if table.header and len(fields) <= table.header.width:
            fields = [fields[at] for at in _columns(table.header.fields) if at < len(fields)]
        yield line, fields


def _from_json(path: Path, lines: Iterator[str]) -> Iterator[tuple[int, list[str]]]:
    for line, row in objects(path, lines):
        values = [value if isinstance(value, str) else json.dumps(value) for value in row.values()]
        yield line, [values[column] for column in _columns(list(row))]


def _columns(names: list[str]) -> list[int]:
    """Those of the two sentences and of the score, or none."""
    folded = list(map(fold_accents, names))
    texts = [column for column, name in enumerate(folded) if _TEXT_NAME.fullmatch(name)]
    scores = [column for column, name in enumerate(folded) if _SCORE_NAME.fullmatch(name)]
    scores.sort(key=lambda column: folded[column] == "label")
    return [*texts, scores[0]] if len(texts) == 2 and scores else []
