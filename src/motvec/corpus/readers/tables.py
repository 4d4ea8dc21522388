"""CSV files and spreadsheets: a record a row."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from statistics import median_high

from motvec.corpus.readers import fields
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped
from motvec.files.decoding import split_lines
from motvec.files.sheets import read_sheets
from motvec.files.tables import UNCLOSED_QUOTE, Row, Table

_COLUMN_NAME = re.compile(r"(?!.*(?:@|\d\d|://))\S*(?: \S+){0,3}")  # no contact, date or prose


def read_csv(reading: Reading) -> Records:
    with reading.text() as text:
        yield from _read_table(split_lines(text, MAX_BODY_BYTES), reading)


def read_spreadsheet(reading: Reading) -> Records:
    for sheet, lines in read_sheets(reading.path):
        if sheet.is_hidden:
            yield Dropped(Drop.HIDDEN, text=f"sheet {sheet.number}")
        else:
            yield from _read_table(lines, reading)


def _read_table(lines: Iterator[str], reading: Reading) -> Records:
    def is_text(cell: str) -> bool:
        return fields.is_text_name(cell, reading.text_field)

    table = Table(lines, lambda cells: any(map(is_text, cells)))
    if not table.sample:
        return
    table.header = header = table.header or _unknown_header(table)
    width = header.width if header else max(row.width for row in table.sample)
    names: dict[str, None] = {}
    for number, cell in zip_longest(range(1, width + 1), header.fields if header else ()):
        is_usable = cell and cell not in names and (is_text(cell) or fields.is_name(cell))
        names[cell if is_usable else f"#{number}"] = None
    rows = (_cells(row, list(names)) for row in table.body())
    yield from fields.records_of(rows, reading, is_table=True)


def _unknown_header(table: Table) -> Row | None:
    """The first row that is as wide as most, if it holds nothing but names."""
    width = median_high(len(row.fields) for row in table.sample)
    row = next(row for row in table.sample if len(row.fields) >= width)
    return row if all(map(_COLUMN_NAME.fullmatch, row.fields)) else None


def _cells(row: Row, names: list[str]) -> fields.Row | Dropped:
    if len(row.text) > MAX_BODY_BYTES:
        return Dropped(Drop.TOO_LARGE, text=row.text)
    if row.is_broken and row.width != len(names):
        fault = UNCLOSED_QUOTE
    elif len(row.fields) > len(names):
        fault = (
            f"expected {len(names)} fields, found {len(row.fields)}. Put the text in double quotes."
        )
    else:
        return list(zip_longest(names, row.fields, fillvalue=""))
    return Dropped(Drop.DAMAGED, text=row.text, cause=f"line {row.line:,}: {fault}")
