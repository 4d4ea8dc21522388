"""The URLs in a sitemap."""

import html
import re
from collections.abc import Iterator

DEFAULT_PATH = "/sitemap.xml"
# The protocol's own limits.
MAX_BYTES = 50 << 20  # after decompression
MAX_URLS = 50_000

# No XML parser: sitemaps are often ill-formed, and entities could make one a bomb.
_ROOT = re.compile(rb"<([\w-]{1,30}:)?(urlset|sitemapindex|rss|RDF|feed)\b")
_TEXT = rb"\s*+(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]*))"
_ATOM_LINK = rb"""link(?![^<>]*\srel=(?!["']?alternate))[^<>]*\shref=()(?:"([^"<]*)|'([^'<]*))"""
_ENTITY = re.compile(r"&#?\w{1,8};")
_LINE = re.compile(rb"(?:^|\A\xef\xbb\xbf)(https?://\S+)", re.MULTILINE)


def is_index(sitemap: bytes) -> bool:
    """Whether it lists other sitemaps, and not pages."""
    return _root(sitemap)[1] == b"sitemapindex"


def locations(sitemap: bytes) -> Iterator[str]:
    """Of an XML sitemap, an RSS or Atom feed, or a text file with a URL on each line."""
    if b"<" not in sitemap:
        yield from (line[1].decode(errors="replace") for line in _LINE.finditer(sitemap))
    prefix, root = _root(sitemap)  # another prefix is an extension's, as in <image:loc>
    if root in (b"rss", b"RDF"):
        pattern = b"<link>" + _TEXT
    else:
        pattern = b"<" + prefix + (_ATOM_LINK if root == b"feed" else b"loc>" + _TEXT)
    for match in re.finditer(pattern, sitemap):
        text = b"".join(match.groups(b"")).decode(errors="replace")
        yield text if match[1] else _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _root(sitemap: bytes) -> tuple[bytes, bytes]:
    """The root element's namespace prefix and name."""
    root = _ROOT.search(sitemap)
    return (root[1] or b"", root[2]) if root else (b"", b"urlset")
