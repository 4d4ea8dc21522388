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
from motvec.files.decoding import BLOCK_CHARACTERS, open_text, split_blocks
from motvec.progress import Advance

DOCUMENT_WORDS = 1000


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
        case Kind.JSON_LINES | Kind.TABLE | Kind.TEXT:
            with open_text(path, advance, is_bounded=True) as text:
                if kind is Kind.JSON_LINES:
                    yield from rows.read_json_lines(text, text_field)
                elif kind is Kind.TABLE:
                    yield from rows.read_table(text, text_field)
                else:
                    yield from _read_plain_text(text)
        case Kind.PARQUET:
            from motvec.corpus.readers.parquet import read_parquet  # DuckDB is slow to import

            yield from read_parquet(path, text_field, advance)
        case Kind.PDF | Kind.DOCX:
            yield read_document(path, kind)
        case Kind.OTHER:
            yield Dropped(Drop.NOT_TEXT)


def _read_plain_text(text: Iterator[str]) -> Iterator[Record | Dropped]:
    for is_one_word, blocks in groupby(split_blocks(text), _is_one_word):
        if is_one_word:
            yield Dropped(Drop.TOO_LARGE, text=next(blocks))
        else:
            yield from _documents(blocks)


def _is_one_word(block: str) -> bool:
    return len(block) >= BLOCK_CHARACTERS and not any(blank in block for blank in " \n\t")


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
