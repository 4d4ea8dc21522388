"""One file over HTTP, resumed after a broken connection or a killed run."""

import json
import logging
import re
import shutil
import time
import urllib.request
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead, InvalidURL
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote

from motvec import progress
from motvec.errors import FileError
from motvec.files.atomic import write_text
from motvec.version import __version__

MAX_BYTES = 100 * 10**9
TIMEOUT_SECONDS = 60
PAUSES = (0.5, 2)  # seconds before each further try; one that brings new bytes starts them anew

_MAX_TRIES = 1000
_RANGE = re.compile(r"bytes (?:(\d{1,18})-\d+|\*)/(\d{1,18})")

log = logging.getLogger(__name__)


def fetch(url: str, partial: Path, size: int | None = None) -> None:
    """Make `partial` whole. It holds the start of this address's file, if it is there at all."""
    partial.parent.mkdir(parents=True, exist_ok=True)
    most = failures = 0
    for _ in range(_MAX_TRIES):
        try:
            return _Transfer(url, partial, size).run()
        except HTTPError as error:
            error.close()
            cause = f"the server answered {error.code} ({error.reason})"
            if error.code < 500 and error.code != HTTPStatus.TOO_MANY_REQUESTS:
                raise FileError(url, f"{cause}.") from None
        except (InvalidURL, ValueError) as error:
            raise FileError(url, f"not a valid address ({error}).") from None
        except _BrokenError as error:
            cause = str(error)
        failures = 1 if _held(partial) > most else failures + 1
        most = max(most, _held(partial))
        if failures > len(PAUSES):
            break
        log.info("Trying again: %s.", cause)
        time.sleep(PAUSES[failures - 1])
    advice = " Run the command again to resume." if _held(partial) else ""
    raise FileError(url, f"{cause}.{advice}")


def discard(partial: Path) -> None:
    partial.unlink(missing_ok=True)
    _note_of(partial).unlink(missing_ok=True)


class _BrokenError(Exception):
    """A failure of the network or the server, as opposed to one of the disk."""


class _Transfer:
    def __init__(self, url: str, partial: Path, size: int | None) -> None:
        self._url, self._partial, self._size = url, partial, size
        try:
            note = json.loads(_note_of(partial).read_bytes())
            self._start, self._version, self._total = _held(partial), note["version"], note["total"]
        except (OSError, ValueError, LookupError):
            self._start, self._version, self._total = 0, None, None

    def run(self) -> None:
        try:
            response = self._open()
        except HTTPError as error:
            if error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or not self._start:
                raise
            with error:
                found = _RANGE.fullmatch(error.headers.get("Content-Range", ""))
            if self._start != (int(found[2]) if found else self._total):
                raise self._changed() from None
            return
        with response:
            self._begin(response)
            self._copy(response)

    def _open(self) -> HTTPResponse:
        headers = {"User-Agent": f"motvec/{__version__}"}
        if self._start:
            headers["Range"] = f"bytes={self._start}-"
            headers |= {"If-Range": self._version} if self._version else {}
        address = quote(self._url, safe="%/:=&?~+!$,;'@()*[]")  # accents and spaces, as typed
        request = urllib.request.Request(address, headers=headers)
        try:
            response: HTTPResponse = _opener().open(request, timeout=TIMEOUT_SECONDS)
        except (HTTPError, InvalidURL):
            raise
        except (OSError, HTTPException) as error:
            reason = error.reason if isinstance(error, URLError) else error
            raise _BrokenError(f"no answer ({reason})") from error
        return response

    def _begin(self, response: HTTPResponse) -> None:
        """Settle where the bytes to come belong, and refuse early what could not be kept."""
        if response.status == HTTPStatus.PARTIAL_CONTENT:
            found = _RANGE.fullmatch(response.headers.get("Content-Range", ""))
            if (
                not found
                or found[1] != str(self._start)
                or self._total not in (None, int(found[2]))
            ):
                raise self._changed()
            self._total = int(found[2])
        else:
            self._start, self._total = 0, response.length
            discard(self._partial)
        if self._total is not None:
            self._require_size(self._total, is_whole=True)
            if self._total - self._start > (free := shutil.disk_usage(self._partial.parent).free):
                raise FileError(
                    self._url,
                    f"{self._total:,} bytes, and the cache's disk has {free:,} free. "
                    "Make room, or set MOTVEC_CACHE to another folder.",
                )
        tag = response.headers.get("ETag", "W/")  # If-Range takes no weak tag
        version = response.headers.get("Last-Modified") if tag.startswith("W/") else tag
        write_text(_note_of(self._partial), json.dumps({"version": version, "total": self._total}))

    def _copy(self, response: HTTPResponse) -> None:
        done, left = self._start, max(0, (self._total or 0) - self._start)
        with self._partial.open("ab") as file, progress.task("Downloading", left, "B") as advance:
            while block := _next_block(response):
                self._require_size(done := done + len(block), is_whole=False)
                file.write(block)
                advance(len(block))
        if done < (self._total or self._size or 0):
            raise _BrokenError(f"the connection ended after {done:,} bytes")

    def _require_size(self, size: int, *, is_whole: bool) -> None:
        if size > MAX_BYTES:
            cause = f"over the limit of {MAX_BYTES:,} bytes."
        elif self._size and (size > self._size or (is_whole and size < self._size)):
            cause = f"the server has another file than the expected one, of {self._size:,} bytes."
        else:
            return
        discard(self._partial)
        raise FileError(self._url, cause)

    def _changed(self) -> _BrokenError:
        discard(self._partial)
        return _BrokenError("the file on the server has changed")


def _next_block(response: HTTPResponse) -> bytes:
    try:
        return response.read1(1 << 20)
    except IncompleteRead as error:
        raise _BrokenError("the connection ended too soon") from error
    except (OSError, HTTPException) as error:
        raise _BrokenError(f"the connection broke ({error})") from error


def _opener() -> urllib.request.OpenerDirector:
    """As urlopen's, which would also follow a redirection to FTP."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
        urllib.request.UnknownHandler(),
    ):
        opener.add_handler(handler)
    return opener


def _held(partial: Path) -> int:
    return partial.stat().st_size if partial.exists() else 0


def _note_of(partial: Path) -> Path:
    """Which version of the file the partial one is the start of, and its whole size."""
    return partial.with_name(f"{partial.name}.json")
