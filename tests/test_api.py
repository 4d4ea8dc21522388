import inspect
import re
from dataclasses import fields, is_dataclass

import pytest

import manual
import motvec

ROWS = re.findall(
    r"^\| `(\w+)(?:\((.*?)\))?` \|(.*)", manual.text_of("docs/reference/python.md"), re.M
)
MEMBERS_ON = {"Vectors": "docs/reference/vectors.md", "Map": "docs/reference/explorer.md"}


def test_the_public_names_are_those_of_the_api_page():
    documented = {name for name, *_ in ROWS}
    assert documented == set(motvec.__all__) - {"__version__"}
    assert all(getattr(motvec, name).__name__ == name for name in documented)


@pytest.mark.parametrize(("name", "listed"), [(name, listed) for name, listed, _ in ROWS if listed])
def test_the_page_gives_the_signatures(name, listed):
    """Without types, nor the defaults of keywords, which are those of the flags."""
    parameters = [
        p.replace(annotation=p.empty, default=p.empty if p.kind is p.KEYWORD_ONLY else p.default)
        for p in inspect.signature(getattr(motvec, name)).parameters.values()
    ]
    assert f"({listed})" == str(inspect.Signature(parameters))


@pytest.mark.parametrize("name", ["Vectors", "Map", "Crawl", "Corpus", "Document", "Build"])
def test_what_a_class_shows_is_documented(name):
    kind = getattr(motvec, name)
    members = {*vars(kind), *(field.name for field in (fields(kind) if is_dataclass(kind) else ()))}
    [row] = [text for found, _, text in ROWS if found == name]
    named = re.findall(r"`(\w+)", manual.text_of(MEMBERS_ON[name]) if name in MEMBERS_ON else row)
    assert {member for member in members if not member.startswith("_")} - set(named) == set()


def test_other_names_are_not_found():
    with pytest.raises(AttributeError, match="no attribute 'trian'"):
        _ = motvec.trian
