"""Run a file's reader in a child process, under a limit on its memory and its time.

PDFium, DuckDB and calamine expand what a file tells them to, and cannot be interrupted.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from motvec.errors import FileError

BASE_BYTES = 256 << 20  # that any file may take
BYTES_PER_STORED_BYTE = 30
MAX_BYTES = 4 << 30
SECONDS = 20  # of CPU for one item, and one more for each megabyte of the file

_POLL_SECONDS = 0.01
_ITEM, _ERROR, _END = range(3)

Item = TypeVar("Item")


class _Child:
    def __init__(self) -> None:
        import psutil

        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self.parent, self.items = os.getpid(), 0
        self.fault = "its reader crashed: it is damaged, or far larger than it looks."

    def watch(self, size: int, ended: threading.Event) -> None:
        import psutil

        memory = min(BASE_BYTES + BYTES_PER_STORED_BYTE * size, MAX_BYTES)
        seconds, items, since = SECONDS + size // 10**6, -1, 0.0
        with suppress(psutil.Error):
            while not ended.wait(_POLL_SECONDS):
                used = sum(self.process.cpu_times()[:2])
                if items != self.items:
                    items, since = self.items, used
                is_large = self.process.memory_info().rss > memory
                if is_large or used - since > seconds:
                    limit = f"{memory >> 20:,} MiB of memory" if is_large else f"{seconds} seconds"
                    self.fault = f"reading it takes over {limit}, as a compression bomb does."
                    self.process.kill()
                    return

    def close(self) -> None:
        with suppress(OSError), self.process:
            if self.process.poll() is None:
                self.process.kill()


_idle: list[_Child] = []  # starting one takes longer than reading most files


def isolated(read: Callable[..., Iterator[Item]], path: Path, *arguments: object) -> Iterator[Item]:
    """The items of `read(path, *arguments)`. Those that come before a fault are given."""
    size, child, ended = path.stat().st_size, _take_child(), threading.Event()
    watcher = threading.Thread(target=child.watch, args=(size, ended), daemon=True)
    watcher.start()
    kind = _ITEM
    try:
        _send(child.process.stdin, (read, path.absolute(), *arguments))
        while kind == _ITEM:
            try:
                kind, value = pickle.load(child.process.stdout)
            except (EOFError, pickle.UnpicklingError):
                raise FileError(path, child.fault) from None
            child.items += 1
            if kind == _ITEM:
                yield value
            elif kind == _ERROR:
                raise FileError(path, value.cause) if isinstance(value, FileError) else value
    finally:
        ended.set()
        watcher.join()
        if kind == _END and child.process.memory_info().rss < BASE_BYTES // 2:
            _idle.append(child)
        else:
            child.close()


def _take_child() -> _Child:
    with suppress(IndexError):
        while child := _idle.pop():
            if child.parent == os.getpid() and child.process.poll() is None:
                return child
    return _Child()


@atexit.register
def _close_idle() -> None:
    for child in _idle:
        if child.parent == os.getpid():
            child.close()


def _send(pipe: IO[bytes], message: tuple[Any, ...]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    while True:  # until the parent's end of the pipe closes
        read, *arguments = pickle.load(sys.stdin.buffer)
        try:
            for item in read(*arguments):
                _send(answers, (_ITEM, item))
            _send(answers, (_END, None))
        except (FileError, OSError, ImportError) as error:
            _send(answers, (_ERROR, error))


if __name__ == "__main__":
    _serve()
