import random

import pytest

from file_server import serving
from motvec import FileError
from motvec.files.downloads import transfer
from motvec.files.downloads.transfer import fetch

CONTENT = random.Random(0).randbytes(1000)


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.files["modèle été"] = CONTENT
        yield server


@pytest.fixture
def get(server, tmp_path):
    def get(name="modèle été", size=None):
        fetch(f"{server.url}/{name}", tmp_path / "partial", size)
        return (tmp_path / "partial").read_bytes()

    return get


def break_off(server, get):
    server.cuts = [300, 0, 0]
    with pytest.raises(FileError, match=r"ended after 300 bytes\. Run the command again to resume"):
        get()
    server.asked.clear()


def test_a_connection_that_keeps_breaking_is_resumed_each_time(server, get):
    server.cuts = [200] * 4
    assert get() == CONTENT
    assert [asked for _, asked in server.asked] == [None, *(f"bytes={n}00-" for n in (2, 4, 6, 8))]


def test_a_later_run_resumes_through_a_redirection(server, get):
    server.files["modèle été"], server.files["vrai"] = "/vrai", CONTENT
    server.cuts = [0, 300, 0, 0, 0, 0]
    with pytest.raises(FileError, match="ended after 300 bytes"):
        get()
    assert get() == CONTENT
    assert server.asked[-1] == ("vrai", "bytes=300-")


def test_a_whole_file_is_not_fetched_again(server, get):
    assert get() == get() == CONTENT
    assert server.asked[-1][1] == "bytes=1000-"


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
    assert get() == CONTENT
    server.statuses = [503] * 4
    with pytest.raises(FileError, match="answered 503"):
        get()
    assert server.statuses == [503]


def test_a_missing_file_is_asked_for_once(server, get):
    with pytest.raises(FileError, match=r"absent: the server answered 404 \(Not Found\)"):
        get("absent")
    assert len(server.asked) == 1


def test_a_redirection_leads_to_the_web_alone(server, get, tmp_path):
    (tmp_path / "secret").write_text("mes notes")
    server.files["local"] = (tmp_path / "secret").as_uri()
    server.files["ftp"] = server.url.replace("http", "ftp")
    server.files["boucle"] = "/boucle"
    for name, cause in [("local", "not allowed"), ("ftp", "unknown url type"), ("boucle", "loop")]:
        with pytest.raises(FileError, match=cause):
            get(name)


@pytest.mark.parametrize("has_lengths", [True, False])
def test_more_than_was_expected_is_refused(server, get, tmp_path, monkeypatch, has_lengths):
    server.has_lengths = has_lengths
    with pytest.raises(FileError, match="another file than the expected one, of 999 bytes"):
        get(size=999)
    monkeypatch.setattr(transfer, "MAX_BYTES", 500)
    with pytest.raises(FileError, match="over the limit of 500 bytes"):
        get()
    assert list(tmp_path.iterdir()) == []


def test_more_than_the_disk_holds_is_refused_at_once(server, get, monkeypatch):
    monkeypatch.setattr(transfer, "MAX_BYTES", 10**18)
    server.claimed = 10**17
    with pytest.raises(FileError, match="set MOTVEC_CACHE to another folder"):
        get()


@pytest.mark.parametrize("url", ["http://127.0.0.1:port/a", "http://[127.0.0.1/a"])
def test_a_malformed_address_is_named(server, tmp_path, url):
    with pytest.raises(FileError, match="not a valid address"):
        fetch(url, tmp_path / "partial")
