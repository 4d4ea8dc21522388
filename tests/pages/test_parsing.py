import pytest

from motvec.pages import precise
from motvec.pages.layout import MAX_DEPTH
from motvec.pages.parsing import MAX_TAGS, parse
from motvec.pages.text import main_text


@pytest.mark.parametrize("extractor", ["fast", "precise"])
def test_the_limit_on_nesting(extractor):
    assert main_text("<div>" * (MAX_DEPTH - 10) + "Bonjour", extractor) == "Bonjour"
    assert main_text("<div>" * (MAX_DEPTH + 10) + "Bonjour", extractor) is None


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * 20_000,
        "<UL><LI>" * 20_000,
        "<span>" * 10_000 + "</p>" * 10_000,
        "<p>" + "".join(f"<b id={number}>" for number in range(900)) + "<p>copie" * 3000,
        "<p " + " ".join(f"a{number}" for number in range(50_000)) + ">",
        "<br>" * (MAX_TAGS + 1),
    ],
    ids=["blocks", "lists", "stray ends", "copied styles", "attributes", "tags"],
)
def test_tangled_markup_is_refused_before_it_is_parsed(html):
    assert parse(html) is None


@pytest.mark.parametrize(
    "html",
    [
        "<ul>" + "<li><a href=a>un" * 20_000,
        "<table>" + "<tr><td><font size=2>un" * 2000,
        "<script>" + "a<b; '<div>';" * 20_000 + "</script>",
        "<svg><path d='" + "1 2 " * 100_000 + "'/></svg>",
    ],
    ids=["list", "unclosed fonts", "script", "drawing"],
)
def test_a_page_that_is_only_long_or_careless_is_parsed(html):
    assert parse(f"<h1>Été</h1>{html}").css_first("h1").text() == "Été"


def test_precise_spares_trafilatura_a_huge_list(monkeypatch):
    monkeypatch.delattr(precise, "trafilatura")
    items = [f"Article {number}" for number in range(precise.MAX_TAGS)]
    html = "<ul>" + "".join(f"<li>{item}" for item in items)
    assert main_text(html, "precise").splitlines() == items
