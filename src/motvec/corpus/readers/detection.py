"""What a file holds, by its content and its name."""

import re
from enum import Enum
from pathlib import Path

from motvec.errors import FileError
from motvec.files.compression import read_head
from motvec.files.decoding import detect_encoding


class Kind(Enum):
    ARCHIVE = "a web archive"
    HTML = "a web page"
    JSON_LINES = "JSON Lines"
    TABLE = "a table"
    PARQUET = "a Parquet file"
    PDF = "a PDF file"
    DOCX = "a Word file"
    TEXT = "text"
    OTHER = "not text"

    @property
    def is_binary(self) -> bool:
        return self in (Kind.PARQUET, Kind.PDF, Kind.DOCX, Kind.OTHER)


_SIGNATURES = {
    Kind.ARCHIVE: rb"\s*WARC/\d|filedesc://",
    Kind.HTML: rb"(?is)\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*"
    rb"<(?:!doctype html|html|head|body|meta|title|div|p|h1|article)[\s>]",
    Kind.JSON_LINES: rb'\s*\{ *"[^"\n]*" *:',
    Kind.PARQUET: rb"PAR1[\x00-\x1f]",
    Kind.PDF: rb"\s*%PDF-",
    Kind.DOCX: rb"(?s)PK\x03\x04(?:.*PK\x03\x04)?.{26}word/",  # a zip file with such a member
    # The last is JSON other than by lines, which would pass for French, keys and escapes included.
    Kind.OTHER: rb'\{\\rtf|\s*<(?:\?xml|svg)|\xff\xd8\xff|\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_SUFFIXES = {
    **dict.fromkeys(["warc", "wet"], Kind.ARCHIVE),
    **dict.fromkeys(["htm", "html", "xhtm", "xhtml"], Kind.HTML),
    **dict.fromkeys(["jsonl", "ndjson"], Kind.JSON_LINES),
    **dict.fromkeys(["csv", "tsv"], Kind.TABLE),
    **dict.fromkeys(["css", "js", "mjs"], Kind.OTHER),  # which browsers save beside a page
    "docx": Kind.DOCX,
}
_SUFFIX = re.compile(r"\.(\w+)(?:\.(?:gz|bz2|xz|zst))?$")
_SAMPLE_BYTES = 8192
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")


def kind_of_input(path: Path) -> Kind:
    """By its content, and failing that by its name: its first line may be a comment, or damaged."""
    suffix = _SUFFIX.search(path.name.lower())
    named = _SUFFIXES.get(suffix[1] if suffix else "", Kind.TEXT)
    try:
        head = read_head(path)
    except FileError:
        if named is Kind.ARCHIVE and path.is_file():  # its later records may be whole
            return named
        raise
    start = head[:_SAMPLE_BYTES]
    if b"\0" in start and (encoding := detect_encoding(start)).startswith("utf-16"):
        head = head.decode(encoding, "ignore").encode()
    head = head.removeprefix(b"\xef\xbb\xbf")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head) and not (kind is Kind.OTHER and named is Kind.HTML):
            return kind
    if named is Kind.ARCHIVE:
        return named
    if named is Kind.DOCX and head.startswith((b"PK", b"\xd0\xcf")):  # the second is encrypted
        return named
    sample = head[:_SAMPLE_BYTES]
    if len(_BINARY.findall(sample)) > 1 + len(sample) // 100:  # a stray one does not count
        return Kind.OTHER
    return Kind.TEXT if named is Kind.DOCX else named
