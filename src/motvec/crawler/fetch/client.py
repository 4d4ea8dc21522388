"""One request and its answer, within limits of size and time."""

import os
import re
import time
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from functools import partial

import aiohttp
from multidict import CIMultiDictProxy
from yarl import URL

from motvec.crawler import urls
from motvec.crawler.fetch.addresses import WrongSideError, open_socket
from motvec.crawler.settings import CrawlSettings

HTML = ("text/html", "application/xhtml+xml")
TEXT = (*HTML, "text/plain")

_MAX_HEADER_BYTES = 1 << 16
_MAX_RETRY_AFTER = 30 * 86400  # seconds; beyond this, a date is a server's mistake


class PrivateAddressError(Exception):
    """The host is private, and the address came from a public page."""


class TroubleError(Exception):
    """No answer, or one that says to come back later. `status` is 0 for the first."""

    def __init__(self, cause: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.status = status
        self.retry_after = retry_after


@dataclass(frozen=True, kw_only=True)
class Answer:
    url: str
    date: datetime
    request: bytes  # the request's head, as sent
    head: bytes  # the answer's status line and headers
    status: int
    headers: CIMultiDictProxy[str]
    media: str
    charset: str | None
    body: bytes  # still compressed, if it was sent so
    is_cut: bool  # the body was over the limit, or was not of a type asked for
    is_private: bool

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def redirect(self) -> str | None:
        location = self.headers.get("Location") if 300 <= self.status < 400 else None
        if not location or (target := urls.resolve(self.url, location)) is None:
            return None
        # A site that finds no cookie sends its visitor to the same page, with a session id.
        return urls.resolve(self.url, location, keep_ids=True) if target == self.url else target

    def content(self, limit: int) -> bytes | None:
        """The body decompressed, up to a byte over the limit; None if that cannot be done."""
        content = self.body
        for _ in range(2):  # a sitemap.xml.gz may be compressed again for sending
            if content.startswith(b"\x1f\x8b"):
                try:
                    content = zlib.decompressobj(31).decompress(content, limit + 1)
                except zlib.error:
                    return None
        is_unasked = self.headers.get("Content-Encoding", "").lower() in ("br", "deflate", "zstd")
        return None if is_unasked else content


class Fetcher:
    """Has a pool of connections for public addresses and one for private ones, never mixed."""

    def __init__(self, settings: CrawlSettings) -> None:
        self._timeout = settings.timeout
        self._public, self._private = (_session(settings, public) for public in (True, False))
        self._private_hosts: set[str] = set()

    async def aclose(self) -> None:
        await self._public.close()
        await self._private.close()

    async def get(self, url: str, limit: int, *, trusted: bool, text_only: bool) -> Answer:
        """Only a `trusted` address may be private. Redirects are not followed."""
        host = urls.host_of(url)
        is_private = trusted and host in self._private_hosts
        try:
            return await self._get(url, limit, is_private, text_only)
        except (aiohttp.ClientError, TimeoutError, UnicodeError) as error:
            if is_private or not isinstance(getattr(error, "os_error", None), WrongSideError):
                raise TroubleError(self._cause(error)) from error
        if not trusted:
            raise PrivateAddressError
        self._private_hosts.add(host)
        return await self.get(url, limit, trusted=True, text_only=text_only)

    async def _get(self, url: str, limit: int, is_private: bool, text_only: bool) -> Answer:
        session, date = self._private if is_private else self._public, datetime.now(UTC)
        async with session.get(URL(url, encoded=True), allow_redirects=False) as response:
            if (status := response.status) == 429 or status >= 500:
                wait = _seconds(response.headers.get("Retry-After", ""))
                raise TroubleError(f"HTTP {status}", status, wait)
            content_type = response.headers.get("Content-Type") or HTML[0]
            media = content_type.partition(";")[0].strip().lower()
            body, is_cut = bytearray(), text_only and media not in TEXT
            while not is_cut and (block := await response.content.readany()):
                body += block
                is_cut = len(body) > limit
            return Answer(
                url=url,
                date=date,
                request=_request_head(url, response),
                head=_answer_head(response),
                status=status,
                headers=response.headers,
                media=media,
                charset=response.charset if "charset" in content_type.lower() else None,
                body=bytes(body),
                is_cut=is_cut,
                is_private=is_private,
            )

    def _cause(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"no whole answer in {self._timeout:g} s"
        if isinstance(error, aiohttp.ClientConnectorDNSError | UnicodeError):
            return "the host's name is unknown"
        if isinstance(error, aiohttp.ClientSSLError):
            return "the secure connection failed"
        if isinstance(error, aiohttp.ClientConnectorError):
            reason = os.strerror(error.errno).lower() if error.errno else error.os_error
            return f"cannot connect ({reason})"
        return "the answer is cut short or is not HTTP"


def _session(settings: CrawlSettings, public: bool) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(
        limit=0,
        resolver=aiohttp.ThreadedResolver(),
        socket_factory=partial(open_socket, public=public),
    )
    return aiohttp.ClientSession(
        connector=connector,
        headers={
            "User-Agent": settings.user_agent,
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.5",
            "Accept-Language": "fr,*;q=0.5",
            "Accept-Encoding": "gzip",
        },
        timeout=aiohttp.ClientTimeout(total=settings.timeout),
        auto_decompress=False,
        cookie_jar=aiohttp.DummyCookieJar(),
        max_line_size=_MAX_HEADER_BYTES,
        max_field_size=_MAX_HEADER_BYTES,
        middlewares=[_only_once],
    )


async def _only_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would repeat a dropped request at once, inside the host's delay."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise TroubleError("the connection was dropped") from error


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds, or a date."""
    if re.fullmatch(r"\s*[0-9]+(?:\.[0-9]+)?\s*", retry_after):
        return min(float(retry_after), _MAX_RETRY_AFTER)
    try:
        date = parsedate_tz(retry_after)
        return min(mktime_tz(date) - time.time(), _MAX_RETRY_AFTER) if date else 0
    except (ValueError, OverflowError):
        return 0


def _request_head(url: str, response: aiohttp.ClientResponse) -> bytes:
    fields = "".join(f"{k}: {v}\r\n" for k, v in response.request_info.headers.items())
    return f"GET {urls.path_of(url)} HTTP/1.1\r\n{fields}\r\n".encode()


def _answer_head(response: aiohttp.ClientResponse) -> bytes:
    major, minor = response.version or (1, 1)
    line = f"HTTP/{major}.{minor} {response.status} {response.reason or ''}\r\n"
    # aiohttp has joined the chunks, so their header no longer holds.
    fields = (
        b"%b%b: %b\r\n" % (b"X-Crawler-" * (name.lower() == b"transfer-encoding"), name, value)
        for name, value in response.raw_headers
    )
    return line.encode(errors="surrogateescape") + b"".join(fields) + b"\r\n"
