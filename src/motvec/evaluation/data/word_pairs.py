"""Word pairs with human ratings, from a table."""

import logging
import re
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from motvec.errors import FileError
from motvec.evaluation.data.tables import read_word_rows
from motvec.files.paths import last_name
from motvec.files.tables import Row
from motvec.text.spelling import fold_accents

NUMBER = re.compile(r"[-+]?(?:\d{1,18}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,2})?")
_WORD_NAME = re.compile(r"(?:word|mot|terme?|w)[ _]?[12ab]")
_SCORE_NAME = re.compile(r"score|note|sim|similarit[ey]|simlex999|rating|mean|moyenne|human.*")
_HEAD_ROWS = 200  # among which the first pair must be
_NO_PAIRS = "no row holds two words and then a score. A header can name them word1, word2, score."

Columns = tuple[int, int, list[int]]  # the first row of data, its width, and the three places

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pairs:
    name: str
    rated: list[tuple[str, str, float]]


def read_pairs(path: Path) -> Pairs:
    """Two words and a score: in the columns that a header names, else after an optional id."""
    rows = read_word_rows(path, 3)
    head = list(islice(rows, _HEAD_ROWS))
    start, width, columns = _named_columns(head) or _plain_columns(path, head)
    rated = []
    for line, fields, *_ in chain(head[start:], rows):
        if fields[0].startswith("#"):
            continue
        a, b, score = (fields[column] if column < len(fields) else "" for column in columns)
        if len(fields) > width or not (a and b and NUMBER.fullmatch(score)):
            raise _not_a_pair(path, line, fields)
        rated.append((a, b, float(score.replace(",", "."))))
    if not rated:
        raise FileError(path, _NO_PAIRS)
    return Pairs(last_name(path), rated)


def _named_columns(rows: list[Row]) -> Columns | None:
    for place, (_, fields, *_) in enumerate(rows[:20]):  # a title may stand above the header
        names = [fold_accents(field).lstrip("# ") for field in fields]
        words = [column for column, name in enumerate(names) if _WORD_NAME.fullmatch(name)]
        scores = [column for column, name in enumerate(names) if _SCORE_NAME.fullmatch(name)]
        if len(words) == 2 and len(scores) == 1:
            return place + 1, len(fields), words + scores
    return None


def _plain_columns(path: Path, rows: list[Row]) -> Columns:
    """A heading cannot be told from a pair without its score, so each is reported."""
    uncommented = [(place, row) for place, row in enumerate(rows) if row.fields[0][:1] != "#"]
    for count, (place, (line, fields, *_)) in enumerate(uncommented):
        if len(fields) >= 3 and NUMBER.fullmatch(fields[-1]):
            has_id = len(fields) == 4 and (not fields[0] or any(map(str.isdigit, fields[0])))
            if len(fields) - has_id != 3:
                raise _not_a_pair(path, line, fields)
            if count:
                log.warning("%s: rows taken for headings, above line %d: %d.", path, line, count)
            return place, len(fields), list(range(len(fields)))[-3:]
    raise FileError(path, _NO_PAIRS)


def _not_a_pair(path: Path, line: int, fields: list[str]) -> FileError:
    found = " | ".join(fields)[:80]
    return FileError(path, f"expected two words and a score, found {found!r}.", line)
