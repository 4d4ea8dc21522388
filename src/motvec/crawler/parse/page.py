"""A response's content, and the passages and links of a page."""

from typing import NamedTuple

from motvec.crawler import urls
from motvec.crawler.records import HTML, Response, SkipReason
from motvec.files.http_bodies import decompress
from motvec.pages.links import Links, read_links
from motvec.pages.parsing import parse
from motvec.pages.text import decode, query_encoding

MAX_BYTES = 16 << 20  # of a page, before and after decompression

_NOT_PROSE = ["head", "script", "style", "svg", "nav", "footer", "select", "pre"]


class Page(NamedTuple):
    passages: list[str]
    links: Links


def read_page(response: Response) -> Page | SkipReason:
    if isinstance(content := read_content(response, MAX_BYTES), SkipReason):
        return content
    source = decode(content, response.charset)
    if response.media_type not in HTML:
        return Page(source.splitlines(), Links())
    if (root := parse(source)) is None:
        return SkipReason.TOO_LARGE
    links = read_links(root)
    if not all(map(str.isascii, links.followed)):
        encoding = query_encoding(content, response.charset)
        links.followed = [urls.with_query_in(encoding, link) for link in links.followed]
    # The corpus's extractor would cost more than all the rest, and is not needed: boilerplate
    # has been seen on earlier pages, so it counts as no new text.
    root.strip_tags(_NOT_PROSE)
    return Page(root.text(separator="\0").split("\0"), links)


def read_content(response: Response, limit: int) -> bytes | SkipReason:
    if not response.is_success:
        return SkipReason.HTTP_ERROR
    if response.is_truncated:
        return SkipReason.TOO_LARGE if response.body else SkipReason.NOT_TEXT
    if (content := body_of(response, limit)) is None:
        return SkipReason.UNDECODABLE
    return SkipReason.TOO_LARGE if len(content) > limit else content


def body_of(response: Response, limit: int) -> bytes | None:
    body = decompress(response.body, response.headers.get("Content-Encoding", ""), limit)
    return body and decompress(body, "", limit)  # a sitemap.xml.gz may be compressed again


def redirect_target(response: Response) -> str | None:
    location = response.headers.get("Location") if 300 <= response.status < 400 else None
    if not location or (target := urls.resolve(response.url, location)) is None:
        return None
    # A site that finds no cookie redirects to the same page, with a session id.
    return urls.resolve(response.url, location, keep_ids=True) if target == response.url else target
