"""JSON, by lines or of any shape."""

import json
import re
from collections.abc import Iterator
from typing import Any

import ijson

from motvec.corpus.readers.fields import (
    Row,
    flattened,
    inside,
    is_text_name,
    placeholder,
    records_of,
)
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped
from motvec.errors import FileError
from motvec.files.decoding import split_blocks, split_lines

MAX_DEPTH = 100

_ROW_CHARACTERS = 1 << 18  # a longer row is cut between two values
_NAN = re.compile(r"NaN(?<=[\s:,\[]NaN)(?=\s*[,\]}])")  # which Python writes, and JSON forbids


def read_json_lines(reading: Reading) -> Records:
    rows = (row if isinstance(row, Dropped) else flattened(row) for row in objects(reading))
    return records_of(rows, reading)


def objects(reading: Reading) -> Iterator[dict[str, Any] | Dropped]:
    with reading.text() as text:
        for number, line in enumerate(split_lines(text, MAX_BODY_BYTES), 1):
            if len(line) > MAX_BODY_BYTES:
                yield Dropped(Drop.TOO_LARGE, text=line)
            elif line and not line.isspace():
                yield _object(line, number)


def _object(line: str, number: int) -> dict[str, Any] | Dropped:
    try:
        row = json.loads(line.rstrip(", "), strict=False)
    except (ValueError, RecursionError):
        return Dropped(Drop.UNDECODABLE, text=line, cause=f"line {number:,} is not JSON.")
    return row if isinstance(row, dict) else Dropped(Drop.NO_TEXT_FIELD, text=line)


def read_json(reading: Reading) -> Records:
    return records_of(_rows(reading), reading)


def _rows(reading: Reading) -> Iterator[Row]:
    """A row is an item of an outermost list, unless the object around it has a text of its own."""
    row: Row = []
    stack: list[tuple[str, bool]] = []  # the name of each open value, and whether it is a list
    name, size, lists, is_one_row = "", 0, 0, False
    try:
        for event, value in _events(reading):
            if event == "map_key":
                name = inside(stack[-1][0], value[:100])
                continue
            if event in ("start_map", "start_array"):
                stack.append((name, is_list := event == "start_array"))
                lists += is_list
                if len(stack) > MAX_DEPTH:
                    raise FileError(reading.path, f"it is nested over {MAX_DEPTH} levels deep.")
                continue
            if is_end := event in ("end_map", "end_array"):
                name, is_list = stack.pop()
                lists -= is_list
            else:
                row.append((name, value if event == "string" else placeholder(value)))
                size += 1 + len(row[-1][1])
                is_one_row |= len(stack) == 1 and event == "string" and is_text_name(name, ())
            is_item = lists == 1 and stack[-1][1] and (is_end or len(stack) == 1)
            if row and (not stack or size > _ROW_CHARACTERS or (is_item and not is_one_row)):
                yield row
                row, size, is_one_row = [], 0, False
    except FileError:
        yield from filter(None, [row])
        raise


def _events(reading: Reading) -> Iterator[tuple[str, Any]]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    with reading.text() as text:
        try:
            for block in reading.for_parser(split_blocks(text)):
                parser.send(_NAN.sub("null", block).encode())
                if events:
                    yield from events
                    del events[:]
                    reading.unparsed = 0
            parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            yield from events
            raise FileError(reading.path, "this JSON is damaged or cut short.") from error
