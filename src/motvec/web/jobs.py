"""Slow work, kept in a queue of its own so that it holds up nothing else."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import HTTPException, Request

from motvec.web.defaults import MAX_WAITING

Result = TypeVar("Result")

_REMEMBERED = 64


class Lane:
    """One thread. A call is made once for all who ask for it, and the latest are remembered.

    Only the event loop touches a lane, so it needs no lock.
    """

    def __init__(self, what: str) -> None:
        self._what = what
        self._executor = ThreadPoolExecutor(1)
        self._calls: OrderedDict[Hashable, Future[Any]] = OrderedDict()

    async def run(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        key = (function, arguments)
        if (call := self._calls.get(key)) is None or (call.done() and call.exception()):
            self._make_room()
            call = self._calls[key] = self._executor.submit(function, *arguments)
        self._calls.move_to_end(key)
        # Shielded, as others may be waiting for the same call.
        result: Result = await asyncio.shield(asyncio.wrap_future(call))
        return result

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _make_room(self) -> None:
        done = [key for key, call in self._calls.items() if call.done()]
        if len(self._calls) - len(done) >= MAX_WAITING:
            detail = f"{MAX_WAITING} {self._what} are waiting already. Try again in a moment."
            raise HTTPException(503, detail, {"Retry-After": "5"})
        for key in done[:-_REMEMBERED]:
            del self._calls[key]


def lane(request: Request, what: str) -> Lane:
    lanes: dict[str, Lane] = request.app.state.lanes
    return lanes[what]
