"""The URLs in a sitemap."""

import html
import re
from collections.abc import Iterator

DEFAULT_PATH = "/sitemap.xml"
# The protocol's own limits.
MAX_BYTES = 50 << 20  # after decompression
MAX_URLS = 50_000

# No XML parser: sitemaps are often ill-formed, and entities could make one a bomb.
_LOCATION = re.compile(rb"<loc>\s*+(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]*))")
_ENTITY = re.compile(r"&#?\w{1,8};")
_LINE = re.compile(rb"(?:^|\A\xef\xbb\xbf)(https?://\S+)", re.MULTILINE)


def is_index(sitemap: bytes) -> bool:
    """Whether it lists other sitemaps, and not pages."""
    return b"<sitemapindex" in sitemap


def locations(sitemap: bytes) -> Iterator[str]:
    """Of an XML sitemap, or of a text one with a URL on each line."""
    if b"<" not in sitemap:
        yield from (line[1].decode(errors="replace") for line in _LINE.finditer(sitemap))
    for match in _LOCATION.finditer(sitemap):
        text = (match[1] or match[2] or b"").decode(errors="replace")
        yield text if match[1] else _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
