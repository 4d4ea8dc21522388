"""Text files with a record a row: JSON Lines and CSV."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from statistics import fmean, median_high

from motvec.corpus.readers.fields import Fields, TextField, fields_among, no_text_field
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.files.decoding import split_lines
from motvec.files.tables import UNCLOSED_QUOTE, Row, Table

_PROSE_WORDS = 4  # in lower case, in the average cell; names and postal addresses have fewer
_COLUMN_NAME = re.compile(r"(?!.*(?:@|\d\d|://))\S*(?: \S+){0,3}")  # no contact, date or prose
_NO_PROSE = "no column holds prose. Name one with --text-field, which needs a row of column names."


def read_json_lines(text: Iterator[str], text_field: TextField = ()) -> Iterator[Record | Dropped]:
    for number, line in enumerate(split_lines(text, MAX_BODY_BYTES), 1):
        if len(line) > MAX_BODY_BYTES:
            yield Dropped(Drop.TOO_LARGE, text=line)
        elif line and not line.isspace():
            yield _json_row(line, number, text_field)


def _json_row(line: str, number: int, text_field: TextField) -> Record | Dropped:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return Dropped(Drop.UNDECODABLE, text=line, cause=f"line {number:,} is not JSON.")
    if not isinstance(row, dict):
        return Dropped(Drop.NO_TEXT_FIELD, text=line)
    fields = fields_among(tuple(row), text_field)
    if not fields.text:
        cause = f"line {number:,} has {no_text_field(row, text_field)}"
        return Dropped(Drop.NO_TEXT_FIELD, text=line, cause=cause)
    return fields.record(row)


def read_table(text: Iterator[str], text_field: TextField = ()) -> Iterator[Record | Dropped]:
    """A row's text is that of the columns that the user names, or else of all that hold prose."""
    lines = split_lines(text, MAX_BODY_BYTES)
    table = Table(lines, lambda cells: bool(fields_among(tuple(cells), text_field).text))
    if not table.sample:
        return
    table.header = table.header or _unknown_header(table)
    names = _column_names(table)
    fields = fields_among(tuple(names), text_field)
    if not text_field:
        fields = fields._replace(text=_text_columns(table, names, fields), joins_texts=True)
    if not fields.text:  # causes go into reports, so they quote no cell that may be data
        cause = no_text_field(names, text_field) if table.header else _NO_PROSE
        yield Dropped(Drop.NO_TEXT_FIELD, cause=cause)
        return
    for row in table.body():
        if len(row.text) > MAX_BODY_BYTES:
            yield Dropped(Drop.TOO_LARGE, text=row.text)
        elif fault := _fault(row, len(names)):
            yield Dropped(Drop.DAMAGED, text=row.text, cause=f"line {row.line:,}: {fault}")
        else:
            yield fields.record(dict(zip_longest(names, row.fields, fillvalue="")))


def _unknown_header(table: Table) -> Row | None:
    """The first row that is as wide as most, if it holds nothing but names."""
    width = median_high(len(row.fields) for row in table.sample)
    row = next(row for row in table.sample if len(row.fields) >= width)
    return row if all(map(_COLUMN_NAME.fullmatch, row.fields)) else None


def _column_names(table: Table) -> list[str]:
    """A column whose name is missing or taken goes by its number."""
    if header := table.header:
        cells = header.fields + [""] * (header.width - len(header.fields))
    else:
        cells = [""] * max(row.width for row in table.sample)
    seen: dict[str, int] = {}
    return [
        cell if cell and seen.setdefault(cell, number) == number else f"#{number}"
        for number, cell in enumerate(cells, 1)
    ]


def _text_columns(table: Table, names: list[str], known: Fields) -> list[tuple[str, ...]]:
    """Those that hold prose, and those with a known name unless they hold one-word labels."""
    cells = defaultdict[str, list[list[str]]](list)  # the words of each, by column
    for row in table.sample:
        if not table.header or row.line > table.header.line:
            for name, cell in zip(names, row.fields, strict=False):
                cells[name] += [cell[:1000].split()] if cell else []

    def holds_text(name: str) -> bool:
        if (name,) in known.text:
            return not cells[name] or fmean(map(len, cells[name])) >= 2
        lower_case = [sum(map(str.islower, words)) for words in cells[name]]
        return fmean(lower_case or [0]) >= _PROSE_WORDS

    return [(name,) for name in names if holds_text(name)] or known.text[:1]


def _fault(row: Row, width: int) -> str | None:
    if row.is_broken and row.width != width:
        return UNCLOSED_QUOTE
    if len(row.fields) > width:
        return f"expected {width} fields, found {len(row.fields)}. Put the text in double quotes."
    return None
