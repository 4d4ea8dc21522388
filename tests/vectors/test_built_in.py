"""`fr`, the model that comes with motvec."""

import re

import pytest

import motvec
from motvec.vectors.loading import BUILT_IN
from motvec.vectors.storage import packs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def fr():
    return motvec.load("fr")


def test_it_is_small_whole_and_credited(fr):
    assert BUILT_IN.stat().st_size <= 40_000_000
    packs.read(BUILT_IN, check=True)
    info = fr.info()
    assert info["about"]["licence"] == "CC BY-SA 4.0"
    assert all(name in info["about"]["credit"] for name in info["distillation"]["teachers"])
    assert re.search(r"stsb-dev.csv 0\.\d+", info["about"]["description"])


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("deces", "décès"),
        ("hopital", "hôpital"),
        ("l'amour", "amour"),
        ("francais", "français"),
        ("fromgae", "fromage"),
        *((word, word) for word in ("côte", "côté", "cote")),
    ],
)
def test_it_reads_words_as_people_type_them(fr, typed, word):
    assert fr.resolve(typed) == word


def test_a_paraphrase_is_nearer_than_a_text_that_shares_a_word(fr):
    asked, same, other = fr.embed(
        [
            "Le médecin soigne un enfant.",
            "Un docteur guérit le garçon.",
            "Un enfant lit le journal.",
        ]
    )
    assert asked @ same > fr.embed("Le train entre en gare.") @ asked + 0.2
    assert asked @ same > other @ same


def test_a_few_pages_give_it_the_words_of_a_domain(fr, tmp_path):
    cheeses = ["camembert", "gruyère", "roquefort", "brie", "trufflin"]
    meals = ["du pain", "du vin rouge", "des noix", "du beurre", "une salade", "des raisins"]
    lines = [
        f"Le {cheese} est un fromage au lait de vache, que l'on mange avec {first} et {second}."
        for first in meals
        for second in meals
        for cheese in cheeses
        if first != second
    ]
    (tmp_path / "fromages.txt").write_text("\n".join(lines), "utf-8")
    made = motvec.build(
        tmp_path / "fromages.txt", tmp_path / "out", base="fr", keep_low_quality=True
    )
    adapted = made.vectors
    assert "trufflin" not in fr
    assert set(dict(adapted.similar("trufflin"))) & {*cheeses, "fromage"}
    assert adapted["tribunal"].tolist() == fr["tribunal"].tolist()
    assert adapted.info()["about"]["licence"] == "CC BY-SA 4.0"


def test_a_model_of_that_name_wins_and_another_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fr").mkdir()
    assert "fromage" in motvec.load("fr")
    motvec.Vectors(["ici"], [[1]]).save("fr")
    assert list(motvec.load("fr")) == ["ici"]
