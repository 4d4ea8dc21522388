"""Rows of words, in which one that cannot be read fails the file."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from motvec.files.lines import read_lines
from motvec.files.tables import Row, Table, checked_rows


def read_word_rows(path: Path, width: int) -> Iterator[Row]:
    """Rows of about `width` short fields, which blanks may separate too."""
    # macOS may save an accent as a character of its own, and the word is still the same.
    table = Table(unicodedata.normalize("NFC", line) for line in read_lines(path))
    # Whoever lines up columns by hand mixes tabs with spaces, and doubles them.
    is_typed = table.delimiter == "\t" and all(
        len(" ".join(row.fields).split()) == width or row.fields[0].startswith((":", "#"))
        for row in table.sample
    )
    for row in checked_rows(table, path):
        if table.delimiter is None:
            yield row._replace(fields=row.text.split())
        elif is_typed and len(words := " ".join(row.fields).split()) == width:
            yield row._replace(fields=words)
        else:
            yield row
