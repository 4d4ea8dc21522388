import gzip
import shutil
import ssl
import subprocess
import zlib

import pytest

import motvec
from sites import Reply, french, linked, page, stored

BODY = page(french("a")).encode()


def raw(*headers):
    lines = ["HTTP/1.1 200 OK", "Content-Type: text/html", "Connection: close", *headers, "", ""]
    return "\r\n".join(lines).encode() + BODY


@pytest.mark.parametrize(
    "reply",
    [
        raw(f"Content-Length: {len(BODY)}", "Server: a", f"content-length:{len(BODY)}"),
        raw(*(f"X-{n}: {n}" for n in range(150))),
        Reply(zlib.compress(BODY), 200, {"Content-Encoding": "deflate"}),
        Reply(zlib.compress(BODY, wbits=-15), 200, {"Content-Encoding": "deflate"}),
    ],
    ids=["two lengths", "150 headers", "deflate", "raw deflate"],
)
def test_what_a_browser_reads_is_read(website, crawl, reply):
    summary = crawl(website({"/": reply}))
    assert (summary["pages"], summary["words"]) == (1, len(french("a").split()))


def test_two_lengths_that_differ_fail(website, crawl):
    site = website(linked("/a") | {"/a": raw("Content-Length: 9", f"Content-Length: {len(BODY)}")})
    assert crawl(site)["refused"] == {"failed": 1}


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_bad_certificate_is_named(website, crawl, tmp_path):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a"
    pem = subprocess.check_output([*request.split(), "-keyout", "-"], stderr=subprocess.DEVNULL)
    (tmp_path / "pem").write_bytes(pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pem")
    site = website(linked(), tls=context)
    with pytest.raises(motvec.MotvecError, match=r"bad certificate \(self.signed certificate\)"):
        crawl(f"https://{site.host}")


@pytest.fixture
def proxy(website, monkeypatch):
    """A proxy is asked for whole URLs, so a site with those as its paths stands for one."""
    proxy = website({})
    monkeypatch.setenv("no_proxy", "direct.test")
    for variable in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(variable, f"moi:secret@{proxy.host}")
    return proxy


def test_a_proxy_is_used_and_its_password_is_not_archived(website, proxy, dns, crawl, out):
    dns["direct.test"] = "127.0.0.1"
    proxy.routes["http://un.test/a"] = page(french("a"))
    crawl("http://un.test/a", website(linked(), name="direct.test"))
    assert stored(out) == ["/", "/a"]
    assert not [url for url in proxy.asked if "direct" in url]
    password = proxy.log[0].headers["Proxy-Authorization"].encode()
    assert password not in gzip.decompress(motvec.Crawl(out).archives[0].read_bytes())


def test_https_goes_through_the_proxy(proxy, crawl):
    with pytest.raises(motvec.MotvecError, match="the proxy answered 501"):  # it has no CONNECT
        crawl("https://un.test")


def test_a_public_page_leads_to_no_private_name_through_a_proxy(proxy, dns, crawl):
    dns["interne.test"] = "127.0.0.1"
    proxy.routes["http://un.test/"] = page(french(1), ["http://interne.test/"])
    assert crawl("http://un.test", scope=".test")["refused"] == {"private address": 1}
    assert not [url for url in proxy.asked if "interne" in url]
