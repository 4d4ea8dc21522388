import gzip
import json
import threading
import time
from email.utils import formatdate

import pytest

import motvec
from motvec.crawler.fetch.client import Fetcher
from sites import DROP, Reply, french, linked, page, redirect, stored

TDMREP = "/.well-known/tdmrep.json"


def test_the_rules_come_first_and_the_agent_carries_the_contact(website, crawl):
    site = website(linked("/a"))
    crawl(site, contact="équipe@example.org")
    assert site.asked == ["/robots.txt", TDMREP, "/", "/a", "/sitemap.xml"]
    agents = {request.headers["User-Agent"].encode("latin-1").decode() for request in site.log}
    assert agents == {f"motvec/{motvec.__version__} (+équipe@example.org)"}


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        ("\ufeffUser-agent: *\nDisallow: /prive", ["/a.php", "/a.php?b"]),
        ("User-agent: *\nDisallow: /*.php$", ["/a.php?b", "/prive/libre", "/prive/x"]),
        ("User-agent: *\nAllow: /\nDisallow: /prive", ["/a.php", "/a.php?b"]),
        ("User-agent: *\r\nDisallow: /a\r\nDisallow: /prive\r\nAllow: /prive/l", ["/prive/libre"]),
        ("User-agent: *\nDisallow: /\n\nUser-agent: MotVec\nDisallow: /p", ["/a.php", "/a.php?b"]),
        ("User-agent: motvec/0.1.0 (+a@b.fr)\nDisallow: /p", ["/a.php", "/a.php?b"]),
        (
            "User-agent: motvec-pro/1\nDisallow: /\nUser-agent: *\nDisallow: /p",
            ["/a.php", "/a.php?b"],
        ),
    ],
)
@pytest.mark.slow
def test_robots_txt_holds(website, crawl, out, robots, allowed):
    site = website(
        linked("/a.php", "/a.php?b", "/prive/libre", "/prive/x") | {"/robots.txt": robots}
    )
    summary = crawl(site)
    assert stored(out) == ["/", *allowed]
    assert set(site.asked) == {"/robots.txt", TDMREP, "/sitemap.xml", "/", *allowed}
    assert summary["refused"] == {"robots.txt": 4 - len(allowed)}


def test_a_site_closed_to_robots_is_asked_nothing_else(website, crawl):
    site = website(linked() | {"/robots.txt": "User-agent: *\nDisallow: /"})
    with pytest.raises(motvec.MotvecError, match=r"stored no page.\n.*refused \(robots.txt: 1\)"):
        crawl(site)
    assert site.asked == ["/robots.txt"]


@pytest.mark.parametrize("fault", [Reply(status=500), Reply(status=503), Reply(status=429), DROP])
def test_nothing_is_fetched_until_robots_txt_answers(website, crawl, out, fault):
    site = website(
        linked("/a", "/b") | {"/robots.txt": [fault, fault, "User-agent: *\nDisallow: /b"]}
    )
    crawl(site)
    assert site.asked[:4] == ["/robots.txt"] * 3 + [TDMREP]
    assert site.gaps()[0] >= 1
    assert site.gaps()[1] >= 2
    assert stored(out) == ["/", "/a"]


def test_a_host_whose_robots_txt_keeps_failing_waits_for_the_next_run(website, crawl, out):
    site = website(linked("/a") | {"/robots.txt": Reply(status=503)})
    with pytest.raises(motvec.MotvecError, match=r"robots\.txt: HTTP 503"):
        crawl(site)
    assert site.asked == ["/robots.txt"] * 5
    del site.routes["/robots.txt"]
    assert crawl(site)["hosts"][0]["note"] is None
    assert stored(out) == ["/", "/a"]


@pytest.mark.parametrize("status", [401, 403, 404, 410])
def test_other_errors_of_robots_txt_allow_all(website, crawl, out, status):
    crawl(website(linked("/a") | {"/robots.txt": Reply("User-agent: *\nDisallow: /", status)}))
    assert stored(out) == ["/", "/a"]


def test_robots_txt_is_followed_to_another_host_and_decompressed(website, crawl, out):
    rules = Reply(gzip.compress(b"User-agent: *\nDisallow: /b"), 200, {"Content-Encoding": "gzip"})
    other = website({"/r.txt": rules})
    moves = {"/robots.txt": redirect("/ici", 301), "/ici": redirect(f"{other.url}/r.txt")}
    summary = crawl(website(linked("/a", "/b") | moves))
    assert stored(out) == ["/", "/a"]
    assert (other.asked, summary["host_count"]) == (["/r.txt"], 1)


def test_a_huge_robots_txt_is_obeyed_as_far_as_it_is_read(website, crawl, out):
    robots = "User-agent: *\nDisallow: /b\n" + ("#" * 999 + "\n") * 600
    crawl(website(linked("/a", "/b") | {"/robots.txt": robots}))
    assert stored(out) == ["/", "/a"]


def test_robots_txt_is_read_again_after_a_day(website, crawl, out, clock):
    site = website(linked("/a"))
    crawl(site, max_pages=1)
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /a"
    clock.skipped += 86401
    assert crawl(site)["refused"] == {"robots.txt": 1}
    assert site.asked.count("/robots.txt") == 2


@pytest.mark.parametrize(("delay", "asked"), [(20, 2), (2, 20)])
def test_the_longer_of_the_two_delays_is_kept(website, crawl, delay, asked):
    site = website(linked("/a") | {"/robots.txt": f"User-agent: *\nCrawl-delay: {asked}"})
    crawl(site, delay=delay)
    assert len(site.gaps()) == 4
    assert min(site.gaps()) >= 20


@pytest.mark.parametrize("wait", [lambda: "60", lambda: formatdate(time.time() + 70, usegmt=True)])
def test_retry_after_holds_the_whole_host(website, crawl, out, wait):
    busy = Reply(status=429, headers={"Retry-After": wait()})
    site = website(linked("/a", "/b") | {"/a": [busy, page(french("a"))]})
    crawl(site)
    first, after = site.log[site.asked.index("/a") :][:2]
    assert after.start - first.end >= 50
    assert stored(out) == ["/", "/a", "/b"]


def test_a_long_retry_after_outlives_the_run(website, crawl):
    site = website(linked("/a") | {"/a": Reply(status=503, headers={"Retry-After": "3600"})})
    [host] = crawl(site)["hosts"]
    assert host["waiting"] == 1
    assert host["note"].startswith("HTTP 503; asks to wait until 2")
    asked = len(site.log)
    crawl(site)
    assert len(site.log) == asked


def test_broken_pages_do_not_cost_the_rest_of_the_site(website, crawl, out):
    broken = {f"/p{n}": Reply(status=500) for n in range(4)} | {"/coupe": DROP}
    site = website(linked(*broken, "/a", "/b") | broken)
    assert crawl(site)["refused"] == {"HTTP error": 4, "failed": 1}
    assert stored(out) == ["/", "/a", "/b"]
    assert [site.asked.count(path) for path in broken] == [3] * 5


def test_hosts_are_crawled_so_many_at_once_and_each_by_one_request(website, crawl):
    active, seen, three = [], [], threading.Event()

    def routes(name):
        def reply(path):
            active.append(name)
            seen.append(list(active))
            if len(active) >= 3:
                three.set()
            three.wait(30)
            active.remove(name)
            return page(french((name, path)), ["/a", "/b", "/c"])

        return {"*": reply}

    sites = [website(routes(name)) for name in "abcd"]
    assert crawl(*sites, hosts=3)["pages"] == 16
    assert max(map(len, seen)) == 3
    assert all(len(set(names)) == len(names) for names in seen)
    assert sites[3].log[0].start >= min(site.log[-1].end for site in sites[:3])


def asking(path, head="", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return {path: Reply(page(french(path), [f"{path}-suite"], head), 200, headers)}


def test_noindex_is_not_stored_and_nofollow_is_not_followed(website, crawl, out):
    pages = (
        asking("/a", '<meta name="ROBOTS" content="NoIndex">')
        | asking("/b", '<meta name="robots" content="index, nofollow">')
        | asking("/c", X_Robots_Tag="none")
        | asking("/d", X_Robots_Tag="otherbot: noindex, nofollow")
        | {"/e": page(french("e") + ' <a rel="external NOFOLLOW" href="/e-suite">suite</a>')}
    )
    site = website(linked(*pages) | pages | {"*": lambda path: page(french(path))})
    assert crawl(site)["refused"] == {"noindex": 2, "nofollow": 3}
    assert stored(out) == ["/", "/a-suite", "/b", "/d", "/d-suite", "/e"]
    assert not {"/b-suite", "/c-suite", "/e-suite"} & set(site.asked)


def test_pages_reserved_from_mining_are_left_alone(website, crawl, out):
    rules = [
        {"location": "/presse/libre*", "tdm-reservation": 0},
        {"location": "/presse/", "tdm-reservation": 1},
        {"location": "/*.php$", "tdm-reservation": "1"},
    ]
    pages = asking("/a", tdm_reservation="1") | asking(
        "/b", '<meta name="tdm-reservation" content="1">'
    )
    routes = linked("/presse/libre", "/presse/x", "/c.php", *pages) | pages
    site = website(routes | {TDMREP: json.dumps(rules)})
    assert crawl(site)["refused"]["mining reserved"] == 4
    assert stored(out) == ["/", "/presse/libre"]
    assert not {"/presse/x", "/c.php"} & set(site.asked)


@pytest.mark.parametrize(
    "reply", [Reply(status=503), "[" * 5000, '[1, {"location": 2}]', redirect(TDMREP)]
)
def test_a_tdmrep_that_cannot_be_had_reserves_nothing(website, crawl, out, reply):
    site = website(linked("/a") | {TDMREP: reply})
    crawl(site)
    assert stored(out) == ["/", "/a"]


def test_a_tdmrep_holds_at_another_origin_and_where_robots_txt_covers_it(website, crawl, out):
    other = website({TDMREP: json.dumps([{"location": "/a", "tdm-reservation": 1}])})
    rules = {"/robots.txt": "User-agent: *\nDisallow: /.well", TDMREP: redirect(other.url + TDMREP)}
    assert crawl(website(linked("/a", "/b") | rules))["refused"] == {"mining reserved": 1}
    assert stored(out) == ["/", "/b"]


def test_public_hosts_want_a_contact(website, crawl, caplog):
    crawl(website(linked()), contact=None)
    assert "--contact" not in caplog.text
    crawl("http://exemple.test", contact=None)
    assert "--contact" in caplog.text


@pytest.mark.slow
def test_rules_at_another_address_do_not_become_a_document(website, crawl, out, tmp_path):
    rules = f"# {french(0)}\nUser-agent: *\nDisallow: /a"
    site = website(linked("/a") | {"/robots.txt": redirect("/regles.txt"), "/regles.txt": rules})
    assert crawl(site)["refused"] == {"robots.txt": 1}
    corpus = motvec.build_corpus(out, tmp_path / "corpus", workers=1)
    assert [document.url for document in corpus] == [f"{site.url}/"]


def test_the_delay_asked_under_one_scheme_holds_under_the_other(website, crawl, monkeypatch):
    rules = ["User-agent: *\nCrawl-delay: 20", ""]
    site, get = website(linked("/a", "/b") | {"/robots.txt": rules}), Fetcher.get

    async def in_clear(self, url, *arguments, **keywords):
        return await get(self, url.replace("https:", "http:"), *arguments, **keywords)

    monkeypatch.setattr(Fetcher, "get", in_clear)
    crawl(site, f"https://{site.host}/")
    assert site.asked.count("/robots.txt") == 2
    assert min(site.gaps()) >= 20
