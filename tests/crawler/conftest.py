import socket

import pytest

import motvec
from motvec.crawler.frontier import hosts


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
    return names


@pytest.fixture(autouse=True)
def short_rests(monkeypatch):
    monkeypatch.setattr(hosts, "FIRST_REST", 0.03)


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
