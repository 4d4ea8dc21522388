import json

import numpy as np
import pytest

from motvec import UnknownWordError, Vectors
from motvec.cli.app import main

COUNTS = {
    "à": 90_000, "a": 900, "l'": 800, "côté": 14_000, "français": 9000, "amour": 5000,
    "hôpital": 3000, "marché": 2000, "adopté": 2000, "côte": 1500, "fromage": 900, "décès": 800,
    "adopte": 600, "cœur": 500, "sécurité_sociale": 400, "sécurité": 300, "sociale": 300,
    "aujourd'hui": 200, "c++": 150, "cote": 100, "ramage": 50, "fumage": 20, "francais": 7,
}  # fmt: skip


@pytest.fixture(scope="module")
def vectors():
    return Vectors(list(COUNTS), np.eye(len(COUNTS)) + 0.1, counts=list(COUNTS.values()))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("deces", "décès"),
        ("HOPITAL", "hôpital"),
        ("francais", "français"),
        ("securite sociale", "sécurité_sociale"),
        ("l'amour", "amour"),
        ("L’hopital", "hôpital"),
        ("« qu'aujourd'hui » ?", "aujourd'hui"),
        ('"fromage",', "fromage"),
        ("(de\u0301ce\u0300s)", "décès"),
        ("fromge", "fromage"),
        ("frommage", "fromage"),
        ("fromaje", "fromage"),
        ("formage", "fromage"),
        ("décés", "décès"),
        ("d'hopitl", "hôpital"),
        ("framage", "fromage"),  # not the rarer ramage
        *((word, word) for word in ["côte", "côté", "cote", "a", "adopte", "l'", "c++", "fumage"]),
    ],
)
def test_a_query_is_answered_for_the_word_that_was_meant(vectors, typed, meant):
    assert vectors.resolve(typed) == meant
    assert vectors.similarity(typed, meant, exact=False) == pytest.approx(1)
    assert meant not in dict(vectors.similar(typed, 30))


@pytest.mark.parametrize("typed", ["frmge", "amr", "cot", "fromage2", "«»", "l'xyz"])
def test_nothing_is_guessed_from_further_away(vectors, typed):
    with pytest.raises(UnknownWordError):
        vectors.similar(typed)


def test_the_form_as_typed_can_be_asked_for(vectors):
    assert vectors.resolve("francais", exact=True) == "francais"
    assert vectors.similarity("francais", "français", exact=True) < 0.5
    assert vectors["francais"].argmax() == vectors.index("francais") == len(COUNTS) - 1
    assert "deces" not in vectors


def test_a_text_gets_its_accents_back_but_no_slip_is_mended(vectors):
    typed, meant = vectors.embed(
        ["deces francais, securite sociale", "décès français sécurité sociale"]
    )
    assert typed.tolist() == meant.tolist()
    assert typed[vectors.index("sécurité_sociale")] > typed[vectors.index("sociale")]
    assert not vectors.embed("fromge").any()


def test_a_cased_model_keeps_a_word_whose_lower_case_is_the_commonest():
    vectors = Vectors(
        ["les", "lès", "État", "LES", "Etat"], np.eye(5), counts=[9000, 500, 400, 1, 1]
    )
    assert [vectors.resolve(word) for word in ("LES", "Etat", "etat")] == ["LES", "État", "État"]


def test_the_command_says_which_word_it_used(vectors, tmp_path, capsys):
    vectors.save(tmp_path)
    for flags, form in (([], "français"), (["--exact"], "francais")):
        with pytest.raises(SystemExit):
            main(["similar", str(tmp_path), "francais", "--json", *flags])
        out, err = capsys.readouterr()
        assert json.loads(out)["query"] == [form]
        assert ("Using 'français' for 'francais'. --exact" in err) == (not flags)
