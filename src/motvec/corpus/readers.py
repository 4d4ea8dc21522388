"""The records of one input, whatever its kind."""

import json
from collections.abc import Iterator
from pathlib import Path

from motvec.corpus.archives import read_archive
from motvec.corpus.inputs import Kind, kind_of_input
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Record
from motvec.progress import Advance
from motvec.streams import open_bytes, open_text, text_blocks

DOCUMENT_WORDS = 1000


def read_records(path: Path, advance: Advance | None = None) -> Iterator[Record | Drop]:
    """Each record, or why it is of no use; then FileError, if the file is damaged."""
    match kind_of_input(path):
        case Kind.ARCHIVE:
            yield from read_archive(path, advance)
        case Kind.HTML:
            with open_bytes(path, advance) as stream:
                body = stream.read(MAX_BODY_BYTES + 1)
            yield Drop.TOO_LARGE if len(body) > MAX_BODY_BYTES else Record(body=body, is_html=True)
        case Kind.JSON_LINES:
            yield from read_json_lines(path, advance)
        case Kind.TEXT:
            yield from _read_text(path, advance)
        case Kind.OTHER:
            yield Drop.NOT_TEXT


def read_json_lines(path: Path, advance: Advance | None = None) -> Iterator[Record | Drop]:
    with open_text(path, advance) as file:
        while line := file.readline(MAX_BODY_BYTES):
            if len(line) == MAX_BODY_BYTES:
                while line and not line.endswith("\n"):
                    line = file.readline(MAX_BODY_BYTES)
                yield Drop.TOO_LARGE
            elif not line.isspace():
                yield _row(line)


def _row(line: str) -> Record | Drop:
    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return Drop.UNDECODABLE
    if not isinstance(row, dict) or (text := _string(row.get("text"))) is None:
        return Drop.NO_TEXT_FIELD
    return Record(body=text, url=_string(row.get("url")), date=_string(row.get("date")))


def _string(value: object) -> str | None:
    # JSON can spell half of a surrogate pair, which UTF-8 cannot.
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def _read_text(path: Path, advance: Advance | None) -> Iterator[Record]:
    """Blank lines separate documents, and a longer run is cut between lines."""
    lines: list[str] = []
    words = 0
    with open_text(path, advance) as file:
        for block in text_blocks(file, 1 << 16):
            for line in block.removesuffix("\n").split("\n"):
                if line := line.strip():
                    lines.append(line)
                    words += max(line.count(" ") + 1, len(line) // 50)  # some text has no spaces
                if lines and (not line or words >= DOCUMENT_WORDS):
                    yield Record(body="\n".join(lines))
                    lines, words = [], 0
        if lines:
            yield Record(body="\n".join(lines))
