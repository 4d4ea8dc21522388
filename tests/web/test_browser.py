"""The explorer in real Chromium. Every test also fails on a console error or an outside request."""

import csv
import io
import os
import re
import shutil
import socket
from itertools import combinations
from threading import Thread
from xml.etree import ElementTree

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import clustered
import motvec
from motvec.web.app import create_app
from motvec.web.models import open_models
from topics import TOPICS

pytestmark = pytest.mark.slow

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
VIEWS = [
    "",
    "similar?word=chat",
    "map?word=chat",
    "analogy?a=homme&b=roi&c=femme",
    "similarity?a=chat&b=chien",
    "compare?word=chat",
    "model?model=village",
    "model?model=adapté.bin",
]

# As the back button does it. Loading the page again would take longer than most tests.
NAVIGATE = """(url) => {
    history.pushState(null, "", url);
    dispatchEvent(new PopStateEvent("popstate", { state: { scrollY: 0 } }));
}"""
TIMEOUT = 60_000  # milliseconds, for a machine that is busy with other tests

expect.set_options(timeout=TIMEOUT)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        end = pytest.fail if os.environ.get("MOTVEC_TEST_BROWSER") == "required" else pytest.skip
        end("the explorer's pages are not tested: there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def address(browser, folder, build):
    clustered.crowd(120).save(folder / "foule")
    models = [folder / "général", folder / "adapté.bin", folder / "foule", build]
    app = create_app(open_models(models, folder / "corpus"), [])
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join(60)


@pytest.fixture(scope="module")
def faults():
    return []


@pytest.fixture(scope="module")
def page(browser, address, faults):
    """One page for all the tests, in a French browser that has been switched to English."""

    def only_ours(request):
        if not request.url.removeprefix("blob:").startswith(address):
            faults.append(request.url)

    page = browser.new_page(locale="fr-FR", permissions=["clipboard-read", "clipboard-write"])
    page.set_default_timeout(TIMEOUT)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", only_ours)
    page.goto(address)
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    page.get_by_label("English").click()
    yield page
    page.close()


@pytest.fixture
def visit(page, address, faults):
    def show(path, *, size=(1100, 750), reload=False):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(address + path) if reload else page.evaluate(NAVIGATE, address + path)
        return settled(page)

    faults.clear()
    yield show
    assert faults == []


@pytest.fixture
def in_french(page):
    page.locator("#language").click()
    yield
    if page.locator("html").get_attribute("lang") == "fr":
        page.locator("#language").click()


def settled(page):
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return page


def copied(page, within="#results"):
    page.locator(f"{within} .copy").first.click()
    expect(page.locator("#status")).to_have_text("Copied")
    return list(csv.DictReader(io.StringIO(page.evaluate("navigator.clipboard.readText()"))))


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_label(f"Download as {name}").first.click()
    return download.value.path().read_bytes()


def shown_labels(page):
    """Their boxes, once they have been placed. None may overlap another."""
    expect(page.locator(".viewport a:not([transform]):not(:has(svg))")).to_have_count(0)
    boxes = page.locator(".viewport a:not(.crowded) text").evaluate_all(
        "texts => texts.map((text) => text.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 1
    return boxes


def lefts(boxes):
    return [box["left"] for box in boxes]


def test_neighbours_by_keyboard_alone_and_the_back_button(visit):
    page = visit("", reload=True)
    page.keyboard.type("COTE")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(
        ["cote", "côte", "côté", "coteau"]
    )
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("côte")
    expect(page.locator(".spellings a")).to_have_text(["côté", "cote"])
    page.locator(".neighbours a").first.press("Enter")
    expect(page.locator("h1")).to_have_text(clustered.vectors().similar("côte")[0].word)
    page.keyboard.press("/")
    page.keyboard.type("Boeuf\n")
    expect(page.locator("h1")).to_have_text("bœuf")
    expect(page.locator("#results")).to_contain_text("“Boeuf” is found as “bœuf”")
    expect(page.locator(".heading")).to_contain_text("940 occurrences")
    assert set(page.locator(".neighbours a").all_inner_texts()[:7]) < set(TOPICS["animals"])
    page.go_back()
    page.go_back()
    expect(page.locator("h1")).to_have_text("côte")
    expect(page.get_by_label("Word", exact=True)).to_have_value("côte")
    assert page.title() == "côte · Neighbours · motvec"


def test_going_back_to_another_view_returns_to_the_same_place(visit):
    page = visit("analogy?a=homme&b=roi&c=femme&top=39", size=(900, 500))
    last = page.locator(".neighbours a").last
    last.click()
    expect(page.locator(".examples")).to_be_visible()
    page.go_back()
    expect(page.locator(".terms")).to_be_attached()
    expect(last).to_be_in_viewport()


def test_sentences_stay_text_and_only_a_web_address_is_a_link(visit):
    page = visit("similar?word=chat")
    sentence = "Le chat dort sur le rebord de la fenêtre <b>depuis midi."
    expect(page.locator("blockquote").first).to_have_text(sentence)
    expect(page.locator("blockquote mark")).to_have_text(["chat", "chat"])
    expect(page.locator(".examples a")).to_have_attribute("href", re.compile("^https://exemple"))
    expect(page.locator(".source").last).to_have_text("pages.jsonl")
    first, second = copied(page, ".examples")
    assert (first["before"], second["before"]) == ("Le ", "'=Le ")
    assert second["after"].startswith(" du voisin;'=1+1, dit-on")


def test_analogy(visit):
    page = visit("analogy")
    page.get_by_label("A", exact=True).focus()
    page.keyboard.type("homme\nroi\nfemme\n")
    expect(page.locator("h1")).to_have_text("homme is to roi as femme is to reine")
    expect(page.locator(".neighbours tbody tr")).to_have_count(10)


def test_similarity(visit):
    page = visit("similarity")
    page.get_by_role("link", name="chat · chien").click()
    vectors = clustered.vectors()
    expect(page.locator(".cosine")).to_have_text(f"{vectors.similarity('chat', 'chien'):.3f}")
    place = [near.word for near in vectors.similar("chat")].index("chien") + 1
    expect(page.locator(".standing").first).to_have_text(f"chien is neighbour no. {place} of chat.")


def test_comparison(visit):
    page = visit("compare?word=chat&top=5")
    ours, theirs = (page.locator(f"ol.{side} a").all_inner_texts() for side in ("first", "second"))
    shared = [word for word in ours if word in theirs]
    assert set(theirs) == {"chien", "cheval", "lapin", "souris", "clavier"}
    expect(page.locator("ol.first .shared a")).to_have_text(shared)
    expect(page.locator(".slope-chart path")).to_have_count(len(shared))
    expect(page.locator("li.own", has_text="souris")).to_contain_text("absent from the other")
    page.get_by_role("link", name="souris").click()
    expect(page.locator("h1")).to_have_text("“souris” is not in the vocabulary of “général”.")


def test_an_unknown_word_leads_to_a_known_one(visit):
    page = visit("analogy?a=homme&b=fromaje&c=femme")
    expect(page.locator("h1")).to_contain_text("homme is to fromage as femme")
    expect(page.get_by_text("“fromaje” is found as “fromage”")).to_be_visible()
    page = visit("analogy?a=homme&b=fromajje&c=femme")
    expect(page.locator("h1")).to_contain_text("“fromajje” is not in the vocabulary")
    page.get_by_role("link", name="fromage").click()
    expect(page.locator("h1")).to_contain_text("homme is to fromage as femme")
    page = visit("similar?word=fromagerie&model=village")
    expect(page.locator(".notice")).to_contain_text("built from its letters")
    expect(page.locator(".neighbours tbody tr")).to_have_count(10)


def test_the_map_zooms_recentres_and_exports(visit, folder, tmp_path):
    page = visit("map?word=centre&model=foule&top=120&clusters=6", size=(1440, 900))
    drawn = motvec.load(folder / "foule").map("centre", 120, 6)
    expect(page.locator(".legend .name")).to_have_text([", ".join(c) for c in drawn.clusters])
    before = shown_labels(page)
    assert len(before) == 121

    nearest, point = copied(page)[0], drawn.points[0]
    assert nearest["word"] == point.word
    assert nearest["cluster_name"].split() == drawn.clusters[point.cluster]
    for name in ("SVG", "PNG"):
        drawn.save(tmp_path / f"carte.{name}")
        assert downloaded(page, name) == (tmp_path / f"carte.{name}").read_bytes()

    page.get_by_label("Zoom in").click()
    after = shown_labels(page)
    spans = [
        max(b["top"] for b in boxes) - min(b["top"] for b in boxes) for boxes in (before, after)
    ]
    assert spans[1] / spans[0] == pytest.approx(1.5, abs=0.02)
    page.locator(".viewport > svg").press("0")
    assert lefts(shown_labels(page)) == pytest.approx(lefts(before), abs=0.1)

    page.locator(".legend summary").first.click()
    expect(page.locator(".point:not(.faded)")).to_have_count(
        sum(p.cluster == 0 for p in drawn.points)
    )

    label = page.locator(".point text").last
    label.drag_to(page.locator(".centre"))
    assert lefts(shown_labels(page)) != pytest.approx(lefts(before), abs=10)
    assert "word=centre" in page.url
    label.click()
    expect(page.locator(".centre")).to_have_text(drawn.points[0].word)
    assert "top=120" in page.url


def test_an_exported_map_has_no_overlap_in_a_wide_font(browser, tmp_path):
    clustered.crowd(60).map("centre").save(tmp_path / "carte.svg")
    picture = (tmp_path / "carte.svg").read_text("utf-8")
    with browser.new_page() as page:
        style = "<style>text { letter-spacing: 3px }</style>"
        page.set_content(f'{style}<p class="viewport"><a>{picture}')
        assert len(shown_labels(page)) > 61


def test_on_a_phone_the_map_shows_the_labels_that_fit(visit):
    page = visit("map?word=centre&model=foule", size=(360, 740))
    boxes = shown_labels(page)
    assert min(box["height"] for box in boxes) >= 11
    expect(page.locator(".crowding")).to_have_text(f"Zoom in for {121 - len(boxes)} more words")
    for _ in range(4):
        page.get_by_label("Zoom in").click()
    assert len(shown_labels(page)) == 121


def test_an_impossible_address_shows_the_nearest_possible_view(visit):
    page = visit("map?word=chat&top=3&clusters=99&model=absent")
    expect(page.locator(".legend summary")).to_have_count(3)
    expect(page.locator("[name=clusters]")).to_have_value("3")
    expect(page.locator(".notice")).to_contain_text("No model named “absent” is served.")


def test_hostile_words_are_shown_and_exported_as_text(visit):
    page = visit("similar?word=<script>&top=5")
    expect(page.locator("h1")).to_have_text("<script>")
    assert set(page.locator(".neighbours a").all_text_contents()) == set(clustered.HOSTILE[1:])
    exported = {row["word"] for row in copied(page)}
    assert exported == {"'=1+1", *clustered.HOSTILE[2:]}
    assert b'\r\n"a""b",0.' in downloaded(page, "CSV")
    page.get_by_role("link", name="a,b&amp;$x$").click()
    expect(page.locator("h1")).to_have_text("a,b&amp;$x$")
    for view in ("Compare", "Map"):
        page.get_by_role("link", name=view, exact=True).click()
        expect(settled(page).locator("#results")).to_contain_text("<img/src=x/onerror=alert(1)>")
        expect(page.locator("main :is(script, img)")).to_have_count(0)
    texts = {element.text for element in ElementTree.fromstring(downloaded(page, "SVG")).iter()}
    assert texts > {"<script>", "=1+1", 'a"b'}


def test_the_model_page_has_the_card_and_the_scores(visit):
    page = visit("model")
    expect(page.locator(".scores h2")).to_have_text("Analogies: built-in probes")
    page.get_by_label("Model", exact=True).select_option("village")
    expect(page.locator(".scores h2")).to_have_text("Analogies: questions.txt")
    expect(page.locator(".card")).to_contain_text("texte.txt")


def test_language_and_theme_follow_the_browser_until_they_are_chosen(visit, in_french):
    page = visit("similarity?a=chat&b=chien")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".cosine")).to_have_text(re.compile(r"^0,\d{3}$"))
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    page.get_by_label("Clair ou sombre").click()
    page.get_by_label("English").click()
    page.reload()
    expect(page.locator("h1")).to_have_text("chat and chien")
    expect(page.locator("body")).to_have_css("background-color", "rgb(250, 249, 246)")


def test_both_languages_have_the_same_strings(visit):
    script = """async (code) => {
        const shape = (value) => typeof value === "object"
            ? Object.entries(value).map(([key, inner]) => [key, shape(inner)])
            : typeof value === "function" ? value.length : "text";
        return shape((await import(`/static/strings/${code}.js`)).default);
    }"""
    page = visit("")
    assert page.evaluate(script, "fr") == page.evaluate(script, "en")


def test_the_api_can_be_tried_from_its_page(visit, address, faults):
    with visit("").expect_popup() as opened:
        visit("").locator("#tab-docs").click()
    docs = opened.value
    docs.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
    docs.reload()
    docs.get_by_text("/api/models").click()
    docs.get_by_role("button", name="Try it out").click()
    docs.get_by_role("button", name="Execute").click()
    expect(docs.locator(".live-responses-table")).to_contain_text("village")
    docs.close()


def test_every_view_fits_a_phone(visit, in_french):
    for view in VIEWS:
        page = visit(view, size=(320, 640))
        expect(page.locator(".failure")).to_have_count(0)
        assert "undefined" not in page.locator("body").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == 320, view
