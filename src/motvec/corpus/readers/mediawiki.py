"""The articles of a wiki: from an XML dump, a CirrusSearch dump, or wikiextractor's output."""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import quote
from xml.parsers import expat

from motvec.corpus.readers.json import objects
from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.readers.wikitext import plain_text
from motvec.corpus.readers.xml import parsing
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.decoding import split_lines
from motvec.pages.fragments import without_html

_URL = re.compile(r' url="(https?://[^"]*)"')


def read_dump(reading: Reading) -> Records:
    """Of a page with several revisions, the last."""
    site = ""
    for page in _pages(reading):
        site = site or page.get("base", "").rpartition("/")[0]
        url = site and f"{site}/{quote(page.get('title', '').replace(' ', '_'))}"
        if page.get("ns", "0") != "0":
            yield Dropped(Drop.NOT_ARTICLE, url)
        elif "redirect" in page:
            yield Dropped(Drop.REDIRECT, url)
        else:
            text, date = page.get("text", ""), page.get("timestamp")
            yield Record(body=text, convert=plain_text, url=url or None, date=date)


def _pages(reading: Reading) -> Iterator[dict[str, str]]:
    pages, pieces = [dict[str, str]()], list[str]()

    def end(name: str) -> None:
        reading.unparsed = 0
        if name == "page":
            pages.append({})
        elif len(pages[-1]) < 100:
            pages[-1][name] = "".join(pieces)
        pieces.clear()

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda name, attributes: pieces.clear()
    parser.CharacterDataHandler, parser.EndElementHandler = pieces.append, end
    try:
        for _ in parsing(parser, reading):
            yield from pages[:-1]
            del pages[:-1]
    except FileError:
        yield from pages[:-1]
        raise


def read_cirrus(reading: Reading) -> Records:
    """A line for the search index comes before each page. An arrow opens each of its notes."""
    for row in objects(reading):
        if isinstance(row, Dropped):
            yield row
        elif "index" in row:
            yield Dropped(Drop.METADATA)
        elif row.get("namespace", 0) != 0 or not isinstance(row.get("text"), str):
            yield Dropped(Drop.NOT_ARTICLE)
        else:
            text = row["text"].partition(" ↑ ")[0].encode(errors="replace").decode()
            yield Record(body=text, date=str(row.get("timestamp", "")) or None)


def read_extracts(reading: Reading) -> Records:
    """Its articles stand between <doc> lines, with no root element around them."""
    lines, size, url = list[str](), 0, None
    with reading.text() as text:
        for line in split_lines(text, MAX_BODY_BYTES):
            if is_start := line.startswith("<doc "):
                url = unescape(found[1]) if (found := _URL.search(line)) else None
            elif line.strip() not in ("</doc>", ""):
                lines.append(unescape(line))
                size += len(line)
            if lines and (is_start or line.strip() == "</doc>" or size > MAX_BODY_BYTES // 16):
                yield Record(body="\n".join(lines), convert=without_html, url=url)
                lines, size = [], 0
        if lines:
            yield Record(body="\n".join(lines), convert=without_html, url=url)
