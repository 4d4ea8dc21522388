import random

import pytest

from file_server import serving
from motvec import FileError
from motvec.files.downloads.transfer import fetch

CONTENT = random.Random(0).randbytes(1000)


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.files["modèle été"] = CONTENT
        yield server


@pytest.fixture
def get(server, tmp_path):
    def get(name="modèle été", **limit):
        fetch(f"{server.url}/{name}", tmp_path / "partial", **limit)
        return (tmp_path / "partial").read_bytes()

    return get


def break_off(server, get):
    server.cuts = [300, 1, 1]
    with pytest.raises(FileError, match=r"transfer failed .* Run the command again to resume"):
        get()
    server.asked.clear()


def test_a_connection_that_keeps_breaking_is_resumed_each_time(server, get):
    server.cuts = [200] * 4
    assert get() == CONTENT
    assert [asked for _, asked in server.asked] == [
        None,
        *(f"bytes={199 * n}-" for n in (1, 2, 3, 4)),
    ]


def test_a_later_run_resumes_through_a_redirection(server, get):
    server.files["modèle été"], server.files["vrai"] = "/vrai", CONTENT
    server.cuts = [0, 300, 0, 1, 0, 1]
    with pytest.raises(FileError, match="transfer failed"):
        get()
    assert get() == CONTENT
    assert server.asked[-1] == ("vrai", "bytes=299-")


def test_a_whole_file_is_not_fetched_again(server, get):
    assert get() == get() == CONTENT
    assert server.asked[-1][1] == "bytes=999-"


def test_a_server_without_ranges_starts_again(server, get):
    break_off(server, get)
    server.has_ranges = False
    assert get() == CONTENT


@pytest.mark.parametrize(("has_tags", "size"), [(True, 1000), (False, 900), (False, 100)])
def test_two_versions_of_a_file_are_never_spliced(server, get, has_tags, size):
    server.has_tags = has_tags
    break_off(server, get)
    server.files["modèle été"] = b"n" * size
    assert get() == b"n" * size


def test_a_busy_server_is_tried_again_but_not_for_ever(server, get):
    server.statuses = [503, 429]
    assert (get(), server.waits) == (CONTENT, [0.5, 2])
    server.statuses = [503] * 4
    with pytest.raises(FileError, match="answered 503"):
        get()
    assert server.statuses == [503]


def test_a_missing_file_is_asked_for_once(server, get):
    with pytest.raises(FileError, match=r"absent: the server answered 404 \(Not Found\)"):
        get("absent")
    assert len(server.asked) == 1


def test_retry_after_is_waited_for_up_to_a_limit(server, get):
    server.statuses, server.error_headers = [429, 503], {"Retry-After": "300"}
    assert (get(), server.waits) == (CONTENT, [300, 300])
    server.statuses, server.error_headers = [429], {"Retry-After": "301"}
    with pytest.raises(FileError, match=r"answered 429 .* again in 301 s"):
        get()
    assert server.waits == [300, 300]


def test_a_redirection_leads_to_the_web_alone(server, get, tmp_path):
    (tmp_path / "secret").write_text("mes notes")
    server.files["local"] = (tmp_path / "secret").as_uri()
    server.files["ftp"] = server.url.replace("http", "ftp")
    server.files["boucle"] = "/boucle"
    for name in ("local", "ftp", "boucle"):
        with pytest.raises(FileError, match=r"cannot be fetched .*Redirect"):
            get(name)


def test_a_proxy_is_used(server, tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    server.files[f"{server.url[1:]}/a"] = b"par le proxy"  # a proxy is asked for the whole URL
    fetch(f"{server.url}/a", tmp_path / "partial")
    assert (tmp_path / "partial").read_bytes() == b"par le proxy"


@pytest.mark.parametrize("has_lengths", [True, False])
def test_more_than_the_limit_is_refused(server, get, has_lengths):
    server.has_lengths = has_lengths
    with pytest.raises(FileError, match="over the limit of 999 bytes"):
        get(max_bytes=999)
    assert get(max_bytes=1000) == CONTENT


def test_more_than_the_disk_holds_is_refused_at_once(server, get):
    server.claimed = 10**17
    with pytest.raises(FileError, match="MOTVEC_CACHE's disk has"):
        get(max_bytes=10**18)


@pytest.mark.parametrize("url", ["http://127.0.0.1:port/a", "http://[127.0.0.1/a"])
def test_a_malformed_address_is_named(server, tmp_path, url):
    with pytest.raises(FileError, match="cannot be fetched"):
        fetch(url, tmp_path / "partial")
