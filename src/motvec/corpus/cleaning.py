"""From a record to a document: unpack it, take its main text, keep the French."""

from collections import Counter

from xxhash import xxh3_128_hexdigest

from motvec.corpus.bodies import unpack
from motvec.corpus.records import Document, Drop, Record
from motvec.pages.language import french_lines
from motvec.pages.text import decode, main_text


def clean(record: Record, source: str, dropped_lines: Counter[str]) -> Document | Drop:
    """Lines are counted in `dropped_lines` only where the rest of their document is kept."""
    text = record.body
    if isinstance(text, bytes):
        body = unpack(text, chunked=record.chunked, content_encoding=record.content_encoding)
        if isinstance(body, Drop):
            return body
        text = decode(body, record.charset)
    if record.is_html:
        if (main := main_text(text)) is None:
            return Drop.TOO_LARGE
        text = main
    lines = [line for raw in text.splitlines() if (line := raw.strip())]
    if not lines:
        return Drop.EMPTY
    readable = [line for line in lines if "\ufffd" not in line]
    if not readable:
        return Drop.UNDECODABLE
    french = french_lines(readable)
    if not french:
        return Drop.NOT_FRENCH
    dropped_lines[Drop.UNDECODABLE] += len(lines) - len(readable)
    dropped_lines[Drop.NOT_FRENCH] += len(readable) - len(french)
    text = "\n".join(french)
    return Document(
        id=xxh3_128_hexdigest(text.encode()),
        text=text,
        url=record.url,
        source=source,
        date=record.date,
    )
