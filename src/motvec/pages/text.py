"""The main text of an HTML page."""

import re

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5
from resiliparse.parse.html import DOMNode, HTMLTree

# What resiliparse lets run into its neighbours, or removes without leaving a gap.
_UNSEPARATED = (
    "aside, button, dialog, figcaption, figure, footer, header, hr, legend, menu, nav, search, "
    "select, summary, ul"
)
# resiliparse takes any list this near the top for a menu.
_SHALLOW_LISTS = "body > ul, body > * > ul, body > * > * > ul"
_GAP = re.compile(r"[ \t]{2,}|\t")


def decode(body: bytes, charset: str | None = None) -> str:
    """Valid UTF-8 is UTF-8, whatever its label; otherwise labels mean what they do in a browser."""
    label = map_encoding_to_html5(charset, fallback_utf8=False) if charset else None
    label = label or detect_encoding(body, from_html_meta=True) or "utf-8"
    return bytes_to_str(body, "utf-8", errors="replace", fallback_encodings=[label])


def main_text(html: str) -> str:
    """The page without its menus and footers, a block a line."""
    tree = HTMLTree.parse(html)
    if tree.body is None:
        return ""
    for items in list(tree.body.query_selector_all(_SHALLOW_LISTS)):
        linked = sum(len(link.text) for link in items.query_selector_all("a"))
        if linked < len("".join(items.text.split())) / 2:
            _wrap(tree, _wrap(tree, _wrap(tree, items)))
    for block in list(tree.body.query_selector_all(_UNSEPARATED)):
        if block.parent:
            block.parent.insert_before(tree.create_element("br"), block)
        block.append_child(tree.create_element("br"))
    text = extract_plain_text(tree, main_content=True, list_bullets=False, alt_texts=False)
    return _GAP.sub(" ", text.replace("\xad", ""))


def _wrap(tree: HTMLTree, node: DOMNode) -> DOMNode:
    wrapper = tree.create_element("div")
    if node.parent:
        node.parent.insert_before(wrapper, node)
        wrapper.append_child(node.parent.remove_child(node))
    return wrapper
