import pytest

import motvec
from motvec.crawler.fetch import addresses
from sites import french, linked, page, redirect, stored

PUBLIC = "127.0.0.2"  # stands in for a public address
PRIVATE = """
    127.0.0.1 127.8.8.8 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1
    :: ::1 fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::
    2130706433 0x7f.1 127.1
"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_in_any_spelling(address):
    assert not addresses.is_public(address)


@pytest.mark.parametrize("address", ["51.15.0.1", "2001:660::1", "64:ff9b::51.15.0.1"])
def test_public_addresses(address):
    assert addresses.is_public(address)


@pytest.fixture
def public(website, dns, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: address == PUBLIC)
    dns["public.test"] = PUBLIC
    return website(linked(), address=PUBLIC, name="public.test")


@pytest.fixture
def inner(website, dns):
    dns["interne.test"] = "127.0.0.1"
    return website(linked("/a") | {"/secret": page(french("secret"))}, name="interne.test")


def test_no_link_redirect_or_sitemap_of_a_public_host_leads_inside(public, inner, crawl, out):
    public.routes |= {
        "/": page(french(1), [f"{inner.url}/lien", "/va"]),
        "/va": redirect(f"{inner.url}/redirection"),
        "/robots.txt": f"Sitemap: {inner.url}/plan.xml",
    }
    summary = crawl(public, scope=".test")
    assert inner.asked == []
    assert summary["refused"] == {"redirect": 1, "private address": 3}


def test_a_private_seed_is_crawled_but_not_where_a_public_page_points(public, inner, crawl, out):
    literal = inner.url.replace("interne.test", "127.0.0.1")
    public.routes["/"] = page(
        french(1), [f"{inner.url}/secret", f"{literal}/secret", f"{inner.url}/a"]
    )
    crawl(public, inner, literal)
    assert stored(out) == ["/", "/", "/", "/a", "/a"]
    assert "/secret" not in inner.asked


def test_robots_txt_cannot_redirect_inside(public, inner, crawl):
    public.routes["/robots.txt"] = redirect(f"{inner.url}/secret")
    with pytest.raises(motvec.MotvecError, match="redirected to a private address"):
        crawl(public)
    assert inner.asked == []


def test_a_name_that_turns_private_is_not_followed_there(public, dns, crawl, out):
    public.routes |= linked("/a")
    crawl(public, max_pages=1)
    dns["public.test"] = "127.0.0.1"
    assert crawl(public)["refused"]["private address"] >= 1
    assert stored(out) == ["/"]


def test_a_domain_of_a_ranking_may_not_point_inside(public, inner, crawl, tmp_path):
    (ranking := tmp_path / "top.csv").write_text(f"1,{public.host}\n2,{inner.host}\n")
    summary = crawl(seeds=ranking)
    assert (summary["pages"], summary["refused"]) == (1, {"private address": 1})
    assert inner.asked == []
