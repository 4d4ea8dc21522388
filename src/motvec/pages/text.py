"""The main text of an HTML page."""

import re
from contextlib import suppress

import webencodings

from motvec.files.decoding import REPLACEMENT, detect_encoding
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
    meta = _META_CHARSET.search(body, 0, _META_BYTES)
    for label in (charset, meta and meta[1].decode()):
        if encoding := webencodings.lookup(label or ""):
            text: str = webencodings.decode(body, encoding)[0]
            if not text.replace(REPLACEMENT, "").isascii():  # old sites often claim UTF-8 wrongly
                return text
    return body.decode(detect_encoding(body), "replace")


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
