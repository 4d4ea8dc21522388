import asyncio
from threading import Event

import httpx
import pytest

import clustered
from motvec.web.app import create_app
from motvec.web.defaults import MAX_WAITING
from motvec.web.jobs import JobQueue
from motvec.web.models import open_models


def test_maps_that_wait_hold_up_nothing_else_and_their_queue_is_bounded(monkeypatch):
    vectors, may_end, calls = clustered.vectors(), Event(), []
    drawn = vectors.map("chat", 3)

    def slow_map(*arguments, exact):
        calls.append(arguments)
        may_end.wait(120)
        return drawn

    async def visit(client):
        # Two visitors ask for each map, and there is one map too many.
        paths = [f"/api/map?word=chat&top={top + 1}" for top in range(MAX_WAITING + 1)] * 2
        maps = [asyncio.create_task(client.get(path)) for path in paths]
        answers = asyncio.as_completed(maps, timeout=120)
        for refusal in (await next(answers), await next(answers)):
            assert (refusal.status_code, refusal.headers["retry-after"]) == (503, "5")
            assert "32 maps are waiting" in refusal.json()["detail"]
        assert (await client.get("/api/similar?word=chat")).status_code == 200
        assert (await client.get("/page/scores")).status_code == 200
        assert (await client.get("/api/map?word=chat&top=2&clusters=3")).status_code == 422
        assert sum(asking.done() for asking in maps) == 2
        may_end.set()
        assert [(await answer).status_code for answer in answers] == [200] * 2 * MAX_WAITING

    async def run():
        app = create_app(open_models(vectors), None)
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
        async with app.router.lifespan_context(app), client:
            await visit(client)

    monkeypatch.setattr(vectors, "map", slow_map)
    try:
        asyncio.run(run())
    finally:
        may_end.set()
    assert len(calls) == MAX_WAITING


def test_the_latest_results_are_remembered_but_not_failures():
    queue, calls = JobQueue("sums"), []

    def inverse(number):
        calls.append(number)
        return 1 / number

    async def run():
        for number in (*range(1, 100), 99, 1):
            assert await queue.run(inverse, number) == 1 / number
        for _ in range(2):
            with pytest.raises(ZeroDivisionError):
                await queue.run(inverse, 0)

    asyncio.run(run())
    queue.close()
    assert calls == [*range(1, 100), 1, 0, 0]


def test_a_job_is_dropped_only_when_nobody_waits_for_it():
    queue, may_end, calls = JobQueue("echoes"), Event(), []

    def echo(text):
        may_end.wait(120)
        calls.append(text)
        return text

    async def run():
        tasks = [asyncio.create_task(queue.run(echo, text)) for text in "aabc"]
        await asyncio.sleep(0)
        for task in tasks[1:3]:
            task.cancel()
        await asyncio.wait(tasks[1:3])
        may_end.set()
        assert [await tasks[0], await tasks[3], await queue.run(echo, "b")] == ["a", "c", "b"]

    asyncio.run(run())
    queue.close()
    assert calls == ["a", "c", "b"]
