"""The reader of tables, as spreadsheets save them, scripts write them and people type them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple, TypeVar

from motvec.errors import FileError
from motvec.files.lines import MAX_LINE_CHARACTERS

UNCLOSED_QUOTE = 'a quoted field is not closed. Inside quotes, write " as "".'

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1 << 18
_MAX_TITLE_ROWS = 20  # above the header
_NO_DELIMITER = "\x1f"
_EXCEL_HINT = re.compile(r"sep=.?")
_DECIMAL_COMMA = re.compile(r"\s-?\d+,\d+\s*$")  # as in `chat chien 7,5`

_Item = TypeVar("_Item")


class Row(NamedTuple):
    line: int  # where it starts
    fields: list[str]  # stripped, and without the empty ones at the end
    width: int  # its number of fields, those empty ones included
    text: str  # as it was written
    is_broken: bool = False  # its quotes make no sense, so it was split at every delimiter


class Table:
    """Streams the rows that hold something. The layout is guessed from the first ones.

    `sample` holds those rows, and `header` is the one that `is_header` accepts, if any.
    `delimiter` is None for a single column. With `quoting` off, quotes are text.
    """

    def __init__(
        self,
        lines: Iterable[str],
        is_header: Callable[[list[str]], bool] = lambda fields: False,
        *,
        delimiters: str = "\t;,|",
        quoting: bool = True,
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE_CHARACTERS))
        self._lines = iter(lines)
        head = _take_sample(self._lines, len)
        if head and _EXCEL_HINT.fullmatch(head[0]):
            head[0] = ""
        self._lines = chain(head, self._lines)
        self._quote = '"' if quoting else None
        self.delimiter = _sniff_delimiter(head, delimiters, self._quote)
        self._read_sample(is_header)
        if self.delimiter == "\t" and any(row.is_broken for row in self.sample):
            self._quote = None  # spreadsheets quote tab-separated fields, and scripts do not
            self._read_sample(is_header)
        elif self.delimiter and self._is_one_column(self.delimiter):
            self.delimiter = None
            self._read_sample(is_header)

    def __iter__(self) -> Iterator[Row]:
        """Every row, titles and header included. A table can be read once."""
        return map(self._without_margin, self._rows(self._lines))

    def body(self, *, with_empty: bool = False) -> Iterator[Row]:
        """The rows below the header, or all of them if there is none.

        Empty ones are rows of empty cells. A line with nothing on it is never a row.
        """
        start = self.header.line if self.header else 0
        rows = map(self._without_margin, self._rows(self._lines, with_empty))
        return (row for row in rows if row.line > start)

    def _read_sample(self, is_header: Callable[[list[str]], bool]) -> None:
        self._lines, copy = tee(self._lines)
        rows = _take_sample(self._rows(copy), lambda row: len(row.text))
        starts = (next(at for at, field in enumerate(row.fields) if field) for row in rows)
        self._margin = min(starts, default=0)  # a table need not start in a sheet's first column
        self.sample = list(map(self._without_margin, rows))
        headers = (row for row in self.sample[:_MAX_TITLE_ROWS] if is_header(row.fields))
        self.header = max(headers, key=lambda row: len(row.fields), default=None)  # not a title

    def _is_one_column(self, delimiter: str) -> bool:
        """French Excel has no cause to quote a comma, nor pandas a semicolon."""
        first = self.sample[0].text if self.sample else delimiter
        if delimiter in first or first.startswith(("#", ":")):
            return False
        counts = {row.text.count(delimiter) for row in self.sample[1:] if '"' not in row.text}
        if self.header:
            return self.header is self.sample[0] and (delimiter == "," or 0 in counts)
        return delimiter == "," and len(counts) > 1

    def _rows(self, lines: Iterator[str], with_empty: bool = False) -> Iterator[Row]:
        rows = _split_rows(lines, self.delimiter or _NO_DELIMITER, self._quote)
        return (row for row in rows if row.fields or (with_empty and row.text))

    def _without_margin(self, row: Row) -> Row:
        if not self._margin or any(row.fields[: self._margin]):
            return row
        return row._replace(fields=row.fields[self._margin :], width=row.width - self._margin)


def checked_rows(table: Table, path: Path, *, with_empty: bool = False) -> Iterator[Row]:
    """The body, in which a row that cannot be read fails the file."""
    for row in table.body(with_empty=with_empty):
        if row.is_broken and table.delimiter not in ("\t", None):
            raise FileError(path, UNCLOSED_QUOTE, row.line)
        yield row


def _take_sample(items: Iterator[_Item], length: Callable[[_Item], int]) -> list[_Item]:
    sample, size = [], 0
    for item in islice(items, _SAMPLE_ROWS):
        sample.append(item)
        size += min(length(item), _SAMPLE_CHARACTERS // 4)  # one huge row must not be the sample
        if size >= _SAMPLE_CHARACTERS:
            break
    return sample


def _sniff_delimiter(lines: list[str], candidates: str, quote: str | None) -> str | None:
    """Of those that are in most rows, the one that gives the most rows of one same width."""
    lines = [line[:_SAMPLE_CHARACTERS] for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith(("# ", ":"))] or lines  # not comments
    best, best_share = None, 0.0
    for delimiter in candidates:
        texts = [_DECIMAL_COMMA.sub("", line) for line in lines] if delimiter == "," else lines
        widths = Counter(map(len, csv.reader(texts, delimiter=delimiter, quotechar=quote)))
        rows, unsplit = widths.total(), widths.pop(1, 0)
        if widths and 2 * unsplit <= rows and (share := max(widths.values()) / rows) > best_share:
            best, best_share = delimiter, share
    return best


def _split_rows(lines: Iterator[str], delimiter: str, quote: str | None) -> Iterator[Row]:
    """A quote that is never closed, or not within the size limit, breaks only its own line."""
    held: list[str] = []  # the lines of the current row
    again = deque[str]()  # those that a broken row had swallowed, read again one by one

    def feed() -> Iterator[str]:
        size = 0
        while size <= MAX_LINE_CHARACTERS and not (held and again):
            if (line := again.popleft() if again else next(lines, None)) is None:
                return
            held.append(line)
            yield line + "\n"
            size = size + len(line) + 1 if held else 0

    number = 1
    while True:
        rows = csv.reader(
            feed(), delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
        )
        try:
            for fields in rows:
                yield _row(number, fields, "\n".join(held))
                number += len(held)
                held.clear()
            return
        except csv.Error:
            yield _row(number, held[0].split(delimiter), held[0], is_broken=True)
            again.extendleft(reversed(held[1:]))
            number += 1
            held.clear()


def _row(line: int, cells: list[str], text: str, is_broken: bool = False) -> Row:
    fields = list(map(str.strip, cells))
    while fields and not fields[-1]:
        fields.pop()
    return Row(line, fields, len(cells), text, is_broken)
