"""The Host check and the security headers for every request, and the allowed origins."""

import re
from collections.abc import Iterable
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from yarl import URL

from motvec.errors import MotvecError

_CSP = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",  # a map becomes a PNG by way of an image
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # no string can be inserted as markup
)
_SWAGGER_CSP = ("default-src 'self' 'unsafe-inline' data:", "frame-ancestors 'none'")
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # a linked site must not learn the query
    "Cache-Control": "no-cache",  # the same port may later serve another model
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class SecurityMiddleware:
    """Given `hosts`, rejects any other Host header, which stops DNS rebinding."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str] | None) -> None:
        self._app = app
        self._hosts = None if hosts is None else {host.lower() for host in (*hosts, *_LOOPBACK)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = "; ".join(_SWAGGER_CSP if scope["path"] == "/docs" else _CSP)
                MutableHeaders(scope=message).update(_HEADERS | {"Content-Security-Policy": policy})
            await send(message)

        app = self._app
        if scope["type"] == "http" and self._hosts and _host_of(scope) not in self._hosts:
            app = JSONResponse({"detail": "The Host header must be localhost or 127.0.0.1."}, 400)
        await app(scope, receive, send_with_headers)


def as_origin(text: str) -> str:
    """As a browser writes it in the Origin header, which is compared letter for letter."""
    with suppress(ValueError):
        if re.fullmatch(r"[\w+.-]+://[^/?#@*\s]+/?", text):
            return str(URL(text).origin())
    if text != "*":
        raise MotvecError(
            f"{text!r} is not an origin. Give --allow-origin a scheme and a host, with no path: "
            "https://example.org or http://localhost:3000."
        )
    return text


def _host_of(scope: Scope) -> str:
    host = Headers(scope=scope).get("host", "").lower()
    name, _, port = host.rpartition(":")
    return (name if port.isdigit() else host).removeprefix("[").removesuffix("]")
