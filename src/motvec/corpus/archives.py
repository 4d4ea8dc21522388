"""Records of WARC, ARC and WET files."""

import io
import re
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from motvec.corpus.records import MAX_BODY_BYTES, Drop, Record
from motvec.errors import FileError
from motvec.progress import Advance
from motvec.streams import open_bytes

_HTML = ("text/html", "application/xhtml+xml")
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)


def read_archive(path: Path, advance: Advance | None = None) -> Iterator[Record | Drop]:
    """Every whole record; then FileError, if the archive is damaged."""
    # warcio is handed plain bytes: it knows only gzip by record, and hides a cut in it.
    with open_bytes(path, advance) as stream:
        entries = ArchiveIterator(stream, arc2warc=True)
        while True:
            try:
                with redirect_stderr(io.StringIO()):  # warcio prints its warnings
                    entry = next(entries, None)
                if entry is None:
                    break
                record = _record(entry)
                while entry.raw_stream.read(1 << 16):
                    pass
            except (ArchiveLoadFailed, AttributeError, ValueError) as error:
                raise _damage(path, entries.offset, "cannot be read") from error
            # A header cut short has no length, which warcio may take for zero, or no type.
            has_length = entry.rec_headers.get_header("Content-Length", "").isdecimal()
            if not has_length or entry.rec_type is None or entry.raw_stream.limit > 0:
                raise _damage(path, entries.offset, "is cut short")
            yield record
        # warcio takes a record that ends with its header for the end of the archive.
        if entries.offset < entries.fh.tell():
            raise _damage(path, entries.offset, "is cut short")


def _damage(path: Path, offset: int, what: str) -> FileError:
    return FileError(
        path, f"the record at offset {offset:,} (uncompressed) {what}; those before it are kept."
    )


def _record(entry: Any) -> Record | Drop:
    if entry.rec_type == "revisit":
        return Drop.REVISIT
    url = entry.rec_headers.get_header("WARC-Target-URI") or ""
    is_content = entry.rec_type in ("response", "resource", "conversion")
    # Crawlers also store look-ups, their own logs, and the rules that they obeyed.
    if not is_content or url.startswith(("dns:", "metadata:")) or url.endswith("/robots.txt"):
        return Drop.METADATA
    headers = entry.http_headers or entry.rec_headers
    if entry.http_headers:
        status = entry.http_headers.get_statuscode()
        if status == "304":
            return Drop.REVISIT
        if not status.startswith("2"):
            return Drop.REDIRECT if status.startswith("3") else Drop.HTTP_ERROR
    content_type = headers.get_header("Content-Type") or _HTML[0]
    media = content_type.partition(";")[0].strip().lower()
    if media not in (*_HTML, "text/plain"):
        return Drop.NOT_TEXT
    body = entry.raw_stream.read(MAX_BODY_BYTES + 1)
    if len(body) > MAX_BODY_BYTES:
        return Drop.TOO_LARGE
    charset = _CHARSET.search(content_type)
    return Record(
        body=body,
        is_html=media in _HTML,
        charset=charset[1] if charset else None,
        chunked="chunked" in headers.get_header("Transfer-Encoding", "").lower(),
        content_encoding=headers.get_header("Content-Encoding", "").strip().lower(),
        url=url or None,
        date=entry.rec_headers.get_header("WARC-Date"),
    )
