import gzip
import itertools
import json
import time
import uuid
from dataclasses import replace

import pytest

import motvec
from motvec.crawler import urls
from motvec.crawler.fetch.client import Fetcher, FetchError
from sites import Reply, french, linked, page, redirect, stored

ENGLISH = (
    "This is page number {} of the manual, and nobody has translated it into any other language."
)


def test_the_report_has_a_row_for_each_host(website, crawl, out):
    outside = website(linked())
    links = ["/a", "/absente", "/photo.JPG", "/donnees", outside.url, "mailto:a@b.fr", "#haut"]
    first = website(
        {
            "/": page("Le chat dort sur le mur de la maison.", links),
            "/a": page("Le chat dort sur le mur de la maison.", links),
            "/donnees": Reply(b"\0", 200, {"Content-Type": "image/png"}),
        }
    )
    second = website({"/": page("La voisine chante une chanson dans le jardin de son oncle.")})
    summary = crawl(first, second)
    refused = {"HTTP error": 1, "not text": 2, "out of scope": 1}
    rows = [
        {"host": first.host, "fetched": 4, "pages": 2, "words": 9, "refused": refused},
        {"host": second.host, "fetched": 1, "pages": 1, "words": 11, "refused": {}},
    ]
    rows = [row | {"waiting": 0, "note": None} for row in rows]
    totals = {"fetched": 5, "pages": 3, "words": 20, "waiting": 0, "host_count": 2}
    assert summary == totals | {"refused": refused, "hosts": rows[::-1]}
    assert list(map(json.loads, (out / "hosts.jsonl").read_text().splitlines())) == rows
    assert outside.asked == []


def test_the_scope_can_be_widened_on_a_later_run(website, crawl, dns):
    names = ["a.test", "www.a.test", "blog.a.test", "b.test", "b.contest"]
    dns.update(dict.fromkeys(names, "127.0.0.1"))
    site = website({"*": lambda path: page(french(uuid.uuid4()), homes)})
    homes = [f"http://{name}:{site.server_port}/" for name in names]

    def crawled(**options):
        return {row["host"].partition(":")[0] for row in crawl(homes[0], **options)["hosts"]}

    assert crawled() == set(names[:2])
    assert crawled(scope="a.test") == set(names[:3])
    assert crawled(scope=".test") == set(names[:4])


def test_a_seed_that_leaves_the_scope_says_where(website, crawl):
    other = website(linked())
    with pytest.raises(motvec.MotvecError, match=f"redirects out of scope, to {other.url}/"):
        crawl(website({"/": redirect(other.url)}))
    assert other.asked == []


@pytest.fixture
def origins(monkeypatch):
    """Maps an origin to what it does in turn: reach a site on loopback, or fail (None)."""
    sites, get = {}, Fetcher.get

    async def forwarded(self, url, *arguments, **keywords):
        if "127.0.0.1" in (origin := urls.origin_of(url)):
            return await get(self, url, *arguments, **keywords)
        turns = sites.get(origin, [None])
        if (site := turns.pop(0) if len(turns) > 1 else turns[0]) is None:
            raise FetchError(f"cannot connect to {origin}")
        response = await get(self, site.url + urls.path_of(url), *arguments, **keywords)
        return replace(response, url=url)

    monkeypatch.setattr(Fetcher, "get", forwarded)
    return sites


@pytest.mark.parametrize("origin", ["http://un.test", "https://www.un.test", "http://www.un.test"])
def test_a_bare_domain_is_found_under_http_or_www(website, crawl, out, origins, origin):
    origins[origin] = [website(linked("/a"))]
    for _ in range(2):
        assert [row["host"] for row in crawl("un.test")["hosts"]] == [origin.partition("//")[2]]
        assert stored(out) == ["/", "/a"]


@pytest.mark.parametrize("http_redirects", [False, True])
def test_a_bare_domain_outlives_a_failed_connection(website, crawl, out, origins, http_redirects):
    origins["https://un.test"] = [None, website(linked("/a"))]
    if http_redirects:
        origins["http://un.test"] = [website({"/": redirect("https://un.test/")})]
    crawl("un.test")
    assert stored(out) == ["/", "/a"]


def test_a_dead_bare_domain_waits_for_the_next_run(website, crawl, out, origins):
    with pytest.raises(motvec.MotvecError, match=r"\nun.test: .* connect to https://un.test$"):
        crawl("un.test")
    origins["https://un.test"] = [website(linked())]
    assert crawl("un.test")["pages"] == 1


def test_an_unknown_name_is_the_cause_given(crawl):
    with pytest.raises(motvec.MotvecError, match="the host's name is unknown"):
        crawl("http://absent.test")


def test_sitemaps_feed_the_frontier(website, crawl, out):
    site = website({path: page(french(path)) for path in ("/", "/a?x=1&y=2", "/b", "/c")})
    pages = f"<urlset><url><loc> {site.url}/a?x=1&amp;y=2 </loc><loc><![CDATA[{site.url}/b]]></loc>"
    site.routes |= {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": "<sitemapindex><loc>/un.xml.gz</loc><loc>/deux.txt</loc><loc>#</loc>",
        "/un.xml.gz": Reply(
            gzip.compress(pages.encode()), 200, {"Content-Type": "application/gzip"}
        ),
        "/deux.txt": f"{site.url}/c\r\n",
    }
    crawl(site)
    assert stored(out) == ["/", "/a?x=1&y=2", "/b", "/c"]
    assert "/sitemap.xml" not in site.asked


def test_the_page_limit_is_exact_and_can_be_raised(website, crawl, out):
    def routes(name):
        return {"*": lambda path: page(french((name, path)), map(str, range(10)))}

    sites = [website(routes(name)) for name in "abc"]
    assert crawl(*sites, max_pages=7)["pages"] == len(stored(out)) == 7
    summary = crawl(*sites, max_host_pages=8)
    assert [row["pages"] for row in summary["hosts"]] == [8, 8, 8]
    assert summary["refused"] == {"host's page limit": 9}
    assert crawl(*sites)["pages"] == len(stored(out)) == 33


def test_depth_counts_from_the_nearest_seed(website, crawl, out):
    site = website({f"/{n}": page(french(n), [f"/{n + 1}"]) for n in range(9)})
    assert crawl(f"{site.url}/0", max_depth=2)["refused"] == {"too deep": 1}
    assert stored(out) == ["/0", "/1", "/2"]
    crawl(f"{site.url}/0", f"{site.url}/3", max_depth=2)
    assert stored(out) == ["/0", "/1", "/2", "/3", "/4", "/5"]


def test_redirects_are_followed_up_to_a_limit(website, crawl, out):
    moves = {f"/r{n}": redirect(f"/r{n + 1}") for n in range(50)}
    moves |= {"/x": redirect("/y"), "/y": redirect("/x"), "/vieux": redirect("/neuf", 301)}
    site = website(linked("/r0", "/x", "/vieux") | moves | {"/neuf": page(french(1))})
    assert crawl(site)["refused"] == {"redirect": 8, "too many redirects": 1}
    assert stored(out) == ["/", "/neuf"]


def test_bodies_are_limited_in_size(website, crawl, out, monkeypatch):
    monkeypatch.setattr("motvec.crawler.parse.page.MAX_BYTES", 100_000)
    packed = {"Content-Encoding": "gzip"}
    hostile = {
        "/gros": Reply(b"a " * 60_000),
        "/flot": Reply(lambda: itertools.repeat(b"a " * 5000, 1000)),
        "/bombe": Reply(gzip.compress(b"a " * 500_000), 200, packed),
        "/abime": Reply(b"\x1f\x8b pas du gzip", 200, packed),
    }
    summary = crawl(website(linked(*hostile, "/a") | hostile))
    assert summary["refused"] == {"undecodable": 1, "too large": 3}
    assert stored(out) == ["/", "/a"]


def test_the_timeout_covers_the_whole_response(website, crawl):
    def dripping():
        for _ in range(5000):  # until the crawler hangs up
            yield b"#"
            time.sleep(0.002)

    with pytest.raises(motvec.MotvecError, match=r"no complete response in 0\.02 s"):
        crawl(website({"/robots.txt": Reply(dripping)}), timeout=0.02)


def test_french_paths_come_first_and_foreign_ones_are_given_up(website, crawl, out):
    paths = [f"/{part}/{n}" for part in ("manual", "guide") for n in range(30)]
    routes = linked(*paths) | {path: page(ENGLISH.format(path)) for path in paths[:30]}
    site = website(routes)
    assert crawl(site, patience=5)["refused"] == {"no new French": 25}
    assert [path for path in stored(out) if "guide" in path] == sorted(paths[30:])
    order = [path.split("/")[1] for path in site.asked if path in paths]
    assert order[:20].count("manual") <= 1
    assert order.count("manual") == 5


def test_a_host_with_no_french_is_given_up_after_the_others(website, crawl):
    names = ["".join(letters) for letters in itertools.product("abcdef", repeat=2)]
    links = [f"/{name}/page" for name in names]
    foreign = website({"*": lambda path: page(ENGLISH.format(path), links)})
    good = website({"*": lambda path: page(french(path), links)})
    rows = {row["host"]: row for row in crawl(foreign, good, patience=3, hosts=1)["hosts"]}
    assert (rows[good.host]["pages"], rows[foreign.host]["pages"]) == (37, 12)
    assert rows[foreign.host]["refused"] == {"no new French": 25}


@pytest.mark.parametrize("name", ["fr-FR", "ab", "ed"])
@pytest.mark.slow
def test_the_one_french_folder_among_many_is_found(website, crawl, out, name):
    folders = dict.fromkeys([name, *map("".join, itertools.product("ae", "bcde"))])
    routes = {"/": page("", [f"/{folder}/" for folder in folders])}
    for folder in folders:
        paths = [f"/{folder}/{n}" for n in range(12)]
        text = french if folder == name else ENGLISH.format
        routes |= {f"/{folder}/": page("", paths)} | {path: page(text(path)) for path in paths}
    crawl(website(routes), patience=10)
    assert len([path for path in stored(out) if path.startswith(f"/{name}/")]) == 13


def test_pages_of_links_are_kept_up_while_they_lead_to_french(website, crawl):
    lists = {f"/liste/{n}": page("", [f"/article/{n}", f"/liste/{n + 1}"]) for n in range(20)}
    site = website(lists | {f"/article/{n}": page(french(n)) for n in range(20)})
    assert crawl(f"{site.url}/liste/0", patience=4)["pages"] == 40


def test_a_calendar_is_no_trap(website, crawl, out):
    def month(path):
        if not path.startswith("/agenda"):
            return None
        year = int(path.split("=")[1].split("-")[0])
        text = f"Aucun événement n'est prévu pour le mois de mars {year} dans notre commune."
        return page(text, [f"/agenda?m={year + step}-03" for step in (-2, -1, 1, 2)])

    crawl(
        website(linked("/a") | {"/a": page(french(1), ["/agenda?m=2030-03"]), "*": month}),
        patience=5,
    )
    assert len(stored(out)) == 2 + 1 + 7


@pytest.mark.parametrize(
    ("link", "pages"),
    [
        ("{}?PHPSESSID={}", 3),
        ("{};jsessionid={}", 3),
        ("{}?sid={}", 3),
        ("{}?jeton={}", 12),
        ("/{1}{0}", 12),
    ],
)
def test_session_ids_are_no_trap(website, crawl, link, pages):
    def reply(path):
        name = "a" if "/a.html" in path else "b" if "/b.html" in path else "accueil"
        token = f"1{uuid.uuid4().hex}"
        return page(french(name), [link.format(to, token) for to in ("/a.html", "/b.html")])

    assert crawl(website({"*": reply}), patience=5)["pages"] <= pages + 5 * (pages > 3)


@pytest.mark.parametrize("session", [";jsessionid=AB12", "?PHPSESSID=ab12"])
def test_a_page_that_redirects_to_itself_with_a_session_id_is_stored(website, crawl, out, session):
    routes = linked("/a") | {"/": redirect(f"/{session}"), f"/{session}": page(french(0), ["/a"])}
    crawl(website(routes))
    assert stored(out) == [f"/{session}", "/a"]


def test_indexes_of_sitemaps_are_no_trap(website, crawl):
    def index(path):
        listed = "".join(f"<loc>{path.removesuffix('.xml')}{n}.xml</loc>" for n in range(3))
        return f"<sitemapindex>{listed}</sitemapindex>" if path.endswith(".xml") else None

    site = website(linked() | {"*": index})
    crawl(site, patience=5, max_host_pages=50)
    assert sum(path.endswith(".xml") for path in site.asked) == 5


def test_a_sitemap_gives_no_more_addresses_than_the_protocol_allows(website, crawl, monkeypatch):
    monkeypatch.setattr("motvec.crawler.parse.sitemaps.MAX_URLS", 2)
    listed = "".join(f"<loc>/{n}</loc>" for n in range(3))
    routes = linked() | {"/sitemap.xml": f"<urlset>{listed}</urlset>"}
    summary = crawl(website(routes | {f"/{n}": page(french(n)) for n in range(3)}))
    assert (summary["pages"], summary["refused"]) == (3, {"too large": 1})


def test_a_page_that_failed_for_a_passing_cause_is_fetched_by_the_next_run(website, crawl, out):
    site = website(linked("/a") | {"/a": [*[Reply(status=429)] * 3, page(french(1))]})
    assert crawl(site)["refused"] == {"failed": 1}
    assert (crawl(site)["refused"], stored(out)) == ({}, ["/", "/a"])


def test_a_relative_link_that_deepens_for_ever_is_no_trap(website, crawl, out):
    summary = crawl(website({"*": lambda path: page(french(path), ["suite/"])}))
    assert stored(out)[-1] == "/suite/suite/suite/"
    assert summary["refused"] == {"trap": 1}


def test_escapes_are_requested_as_written(website, crawl, out):
    moved = {"/vieux": redirect("/\xe9t\xe9"), "/%E9t%E9": page(french(1))}  # sent as Latin-1
    crawl(website(linked("/l%27an", "/a%2Fb?q=%2F", "/vieux") | moved))
    assert stored(out) == ["/", "/%E9t%E9", "/a%2Fb?q=%2F", "/l%27an"]


def test_a_query_is_sent_in_the_encoding_of_its_page(website, crawl, out):
    home = page(french(0), ["/été?q=été"]).replace("utf-8", "latin1").encode("cp1252")
    reply = (
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=latin1\r\nContent-Length: %d\r\n\r\n"
    )
    crawl(website({"/": reply % len(home) + home, "/%C3%A9t%C3%A9?q=%E9t%E9": page(french(1))}))
    assert stored(out) == ["/", "/%C3%A9t%C3%A9?q=%E9t%E9"]
