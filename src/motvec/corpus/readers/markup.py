"""What the readers of zipped XML share."""

from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.errors import FileError
from motvec.files.zips import Zip

MAX_MARKUP_BYTES = 64 << 20
MAX_NODES = 3_000_000  # tags and attributes, which take about 100 bytes each once parsed


def parse(package: Zip, name: str) -> Element:
    """A member's tree, with no namespaces in its names. A missing member is empty."""
    if name not in package.names:
        return Element("")
    markup = package.read(name, MAX_MARKUP_BYTES)
    if markup.count(b"<") + markup.count(b"=") > MAX_NODES:
        raise FileError(package.path, f"it has over {MAX_NODES:,} tags and attributes.")
    if b"<!ENTITY" in markup:
        raise FileError(package.path, "it declares XML entities, as a compression bomb does.")
    root = ElementTree.fromstring(markup)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if attributes := element.items():
            element.attrib = {key.rpartition("}")[2]: value for key, value in attributes}
    return root


def record_of(lines: Iterable[str]) -> Record | Dropped:
    text = "\n".join(lines).replace("\xad", "")
    return Dropped(Drop.TOO_LARGE) if len(text) > MAX_BODY_BYTES else Record(body=text)
