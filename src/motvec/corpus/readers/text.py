"""Plain text, and a saved web page."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.files.compression import open_bytes
from motvec.files.decoding import BLOCK_CHARACTERS, split_blocks

DOCUMENT_WORDS = 1000


def read_page(reading: Reading) -> Records:
    with open_bytes(reading.path, reading.advance) as stream:
        body = stream.read(MAX_BODY_BYTES + 1)
    is_whole = len(body) <= MAX_BODY_BYTES
    yield (
        Record(body=body, is_html=True, charset=reading.encoding)
        if is_whole
        else Dropped(Drop.TOO_LARGE)
    )


def read_text(reading: Reading) -> Records:
    with reading.text() as text:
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
