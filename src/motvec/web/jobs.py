"""Queues for slow work, so that it never delays the fast routes."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from fastapi import HTTPException, Request

from motvec.vectors.maps.cancellation import cancelled
from motvec.web.defaults import MAX_WAITING

Result = TypeVar("Result")

_CACHE_SIZE = 64


@dataclass
class _Job:
    future: asyncio.Future[Any]
    cancelled: Event
    waiters: int = 0


class JobQueue:
    """One worker thread and an LRU cache of futures: identical calls share one job.

    A job is cancelled when nobody waits for it any more. Only the event loop touches a queue, so
    it needs no lock.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._executor = ThreadPoolExecutor(1)
        self._jobs: OrderedDict[Hashable, _Job] = OrderedDict()

    async def run(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        key = (function, arguments)
        if (job := self._jobs.get(key)) is None or (job.future.done() and job.future.exception()):
            self._make_room()
            job = self._jobs[key] = self._submit(function, arguments)
        self._jobs.move_to_end(key)
        job.waiters += 1
        try:
            # Shielded from cancellation, as other requests may be waiting for the same job.
            result: Result = await asyncio.shield(job.future)
        finally:
            job.waiters -= 1
            if not job.waiters and not job.future.done():
                job.future.cancel()
                job.cancelled.set()  # in case it has started
                del self._jobs[key]
        return result

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _submit(self, function: Callable[..., Any], arguments: tuple[Hashable, ...]) -> _Job:
        context, event = Context(), Event()
        context.run(cancelled.set, event)
        future = self._executor.submit(context.run, function, *arguments)
        return _Job(asyncio.wrap_future(future), event)

    def _make_room(self) -> None:
        done = [key for key, job in self._jobs.items() if job.future.done()]
        if len(self._jobs) - len(done) >= MAX_WAITING:
            detail = f"{MAX_WAITING} {self._name} are waiting already. Try again in a moment."
            raise HTTPException(503, detail, {"Retry-After": "5"})
        for key in done[:-_CACHE_SIZE]:
            del self._jobs[key]


async def queued(
    request: Request, name: str, function: Callable[..., Result], *arguments: Hashable
) -> Result:
    """Run a function in the named queue, unless the client disconnects first."""
    queue: JobQueue = request.app.state.queues[name]
    job = asyncio.create_task(queue.run(function, *arguments))
    disconnection = asyncio.create_task(_disconnection(request))
    try:
        await asyncio.wait([job, disconnection], return_when=asyncio.FIRST_COMPLETED)
        if not job.done():
            raise HTTPException(499, "The client has gone.")
        return job.result()
    finally:
        job.cancel()
        disconnection.cancel()


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
