"""LibreOffice's texts and presentations as they are shown: a paragraph a line."""

from xml.etree.ElementTree import Element

from motvec.corpus.readers.markup import parse, record_of
from motvec.corpus.readers.reading import Reading, Records
from motvec.files.zips import open_zip
from motvec.text.superscripts import as_written

_UNSHOWN = frozenset(
    {"tracked-changes", "annotation", "note-citation", "hidden-text", "ruby-text", "number"}
    | {"binary-data", "title", "desc", "script", "page-number", "index-title-template"}
)
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def read_opendocument(reading: Reading) -> Records:
    damage = "this OpenDocument file is damaged, or needs a password."
    with open_zip(reading.path, damage) as package:
        content = parse(package, "content.xml")
        if (body := content.find("body")) is None:
            raise LookupError("no body")
        styles = {
            style.get("name"): properties.attrib
            for root in (parse(package, "styles.xml"), content)
            for style in root.iter("style")
            for properties in style.iter("text-properties")
        }
        lines: list[list[str]] = []
        _read(body, [""], lines, styles)
    yield record_of(map("".join, lines))


def _read(
    element: Element,
    line: list[str],
    lines: list[list[str]],
    styles: dict[str | None, dict[str, str]],
) -> None:
    """A note or a frame within a paragraph gives its own lines after it."""
    style = styles.get(element.get("style-name"), {})
    if element.tag in _UNSHOWN or "none" in (style.get("display"), element.get("display")):
        return
    if element.tag in ("p", "h"):
        lines.append(line := [""])
    text = _CHARACTERS.get(element.tag) or (element.text or "").replace("\n", " ")
    is_raised = not style.get("text-position", "0").startswith(("0", "-", "sub"))
    if text:
        line.append(as_written(line[-1], text) if is_raised else text)
    for child in element:
        _read(child, line, lines, styles)
        if child.tail:
            line.append(child.tail.replace("\n", " "))
