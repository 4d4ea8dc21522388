"""Texts that each get an answer, in order: the lines of a file or a pipe, or a table's rows."""

import io
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, cast

from motvec.corpus.readers.fields import TEXT_NAMES
from motvec.errors import FileError
from motvec.files.columns import is_json_lines, read_columns
from motvec.files.compression import open_bytes, read_head
from motvec.files.decoding import MISFIT, decode_stream, split_lines
from motvec.files.lines import MAX_LINE_CHARACTERS, read_lines
from motvec.files.sheets import is_spreadsheet
from motvec.text.spelling import fold_accents

STDIN = Path("-")

log = logging.getLogger(__name__)


class Rows(NamedTuple):
    header: list[str]
    column: int  # that of the texts
    rows: Iterator[list[str]]

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "Rows":
        return cls(["text"], 0, ([text] for text in texts))


def read_rows(path: Path, text_column: str | None = None) -> Rows:
    """A file has a text a line, unless it is named as a table or JSON Lines, or a column is."""
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    is_sheet = path != STDIN and path.is_file() and is_spreadsheet(path, read_head(path))
    lines = read_lines(path) if is_sheet else _lines(path)
    if not (is_sheet or is_json_lines(path) or text_column or suffixes & {".csv", ".tsv"}):
        return Rows.of_texts(lines)
    names = [fold_accents(text_column)] if text_column else TEXT_NAMES

    def column_of(header: list[str]) -> int | None:
        folded = list(map(fold_accents, header))
        return next((folded.index(name) for name in names if name in folded), None)

    header, rows = read_columns(path, lines, lambda fields: column_of(fields) is not None)
    if (column := column_of(header)) is None:
        found = [field[:30] for field in header[:12]]
        raise FileError(
            path,
            f"expected a header with the column {text_column or 'text'!r}, found {found}. "
            "Add one, or name yours with --text-column.",
        )
    first = list(islice(rows, 1))
    unnamed = [""] * (len(first[0]) - len(header)) if first else []
    return Rows(header + unnamed, column, chain(first, rows))


def _open(path: Path) -> AbstractContextManager[object]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return path.open("rb") if path.is_fifo() else open_bytes(path, None)


def _lines(path: Path) -> Iterator[str]:
    undecodable = 0
    with _open(path) as stream:
        chunks = decode_stream(cast(io.BufferedIOBase, stream))
        for number, line in enumerate(split_lines(chunks, MAX_LINE_CHARACTERS), 1):
            if "\0" in line:
                raise FileError(path, "not a text file, nor a spreadsheet.")
            if len(line) > MAX_LINE_CHARACTERS:
                cause = f"over the limit of {MAX_LINE_CHARACTERS:,} characters a line."
                raise FileError(path, cause, number)
            undecodable += line.count(MISFIT)
            yield line.replace(MISFIT, "")
    if undecodable:
        log.warning("%s: undecodable characters: %d. Save the file as UTF-8.", path, undecodable)
