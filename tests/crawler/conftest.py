import asyncio
import socket
import time
from types import SimpleNamespace

import pytest

import motvec


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """A stand-in resolver: a name's loopback address, or a list of them to give in turn."""
    names, real = {}, socket.getaddrinfo

    def resolve(name, *arguments, **keywords):
        address = name if name.startswith("127.") else names.get(name)
        if isinstance(address, list):
            address = address.pop(0) if len(address) > 1 else address[0]
        if address is None:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(address, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setenv("no_proxy", "*")
    return names


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The crawler's sleeps move the clock on and take no time. So does adding to `skipped`."""
    clock, now, sleep = SimpleNamespace(skipped=0.0), time.time, asyncio.sleep

    async def skip(seconds):
        clock.skipped += seconds
        await sleep(0)

    monkeypatch.setattr(time, "time", lambda: now() + clock.skipped)
    monkeypatch.setattr(asyncio, "sleep", skip)
    return clock


@pytest.fixture
def out(tmp_path):
    return tmp_path / "crawl"


@pytest.fixture
def crawl(out):
    """Crawls with no delay, and gives the summary."""

    def run(*seeds, **options):
        urls = [getattr(seed, "url", seed) for seed in seeds]
        return motvec.crawl(urls, out, **{"delay": 0, "contact": "a@example.org"} | options).summary

    return run
