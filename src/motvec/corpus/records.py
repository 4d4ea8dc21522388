"""What moves through the stage: records in, documents out, and a reason for every loss."""

import json
from dataclasses import dataclass
from enum import StrEnum

MAX_BODY_BYTES = 16 << 20  # one page or record, before and after decompression


class Drop(StrEnum):
    """Why a record gave no document. Scripts read these names in the summary."""

    METADATA = "archive metadata"
    REVISIT = "revisit"
    REDIRECT = "redirect"
    HTTP_ERROR = "HTTP error"
    NOT_TEXT = "not text"
    NO_TEXT_FIELD = "no text field"
    HIDDEN = "hidden"
    OUTPUT = "motvec output"
    TOO_LARGE = "too large"
    UNDECODABLE = "undecodable"
    DAMAGED = "damaged"
    EMPTY = "empty"
    NOT_FRENCH = "not French"
    DUPLICATE = "duplicate"


@dataclass(frozen=True, kw_only=True)
class Record:
    """A page or a text, as it was stored."""

    body: bytes | str
    is_html: bool = False
    charset: str | None = None
    chunked: bool = False
    content_encoding: str = ""
    url: str | None = None
    date: str | None = None


@dataclass(frozen=True, kw_only=True)
class Document:
    """A row of a corpus. `text` has a paragraph a line, and `source` names the input."""

    id: str
    text: str
    url: str | None
    source: str
    date: str | None

    def to_json(self) -> bytes:
        return json.dumps(vars(self), ensure_ascii=False).encode() + b"\n"

    @classmethod
    def from_json(cls, line: bytes) -> "Document":
        return cls(**json.loads(line))
