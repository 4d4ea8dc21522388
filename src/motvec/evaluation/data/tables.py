"""Rows of a table, as spreadsheets save it or as people type it."""

import io
import unicodedata
from pathlib import Path

from motvec.errors import FileError
from motvec.files import delimited
from motvec.files.lines import read_text

Row = tuple[int, list[str]]  # its line in the file, and its fields


def read_table(path: Path) -> list[Row]:
    """The rows that hold something, split on tabs, semicolons, commas or bars."""
    text = delimited.without_hint(read_text(path))
    delimiter = delimited.find_delimiter(text[: delimited.SAMPLE_CHARACTERS], 0)
    return _tidied(_delimited(text, delimiter or "\t", path))


def read_words(path: Path, width: int) -> list[Row]:
    """As `read_table`, for rows of `width` short fields, which blanks may separate too."""
    # macOS may save an accent as a character of its own, and the word is still the same.
    text = delimited.without_hint(unicodedata.normalize("NFC", read_text(path)))
    delimiter = delimited.find_delimiter(text[: delimited.SAMPLE_CHARACTERS], 0.5)
    rows = _tidied(_delimited(text, delimiter, path) if delimiter else _unquoted(text, None))
    # Whoever lines up columns by hand mixes tabs with spaces, and doubles them.
    is_typed = delimiter == "\t" and all(
        len(_words(fields)) == width or fields[0].startswith((":", "#")) for _, fields in rows
    )
    return [(line, _words(fields)) for line, fields in rows] if is_typed else rows


def _words(fields: list[str]) -> list[str]:
    return " ".join(fields).split()


def _delimited(text: str, delimiter: str, path: Path) -> list[Row]:
    rows = []
    for row in delimited.split_rows(io.StringIO(text), delimiter):
        if not row.is_broken:
            rows.append((row.line, row.fields))
        elif delimiter == "\t":  # spreadsheets quote tab-separated fields, and scripts do not
            return _unquoted(text, delimiter)
        else:
            raise FileError(path, delimited.UNCLOSED, row.line)
    return rows


def _unquoted(text: str, delimiter: str | None) -> list[Row]:
    return [(number, line.split(delimiter)) for number, line in enumerate(text.split("\n"), 1)]


def _tidied(rows: list[Row]) -> list[Row]:
    """Without empty rows, nor the empty columns of a table that does not start in the first."""
    rows = [(line, kept) for line, fields in rows if (kept := _trimmed(fields))]
    margin = min((next(at for at, f in enumerate(fields) if f) for _, fields in rows), default=0)
    return [(line, fields[margin:]) for line, fields in rows] if margin else rows


def _trimmed(fields: list[str]) -> list[str]:
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields
