"""Rows of delimited text, as spreadsheets save it or as scripts write it."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from motvec.files.lines import MAX_TABLE_CHARACTERS

SAMPLE_CHARACTERS = 1 << 18
UNCLOSED = 'a quoted field is not closed. Inside quotes, write " as "".'

_EXCEL_HINT = re.compile(r"\Asep=.\n")
# A comma beside a digit, in a line that also has blanks, is a decimal comma.
_DECIMAL_COMMA = re.compile(r"\s-?\d+,\d+\s*$", re.MULTILINE)


class SplitRow(NamedTuple):
    line: int
    fields: list[str]
    is_broken: bool = False  # its quotes make no sense, so its first line was split at face value


def without_hint(text: str) -> str:
    return _EXCEL_HINT.sub("\n", text)


def find_delimiter(sample: str, least_share: float) -> str | None:
    """The delimiter that cuts the most rows into one same number of fields, if any does."""
    _allow_long_fields()
    best, best_share = None, least_share
    for delimiter in "\t;,|":
        text = _DECIMAL_COMMA.sub("", sample) if delimiter == "," else sample
        rows = islice(csv.reader(io.StringIO(text), delimiter=delimiter), 200)
        widths = Counter(len(row) for row in rows if "".join(row).strip()[:1] not in ":")
        regular = max((count for width, count in widths.items() if width > 1), default=0)
        if regular > best_share * widths.total():
            best, best_share = delimiter, regular / widths.total()
    return best


def split_rows(
    lines: Iterable[str], delimiter: str, longest: int = MAX_TABLE_CHARACTERS
) -> Iterator[SplitRow]:
    """A quote left open, or open for `longest` characters, breaks only the line that it is on."""
    _allow_long_fields()
    fresh, again, held = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        size = 0
        while size < longest and (line := again.popleft() if again else next(fresh, "")):
            held.append(line)
            yield line
            size = size + len(line) if held else 0

    number = 1
    while True:
        try:
            for fields in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                yield SplitRow(number, fields)
                number += len(held)
                held.clear()
            return
        except csv.Error:
            yield SplitRow(number, held[0].removesuffix("\n").split(delimiter), is_broken=True)
            again.extendleft(reversed(held[1:]))
            number += 1
            held.clear()


def _allow_long_fields() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_CHARACTERS))
