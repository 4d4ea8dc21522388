"""The main text of an HTML page."""

from collections.abc import Iterator
from contextlib import suppress

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from motvec.pages.defaults import EXTRACTOR, Extractor
from motvec.pages.fast import choose
from motvec.pages.layout import TooDeepError
from motvec.pages.parsing import parse


def decode(body: bytes, charset: str | None = None) -> str:
    """Valid UTF-8 is UTF-8, whatever its label; otherwise labels mean what they do in a browser."""
    with suppress(UnicodeDecodeError):
        return body.decode("utf-8-sig")  # five times as fast as below
    labels = _encodings(body, charset)
    return bytes_to_str(body, "utf-8", errors="replace", fallback_encodings=labels)


def _encodings(body: bytes, charset: str | None) -> Iterator[str]:
    """The server's word, the page's, then the bytes': old sites often claim UTF-8 wrongly."""
    if charset:
        yield map_encoding_to_html5(charset) or "utf-8"
    for from_html_meta in (True, False):
        yield detect_encoding(body, max_len=0, from_html_meta=from_html_meta) or "utf-8"


def main_text(html: str, extractor: Extractor = EXTRACTOR) -> str | None:
    """The page without its furniture, a block a line; None if its markup is beyond the limits."""
    if (root := parse(html)) is None:
        return None
    if (body := root.parser.body) is None:  # a frameset
        return ""
    try:
        choice = choose(body)
        if extractor == "precise":
            from motvec.pages.precise import revise  # trafilatura takes half a second to import

            return "\n".join(revise(choice, body, html))
    except TooDeepError:
        return None
    return "\n".join(choice.texts())
