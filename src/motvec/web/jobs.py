"""Queues for slow work, so that it never delays the fast routes."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import HTTPException, Request

from motvec.web.defaults import MAX_WAITING

Result = TypeVar("Result")

_CACHE_SIZE = 64


class JobQueue:
    """One worker thread and an LRU cache of futures: identical calls share one job.

    Only the event loop touches a queue, so it needs no lock.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._executor = ThreadPoolExecutor(1)
        self._jobs: OrderedDict[Hashable, Future[Any]] = OrderedDict()

    async def run(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        key = (function, arguments)
        if (job := self._jobs.get(key)) is None or (job.done() and job.exception()):
            self._make_room()
            job = self._jobs[key] = self._executor.submit(function, *arguments)
        self._jobs.move_to_end(key)
        # Shielded from cancellation, as other requests may be waiting for the same job.
        result: Result = await asyncio.shield(asyncio.wrap_future(job))
        return result

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _make_room(self) -> None:
        done = [key for key, job in self._jobs.items() if job.done()]
        if len(self._jobs) - len(done) >= MAX_WAITING:
            detail = f"{MAX_WAITING} {self._name} are waiting already. Try again in a moment."
            raise HTTPException(503, detail, {"Retry-After": "5"})
        for key in done[:-_CACHE_SIZE]:
            del self._jobs[key]


def queue(request: Request, name: str) -> JobQueue:
    queues: dict[str, JobQueue] = request.app.state.queues
    return queues[name]
