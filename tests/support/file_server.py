"""A server of files on the loopback interface, which misbehaves on request."""

import hashlib
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from types import SimpleNamespace
from urllib.parse import unquote


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, unquote(self.path.partition("?")[0][1:])
        server.asked.append((name, self.headers["Range"]))
        if server.statuses:
            return self.reply(server.statuses.pop(0), server.error_headers)
        if (content := server.files.get(name)) is None:
            return self.reply(404)
        if isinstance(content, str):
            return self.reply(302, {"Location": content})
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"'} if server.has_tags else {}
        if not (server.has_ranges and self.headers["Range"]):
            return self.reply(200, headers, content)
        start, size = int(self.headers["Range"][6:-1]), len(content)
        if start >= size:
            return self.reply(416, {"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        return self.reply(206, headers, content[start:])

    def reply(self, status, headers=None, body=b""):
        self.send_response(status)
        length = {"Content-Length": self.server.claimed or len(body)}
        for key, value in ((headers or {}) | (length if self.server.has_lengths else {})).items():
            self.send_header(key, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[: self.server.cuts.pop(0)] if self.server.cuts else body)

    def log_message(self, *_):
        pass


class Server(TCPServer):
    has_ranges = has_tags = has_lengths = True
    claimed = None  # a length to announce instead of the true one

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.files = {}  # by name: the bytes, or the address of a redirection
        self.cuts = []  # after how many bytes each of the next responses breaks off
        self.statuses = []  # errors to give to the next requests
        self.error_headers = {}
        self.asked = []
        self.waits = []  # the seconds that the client would have slept


@contextmanager
def serving(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Server() as server:
        clock = SimpleNamespace(sleep=server.waits.append)
        monkeypatch.setattr("motvec.files.downloads.transfer.time", clock)
        thread = threading.Thread(target=server.serve_forever, args=(0.002,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
