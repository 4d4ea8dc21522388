"""`serve`: open the models, listen, and serve until interrupted."""

import errno
import logging
import socket
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread

import uvicorn

from motvec.errors import MotvecError, require_whole
from motvec.files.paths import Paths
from motvec.vectors.loading import Models
from motvec.web.app import create_app
from motvec.web.defaults import HOST, PORT
from motvec.web.indexes import Indexes, open_indexes
from motvec.web.models import open_models
from motvec.web.security import as_origin

log = logging.getLogger(__name__)


def serve(
    models: Models = (),
    *,
    index: Indexes = (),
    host: str = HOST,
    port: int = PORT,
    corpus: Paths | None = None,
    allow_origin: str | Iterable[str] = (),
    open_browser: bool = False,
) -> None:
    """Run the explorer until Ctrl-C. A mapping gives the models names; port 0 is any free one.

    `corpus` gives example sentences to models that are not part of a build. Without `models`, those
    of the indexes are served. Pages of the origins in `allow_origin` may call the API.
    """
    origins = list(
        map(as_origin, [allow_origin] if isinstance(allow_origin, str) else allow_origin)
    )
    # Bind first, so that a busy port fails before a large file is read.
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = ip_address(address).is_loopback
        indexes = open_indexes(index)
        if not (models := models or {name: each.vectors for name, each in indexes.items()}):
            raise MotvecError("Give a model or an index to serve, as in `motvec serve fr`.")
        hosts = [host, address] if is_local else None
        app = create_app(open_models(models, corpus), hosts, indexes, origins)
        if not is_local:
            log.warning("Whoever can reach %s can read these models, corpora and indexes.", host)
        url = _url(address, port)
        log.info("The explorer is at %s (Ctrl-C stops it).", url)
        if open_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            ws="none",
        )
        # In a thread, since a notebook's main thread has an event loop already.
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        with suppress(KeyboardInterrupt):
            while thread.is_alive():
                thread.join(1)
        server.should_exit = True
        thread.join()


def _listen(host: str, port: int) -> socket.socket:
    require_whole("port", port, 0, 65_535)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise MotvecError(f"Port {port} is in use. Choose another with --port.") from error
        cause = str(error).partition("] ")[2].partition(" (while")[0] or error
        raise MotvecError(f"Cannot listen on {host!r}, port {port}: {cause}.") from error


def _url(address: str, port: int) -> str:
    if ip_address(address).is_unspecified:
        address = "localhost"
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
