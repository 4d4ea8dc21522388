"""Stop computing a map that is no longer wanted. A thread cannot be interrupted, so it checks."""

from concurrent.futures import CancelledError
from contextvars import ContextVar
from threading import Event

cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


def raise_if_cancelled() -> None:
    if (event := cancelled.get()) and event.is_set():
        raise CancelledError
