"""The main text of an HTML page."""

import re
from collections.abc import Iterator
from contextlib import suppress

import webencodings

from motvec.files.decoding import KEEP_GOING, MISFIT, detect_encoding
from motvec.pages.defaults import EXTRACTOR, Extractor
from motvec.pages.fast import choose
from motvec.pages.layout import TooDeepError
from motvec.pages.parsing import parse

_META_CHARSET = re.compile(rb"(?i)<meta\s[^<>]*?charset\s*=\s*[\"']?([\w:.-]+)")
_META_BYTES = 1024  # as far as a browser looks


def decode(body: bytes, charset: str | None = None) -> str:
    """Valid UTF-8 is UTF-8, whatever its label. Else the server's label counts, then the page's.

    Labels mean what they do in a browser. With none that fits, the encoding is detected.
    """
    with suppress(UnicodeDecodeError):
        return body.decode("utf-8-sig")
    for encoding in _labelled(body, charset):
        text: str = webencodings.decode(body, encoding, KEEP_GOING)[0]
        if not text.replace(MISFIT, "").isascii():  # old sites often claim UTF-8 wrongly
            return text
    return body.decode(detect_encoding(body), KEEP_GOING)


def query_encoding(body: bytes, charset: str | None) -> str:
    """That in which a browser sends the queries of this page's links."""
    label = next((encoding.codec_info.name for encoding in _labelled(body, charset)), "utf-8")
    name = label if body.isascii() else detect_encoding(body, label if label != "utf-8" else None)
    return "utf-8" if name.startswith("utf") else name


def _labelled(body: bytes, charset: str | None) -> Iterator[webencodings.Encoding]:
    meta = _META_CHARSET.search(body, 0, _META_BYTES)
    labels = (charset or "", meta[1].decode() if meta else "")
    return filter(None, map(webencodings.lookup, labels))


def main_text(html: str, extractor: Extractor = EXTRACTOR) -> str | None:
    """The page without its boilerplate, a block a line; None if its markup is beyond the limits."""
    if (root := parse(html)) is None:
        return None
    if (body := root.parser.body) is None:  # a frameset
        return ""
    try:
        choice = choose(body)
        if extractor == "precise":
            from motvec.pages.precise import revise  # trafilatura takes half a second to import

            choice = revise(choice, body, html)
    except TooDeepError:
        return None
    return "\n".join(choice.texts())
