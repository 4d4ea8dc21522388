"""Tables for people to open in a spreadsheet, in which a text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, TextIO

from motvec.errors import FileError
from motvec.files.atomic import atomic_write

Cells = Sequence[str | float | None]

# A French spreadsheet may start a cell at any semicolon, whatever the quotes.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=\s*[=+\-@])")
_DEFUSED = re.compile(r"(?:^|(?<=;))'(?=\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]\d+(?:[.,]\d+)?")


def defused(text: str) -> str:
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)


def restored(text: str) -> str:
    """What `defused` was given."""
    return _DEFUSED.sub("", text)


def write_table(path: Path, rows: Iterable[Cells], *, overwrite: bool) -> None:
    """XLSX or TSV if it is named so, or else CSV."""
    if (suffix := path.suffix.lower()) in (".json", ".jsonl", ".ods", ".xls", ".parquet", ".gz"):
        raise FileError(path, "a table is written as .csv, .tsv or .xlsx.")
    with atomic_write(path, overwrite=overwrite) as file:
        if suffix == ".xlsx":
            _write_xlsx(path, file, rows)
        else:  # without its byte-order mark, Excel would not read the accents
            text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
            write_csv(text, rows, "\t" if suffix == ".tsv" else ",")
            text.detach()


def write_csv(file: TextIO, rows: Iterable[Cells], delimiter: str = ",") -> None:
    cells = ([defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(cells)


def _write_xlsx(path: Path, file: BinaryIO, rows: Iterable[Cells]) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # the same rows, the same bytes
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 20, 18)
        for number, row in enumerate(rows):
            if sheet.write_row(number, 0, row):
                raise FileError(path, f"row {number + 1:,} is beyond XLSX's limits. Name a .csv.")
