"""Text files with a record a row: JSON Lines and CSV."""

import io
import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from motvec.corpus.readers.fields import TextField, fields_among, no_text_field
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.files import delimited
from motvec.files.decoding import open_text
from motvec.progress import Advance

_TITLE_ROWS = 20  # that may stand above a table's header
_NO_DELIMITER = "\x1f"
_LAYOUT_CHARACTERS = 1 << 20  # its sample may end with an overlong line


def read_json_lines(
    path: Path, text_field: TextField = (), advance: Advance | None = None
) -> Iterator[Record | Dropped]:
    with open_text(path, advance, is_bounded=True) as file:
        for number, line in enumerate(_lines(file), 1):
            if len(line) == MAX_BODY_BYTES:
                yield Dropped(Drop.TOO_LARGE, text=line)
            elif not line.isspace():
                yield _json_row(line, number, text_field)


def _lines(file: TextIO) -> Iterator[str]:
    """Of a line over the limit, only the start."""
    while line := file.readline(MAX_BODY_BYTES):
        rest = line
        while len(rest) == MAX_BODY_BYTES and not rest.endswith("\n"):
            rest = file.readline(MAX_BODY_BYTES)
        yield line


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


def read_table(
    path: Path, text_field: TextField, advance: Advance | None = None
) -> Iterator[Record | Dropped]:
    with open_text(path, advance, is_bounded=True) as file:
        sample = delimited.without_hint(file.read(delimited.SAMPLE_CHARACTERS))
        rest = _lines(file)
        sample += next(rest, "")
        delimiter, header = _layout(sample[:_LAYOUT_CHARACTERS], text_field)
        if header is None:
            return
        names = tuple(header.fields)
        fields = fields_among(names, text_field)
        if not fields.text:
            cause = f"{no_text_field(names, text_field)} A table needs a row of column names."
            yield Dropped(Drop.NO_TEXT_FIELD, cause=cause)
            return
        lines = chain(io.StringIO(sample), rest)
        for row in delimited.split_rows(lines, delimiter, MAX_BODY_BYTES):
            if row.line <= header.line or not _holds_something(row):
                continue
            if sum(map(len, row.fields)) + len(row.fields) > MAX_BODY_BYTES:
                yield Dropped(Drop.TOO_LARGE, text=delimiter.join(row.fields))
            elif fault := _fault(row, len(names)):
                cause = f"line {row.line:,}: {fault}"
                yield Dropped(Drop.DAMAGED, text=delimiter.join(row.fields), cause=cause)
            else:  # backwards, so that of two columns with one name the first counts
                yield fields.record(dict(reversed(list(zip(names, row.fields, strict=False)))))


def _layout(sample: str, text_field: TextField) -> tuple[str, delimited.SplitRow | None]:
    """The delimiter, and the row that is most like a header."""
    delimiter = delimited.find_delimiter(sample, 0) or _NO_DELIMITER
    every_row = delimited.split_rows(io.StringIO(sample), delimiter)
    rows = list(islice(filter(_holds_something, every_row), _TITLE_ROWS))
    widths = Counter(len(row.fields) for row in rows)

    def likeness(row: delimited.SplitRow) -> tuple[bool, bool, int]:
        names_the_text = bool(fields_among(tuple(row.fields), text_field).text)
        return names_the_text, sum(map(bool, row.fields)) > 1, widths[len(row.fields)] > 1

    header = max(rows, key=likeness, default=None)
    # French Excel has no cause to quote a comma, so those of a lone column look like delimiters.
    is_lone = header and header is rows[0] and len(header.fields) == 1 and delimiter == ","
    return _NO_DELIMITER if is_lone else delimiter, header


def _holds_something(row: delimited.SplitRow) -> bool:
    return any(map(str.strip, row.fields))


def _fault(row: delimited.SplitRow, width: int) -> str | None:
    if row.is_broken and len(row.fields) != width:
        return delimited.UNCLOSED
    if any(map(str.strip, row.fields[width:])):
        return f"expected {width} fields, found {len(row.fields)}. Put the text in double quotes."
    return None
