"""The records of one input, whatever its kind."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from motvec.corpus.readers import rows
from motvec.corpus.readers.detection import Kind
from motvec.corpus.readers.documents import read_document
from motvec.corpus.readers.fields import TextField
from motvec.corpus.readers.warc import record_of
from motvec.corpus.readers.warc_framing import read_frames
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.files.compression import open_bytes
from motvec.files.decoding import open_text, text_blocks
from motvec.progress import Advance

DOCUMENT_WORDS = 1000

_BLOCK_CHARACTERS = 1 << 16


def read_records(
    path: Path, kind: Kind, text_field: TextField = (), advance: Advance | None = None
) -> Iterator[Record | Dropped]:
    """Each record, or why it is of no use; then FileError, if the rest cannot be read."""
    match kind:
        case Kind.ARCHIVE:
            yield from map(record_of, read_frames(path, advance))
        case Kind.HTML:
            with open_bytes(path, advance) as stream:
                body = stream.read(MAX_BODY_BYTES + 1)
            is_whole = len(body) <= MAX_BODY_BYTES
            yield Record(body=body, is_html=True) if is_whole else Dropped(Drop.TOO_LARGE)
        case Kind.JSON_LINES:
            yield from rows.read_json_lines(path, text_field, advance)
        case Kind.TABLE:
            yield from rows.read_table(path, text_field, advance)
        case Kind.PARQUET:
            from motvec.corpus.readers.parquet import read_parquet  # DuckDB is slow to import

            yield from read_parquet(path, text_field, advance)
        case Kind.PDF | Kind.DOCX:
            yield read_document(path, kind)
        case Kind.TEXT:
            yield from _read_text(path, advance)
        case Kind.OTHER:
            yield Dropped(Drop.NOT_TEXT)


def _read_text(path: Path, advance: Advance | None) -> Iterator[Record | Dropped]:
    with open_text(path, advance, is_bounded=True) as file:
        for is_one_word, blocks in groupby(text_blocks(file, _BLOCK_CHARACTERS), _is_one_word):
            if is_one_word:
                yield Dropped(Drop.TOO_LARGE, text=next(blocks))
            else:
                yield from _documents(blocks)


def _is_one_word(block: str) -> bool:
    return len(block) > _BLOCK_CHARACTERS and not any(blank in block for blank in " \n\t")


def _documents(blocks: Iterable[str]) -> Iterator[Record]:
    """Blank lines separate documents, and a longer run is cut between lines."""
    lines: list[str] = []
    words = 0
    for block in blocks:
        for line in block.removesuffix("\n").split("\n"):
            if line := line.strip():
                lines.append(line)
                words += max(line.count(" ") + 1, len(line) // 50)  # some text has no spaces
            if lines and (not line or words >= DOCUMENT_WORDS):
                yield Record(body="\n".join(lines))
                lines, words = [], 0
    if lines:
        yield Record(body="\n".join(lines))
