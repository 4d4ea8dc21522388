"""All the text of HTML that is not a web page: a cell, an e-mail, a book's chapter."""

import re
from html import unescape

from motvec.pages.boilerplate import is_unseen
from motvec.pages.layout import TooDeepError, lay_out
from motvec.pages.parsing import parse

_BLOCK = r"p|div|li|[ou]l|h[1-6]|t[dr]|table|blockquote|pre|body|html"
_INLINE = r"[abiu]|em|strong|span|font|su[bp]|code|small"
_MARKUP = re.compile(rf"(?i)</(?:{_BLOCK}|{_INLINE})>|<[bh]r ?/?>|<(?:p|img|a|span) [\w-]+=|\A<p>")
_LAID_OUT = re.compile(rf"(?i)<(?:{_BLOCK}|br)[\s/>]")
_ENTITY = re.compile(r"&#?\w{1,10};")
_SELF_CLOSED = re.compile(
    r"<(?!br)([a-zA-Z][\w:-]*+)([^<>]*+)(?<=/)>"
)  # XHTML's; HTML leaves them open


def fragment_text(html: str, without: str = "") -> str | None:
    """A block a line, less what the CSS selector `without` finds; None if beyond the limits."""
    if (root := parse(_SELF_CLOSED.sub(r"<\1\2></\1>", html))) is None:
        return None
    for node in reversed(root.css(without)) if without else ():
        node.decompose()
    try:
        layout = lay_out(root.parser.body or root, lambda node, _: not is_unseen(node.attributes))
    except TooDeepError:
        return None
    return "\n".join(line.text for line in layout.lines)


def without_html(text: str) -> str | None:
    """A text that may be HTML or only hold its entities. One that speaks of a <tag> stays whole."""
    if "<" in text and _MARKUP.search(text):
        return fragment_text(text if _LAID_OUT.search(text) else text.replace("\n", "<br>"))
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text
