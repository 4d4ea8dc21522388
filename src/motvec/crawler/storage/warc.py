"""Answers written as WARC 1.1, each record compressed on its own."""

import os
import uuid
from base64 import b32encode
from datetime import UTC, datetime
from hashlib import sha1
from pathlib import Path
from typing import BinaryIO, NamedTuple

from zlib_ng import zlib_ng

from motvec.crawler.fetch.client import Answer
from motvec.crawler.settings import CrawlSettings
from motvec.errors import FileError
from motvec.version import __version__

_OPEN = ".open"  # ends the name of the file that is still growing
_LEVEL = 4


class Mark(NamedTuple):
    """How far the archives go: the number of the one that is not closed, and its size."""

    number: int = 0
    size: int = 0


class Archives:
    def __init__(self, folder: Path, settings: CrawlSettings, mark: Mark) -> None:
        """Go on from a mark that `sync` gave. What was written after it is cut off."""
        self._folder, self._settings, self._number = folder, settings, mark.number
        self._file: BinaryIO | None = None
        folder.mkdir(exist_ok=True)
        self.publish()
        path = self._path(mark.number)
        if mark.size == 0:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.stat().st_size < mark.size:
            raise FileError(
                path, "the crawl's last archive is missing or cut. Put it back, or crawl anew."
            )
        else:
            os.truncate(path, mark.size)
            self._file = path.open("ab")

    @property
    def is_full(self) -> bool:
        return self._file is not None and self._file.tell() >= self._settings.archive_size * 1e6

    def write(self, answer: Answer) -> None:
        if self._file is None:
            path = self._path(self._number)
            self._file = path.open("wb")
            self._file.write(_description(path.stem, self._settings))
        self._file.write(_exchange(answer))

    def sync(self) -> Mark:
        """Put all that was written on the disk."""
        if self._file is None:
            return Mark(self._number, 0)
        self._file.flush()
        os.fsync(self._file.fileno())
        return Mark(self._number, self._file.tell())

    def end_file(self) -> None:
        """Later answers go to a new file. Once the next mark is stored, `publish` this one."""
        if self._file is not None:
            self.sync()
            self.close()
            self._number += 1

    def publish(self) -> None:
        """Give the file that was ended its last name, under which others may read it."""
        if (ended := self._path(self._number - 1)).exists():
            ended.replace(ended.with_suffix(""))

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            file.close()

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:05}.warc.gz{_OPEN}"


def _description(name: str, settings: CrawlSettings) -> bytes:
    facts = {
        "software": f"motvec/{__version__}",
        "format": "WARC File Format 1.1",
        "robots": "obey",
        "http-header-user-agent": settings.user_agent,
    }
    fields = {"WARC-Filename": name, "Content-Type": "application/warc-fields"}
    return _record("warcinfo", _new_id(), datetime.now(UTC), fields, _lines(facts))


def _exchange(answer: Answer) -> bytes:
    answer_id = _new_id()
    request = {
        "WARC-Target-URI": answer.url,
        "WARC-Concurrent-To": answer_id,
        "Content-Type": "application/http; msgtype=request",
    }
    response = {
        "WARC-Target-URI": answer.url,
        "WARC-Payload-Digest": _digest(answer.body),
        **({"WARC-Truncated": "length"} if answer.is_cut else {}),
        "Content-Type": "application/http; msgtype=response",
    }
    return _record("request", _new_id(), answer.date, request, answer.request) + _record(
        "response", answer_id, answer.date, response, answer.head + answer.body
    )


def _record(kind: str, id: str, date: datetime, fields: dict[str, str], block: bytes) -> bytes:
    header = {
        "WARC-Type": kind,
        "WARC-Record-ID": id,
        "WARC-Date": f"{date:%Y-%m-%dT%H:%M:%SZ}",
        **fields,
        "WARC-Block-Digest": _digest(block),
        "Content-Length": str(len(block)),
    }
    return zlib_ng.compress(b"WARC/1.1\r\n%b\r\n%b\r\n\r\n" % (_lines(header), block), _LEVEL, 31)


def _lines(fields: dict[str, str]) -> bytes:
    return "".join(f"{name}: {value}\r\n" for name, value in fields.items()).encode()


def _digest(data: bytes) -> str:
    return f"sha1:{b32encode(sha1(data, usedforsecurity=False).digest()).decode()}"


def _new_id() -> str:
    return f"<urn:uuid:{uuid.uuid4()}>"
