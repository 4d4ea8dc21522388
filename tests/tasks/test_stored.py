"""Never make these files again: a later format adds a folder beside them."""

from pathlib import Path

import pytest

import motvec

V1 = Path(__file__).with_name("stored") / "v1"


def test_an_index_gives_the_same_hits():
    assert motvec.load_index(V1 / "index").search("chiens") == [
        ("a", pytest.approx(0.3587, abs=1e-3), "Le chat dort. Le chien court."),
        ("b", pytest.approx(-0.1302, abs=1e-3), "Du pain et du fromage."),
    ]


def test_a_classifier_gives_the_same_answer():
    answer = motvec.load_classifier(V1 / "tickets.clf").predict("Un chien")
    assert answer == ("animal", pytest.approx(0.9746, abs=1e-3))
