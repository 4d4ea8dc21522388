"""What a record of a WARC, ARC or WET file holds.

Only a few headers matter, and picking them out is many times faster than parsing them all.
"""

import re

from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.readers.warc_framing import BOMB, Frame, header_end, read_frames
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record

_HTML = ("text/html", "application/xhtml+xml")
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_FIELD = re.compile(
    rb"\n(warc-(?:type|target-uri|date)|content-(?:type|encoding)|transfer-encoding)[ \t]*:"
    rb"(.*(?:\n[ \t].*)*)",  # a value may go on over indented lines
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(rb"\n(x-robots-tag|tdm-reservation)[ \t]*:(.*)", re.IGNORECASE)
_INTERIM = re.compile(rb"(?:HTTP/\S+ +1\d\d.*\n(?:[^\r\n].*\n)*+\r?\n)*+")  # as 103 Early Hints
_STATUS = re.compile(rb"HTTP/\S+ +(\d.*)", re.IGNORECASE)


def read_archive(reading: Reading) -> Records:
    return map(record_of, read_frames(reading.path, reading.advance))


def record_of(frame: Frame) -> Record | Dropped:
    header, block = frame.header, frame.block
    fields = {} if frame.fault else _fields(header) if header[:5] == b"WARC/" else _of_arc(header)
    if not (kind := fields.get("warc-type")):
        reason = Drop.TOO_LARGE if frame.fault == BOMB else Drop.DAMAGED
        return Dropped(reason, text=frame.cause, cause=frame.cause)
    url, date = fields.get("warc-target-uri", ""), fields.get("warc-date")
    url = url.strip("<>").replace(" ", "%20")  # as wget 1.19 and some others write it
    if kind == "revisit":
        return Dropped(Drop.REVISIT, url)
    is_content = kind in ("response", "resource", "conversion")
    # Crawlers also store look-ups, their own logs, and the rules that they obeyed.
    if not is_content or url.startswith(("dns:", "metadata:")) or url.endswith("/robots.txt"):
        return Dropped(Drop.METADATA, url)
    directives = []
    if kind == "response" and url.startswith(("http:", "https:")):
        block = _INTERIM.sub(b"", block, 1)
        status = found[1].decode("latin-1") if (found := _STATUS.match(block)) else ""
        if not status.startswith("2"):
            return Dropped(_reason_of_status(status), url, status)
        end = header_end(block) or len(block)
        directives = [
            (n.decode(), v.decode("latin-1")) for n, v in _DIRECTIVE.findall(block, 0, end)
        ]
        fields, block = _fields(block[:end]), block[end:]
    return _page(block, fields, directives, url, date)


def _fields(header: bytes) -> dict[str, str]:
    """Of a name that comes twice, the first."""
    return {
        name.decode().lower(): " ".join(value.decode(errors="replace").split())
        for name, value in reversed(_FIELD.findall(header))
    }


def _of_arc(line: bytes) -> dict[str, str]:
    """An ARC record's first line, as a WARC header would put it."""
    url, _, stamp, media, _ = line.decode(errors="replace").rsplit(" ", 4)
    return {
        "warc-type": "warcinfo" if url.startswith("filedesc:") else "response",
        "warc-target-uri": url,
        "warc-date": "{}{}{}{}-{}{}-{}{}T{}{}:{}{}:{}{}Z".format(*stamp),
        "content-type": media,
    }


def _reason_of_status(status: str) -> Drop:
    if status.startswith("304"):
        return Drop.REVISIT
    return Drop.REDIRECT if status.startswith("3") else Drop.HTTP_ERROR


def _page(
    body: bytes,
    fields: dict[str, str],
    directives: list[tuple[str, str]],
    url: str,
    date: str | None,
) -> Record | Dropped:
    content_type = fields.get("content-type") or _HTML[0]
    media = content_type.partition(";")[0].strip().lower()
    if media not in (*_HTML, "text/plain"):
        return Dropped(Drop.NOT_TEXT, url, media)
    if len(body) > MAX_BODY_BYTES:
        return Dropped(Drop.TOO_LARGE, url)
    charset = _CHARSET.search(content_type)
    return Record(
        body=body,
        is_html=media in _HTML,
        is_web=True,
        directives=directives,
        charset=charset[1] if charset else None,
        chunked="chunked" in fields.get("transfer-encoding", "").lower(),
        content_encoding=fields.get("content-encoding", "").lower(),
        url=url or None,
        date=date,
    )
