"""From a record as it was stored to its plain text, before any filter."""

import re
from collections.abc import Iterator
from html import unescape
from io import BytesIO
from typing import NamedTuple

from motvec.corpus.readers.detection import Kind
from motvec.corpus.readers.dispatch import read_records
from motvec.corpus.readers.reading import Reading
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.files.decoding import MISFIT
from motvec.files.http_bodies import decompress
from motvec.pages.defaults import EXTRACTOR, Extractor
from motvec.pages.directives import AGENT, directives
from motvec.pages.links import read_links
from motvec.pages.parsing import parse
from motvec.pages.text import decode, main_text

# A terminal's colours and an export's padding. Left in, `ESC[32m` would stick to the next word.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f](?:(?<=\x1b)\[[0-9;]*[A-Za-z])?")
_META = re.compile(r"<[mM][eE][tT][aA][^<>]*>?")  # quicker than with IGNORECASE
_TITLE = re.compile(r"<title>([^<]{1,500})<", re.IGNORECASE)


class Plain(NamedTuple):
    record: Record
    text: str
    undecodable: int  # the bytes that did not fit the encoding, and are left out


def plain_texts(kind: Kind, reading: Reading) -> Iterator[Plain | Dropped]:
    for record in read_records(kind, reading):
        yield record if isinstance(record, Dropped) else plain(record)


def plain(
    record: Record, extractor: Extractor = EXTRACTOR, *, with_title: bool = False
) -> Plain | Dropped:
    source = _decoded(record)
    if isinstance(source, Drop):
        return Dropped(source, record.url)
    if record.is_web and _is_reserved(record, source):
        return Dropped(Drop.RESERVED, record.url)
    undecodable = source.count(MISFIT) if MISFIT in source else 0  # far quicker than counting
    source = source.replace(MISFIT, "") if undecodable else source
    if record.is_html:
        text = main_text(source, extractor)
        if with_title and text is not None and (found := _TITLE.search(source)):
            title = " ".join(unescape(found[1]).split())
            text = text if title in text else f"{title}\n{text}"
    else:
        text = (record.convert or str)(_CONTROLS.sub("", source))
    return Dropped(Drop.TOO_LARGE, record.url) if text is None else Plain(record, text, undecodable)


def _decoded(record: Record) -> str | Drop:
    if isinstance(stored := record.body, str):
        return stored
    if record.chunked:
        from warcio.bufferedreaders import ChunkedDataReader  # slow to import

        stored = ChunkedDataReader(BytesIO(stored)).read()  # leaves a plain body as it is
    body = decompress(stored, record.content_encoding, MAX_BODY_BYTES)
    if body is None or len(body) > MAX_BODY_BYTES:
        return Drop.TOO_LARGE if body else Drop.UNDECODABLE
    return decode(body, record.charset)


def _is_reserved(record: Record, text: str) -> bool:
    """Only a page with such a tag is parsed, and only as far as the last one."""
    tags = ((tag[0].lower(), tag.end()) for tag in _META.finditer(text if record.is_html else ""))
    ends = [end for tag, end in tags if "noai" in tag or "tdm-reservation" in tag]
    root = parse(text[: ends[-1]]) if ends else None
    return directives(record.directives, read_links(root).metas if root else (), AGENT).reserved
