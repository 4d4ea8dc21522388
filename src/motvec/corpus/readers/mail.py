"""E-mails, alone or in an mbox: the subject and what the sender wrote, without what is quoted."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import partial

from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import Drop, Dropped, Record
from motvec.files.compression import open_bytes
from motvec.pages.fragments import fragment_text
from motvec.pages.text import decode

MAX_MESSAGE_BYTES = 64 << 20

_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d")
_PREFIXES = re.compile(r"(?i)(?:\s*(?:r[ée]f?|r[ée]p|fwd?|tr)\s*:)*\s*")
_FORWARDED = re.compile(r"(?i)\s*(?:fwd?|tr)\s*:")
_QUOTED_HTML = (
    "blockquote[type=cite], blockquote.gmail_quote, .gmail_attr, .moz-cite-prefix, .yahoo_quoted"
)
_ATTRIBUTION = re.compile(
    r"(?m)^(?:(?:Le|On)\b(?=[^\n]{0,40}\d)[^\n]{0,200}(?:\n[^\n]{0,100})?|[^\n]{0,100}@[^\n]{0,100})"
    r"(?:a\s+écrit|wrote)\s*:[ \xa0]*$"
)
_HEADERS = re.compile(  # as Outlook and webmails open what they quote, with no mark on its lines
    r"(?mi)^(?:[-_ ]*(?:(?:Message|Mail) (?:d['’]origine|original|transféré)"
    r"|(?:Original|Forwarded) Message)[-_ ]*\n+|_{5,}\n+)?"
    r"\*?(?:De|From)\s?:.*\n+(?:\*?(?:Envoyé(?: le)?|Sent|Date|[ÀA]|To|Pour|Cc|Objet|Sujet|Subject)"
    r"\s?:.*(?:\n+|\Z)){2,}"
)
_WRAPPED = re.compile(r"(?m)(^.{50,80}?)(?:(?<![.!?:]) ?\n(?=[^\W\d]|[«(])| \n(?=\S))")


def read_message(reading: Reading) -> Records:
    with open_bytes(reading.path, reading.advance, is_bounded=True) as stream:
        yield from _records(stream.read(MAX_MESSAGE_BYTES + 1).removeprefix(b"\xef\xbb\xbf"))


def read_mailbox(reading: Reading) -> Records:
    for message in _messages(reading):
        yield from _records(message)


def _messages(reading: Reading) -> Iterator[bytes]:
    """The `mailbox` module needs a plain file, and holds a message of any size."""
    message = bytearray()
    with open_bytes(reading.path, reading.advance, is_bounded=True) as stream:
        for line in iter(partial(stream.readline, 1 << 16), b""):
            if line.startswith(b"From ") and _SEPARATOR.match(line):
                yield from filter(None, [bytes(message)])
                message.clear()
            elif len(message) <= MAX_MESSAGE_BYTES:
                message += line[1:] if line.startswith(b">From ") else line
        yield bytes(message)


def _records(stored: bytes) -> Records:
    if len(stored) > MAX_MESSAGE_BYTES:
        yield Dropped(Drop.TOO_LARGE)
        return
    try:
        message = message_from_bytes(stored, EmailMessage, policy=policy.default)
        attachments = [part.get_content_type() for part in message.iter_attachments()]
        record = _record(message)
    except Exception:  # on odd headers, `email` raises IndexError, AttributeError and more
        yield Dropped(Drop.UNDECODABLE, cause="a message is malformed.")
    else:
        yield record
        yield from (Dropped(Drop.ATTACHMENT, text=media) for media in attachments)


def _record(message: EmailMessage) -> Record | Dropped:
    subject = str(message.get("subject", "")).encode(errors="replace").decode()
    is_forwarded = bool(_FORWARDED.match(subject))  # then what it quotes is what it says
    if (text := _body(message, is_forwarded)) is None:
        return Dropped(Drop.TOO_LARGE)
    text = _HEADERS.sub("", text) if is_forwarded else _HEADERS.split(text, 1)[0]
    lines = _ATTRIBUTION.sub("", text).split("\n")
    own = (line.lstrip("> ") for line in lines if is_forwarded or not line.lstrip().startswith(">"))
    date = getattr(message.get("date"), "datetime", None)
    text = _PREFIXES.sub("", subject, 1) + "\n" + _WRAPPED.sub(r"\1 ", "\n".join(own))
    return Record(body=text, date=date and date.isoformat())


def _body(message: EmailMessage, keeps_quotes: bool) -> str | None:
    for kind in ("plain", "html"):
        part = message.get_body((kind,))
        if part and isinstance(stored := part.get_payload(decode=True), bytes) and stored.strip():
            text = decode(stored, part.get_content_charset())
            text = re.sub("\r\n?", "\n", text)
            if kind == "html":
                return fragment_text(text, "" if keeps_quotes else _QUOTED_HTML)
            return (
                text.replace(" \n", "") if str(part.get_param("delsp")).lower() == "yes" else text
            )
    return ""
