"""Rows of a table, as spreadsheets save it or as people type it."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from motvec.errors import FileError
from motvec.streams import MAX_TABLE_CHARACTERS, read_text

Row = tuple[int, list[str]]  # its line in the file, and its fields

_EXCEL_HINT = re.compile(r"\Asep=.\n")
# A comma beside a digit, in a line that also has blanks, is a decimal comma.
_DECIMAL_COMMA = re.compile(r"\s-?\d+,\d+\s*$", re.MULTILINE)


def read_rows(path: Path, *, blanks: bool = True) -> list[Row]:
    """The rows that hold something, split on tabs, semicolons, commas, bars or else blanks.

    Without `blanks`, a delimiter is taken even if it leaves most rows ragged.
    """
    text = _EXCEL_HINT.sub("\n", read_text(path))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_CHARACTERS))
    delimiter = _delimiter(text[: 1 << 18], 0.5 if blanks else 0)
    if delimiter is None:
        rows = [(n, line.split()) for n, line in enumerate(text.split("\n"), 1)]
    else:
        rows = _delimited(text, delimiter, path)
    return [(line, kept) for line, fields in rows if (kept := _trimmed(fields))]


def _delimiter(sample: str, least_share: float) -> str | None:
    """The delimiter that cuts the most rows into one same number of fields, if any does."""
    best, best_share = None, least_share
    for delimiter in "\t;,|":
        text = _DECIMAL_COMMA.sub("", sample) if delimiter == "," else sample
        rows = islice(csv.reader(io.StringIO(text), delimiter=delimiter), 200)
        widths = Counter(len(row) for row in rows if "".join(row).strip()[:1] not in ":")
        regular = max((count for width, count in widths.items() if width > 1), default=0)
        if regular > best_share * widths.total():
            best, best_share = delimiter, regular / widths.total()
    return best


def _delimited(text: str, delimiter: str, path: Path) -> list[Row]:
    # Spreadsheets quote tab-separated fields, and scripts do not.
    for quoted in (True, False) if delimiter == "\t" else (True,):
        reader = csv.reader(
            io.StringIO(text),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        rows, line = [], 1
        try:
            for fields in reader:
                rows.append((line, fields))
                line = reader.line_num + 1
        except csv.Error:
            continue
        return rows
    raise FileError(path, 'a quoted field is not closed. Inside quotes, write " as "".', line)


def _trimmed(fields: list[str]) -> list[str]:
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields
