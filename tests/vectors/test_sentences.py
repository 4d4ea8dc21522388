from dataclasses import replace

import numpy as np
import pytest

from motvec import Vectors
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.queries import contents_of, from_contents


def unit(*numbers):
    return pytest.approx(np.array(numbers) / np.linalg.norm(numbers), abs=1e-6)


@pytest.fixture
def vectors():
    """With p = 0.999 and 0.001, the weights are 0.001 and 0.5."""
    return Vectors(["le", "chat"], [[100, 0], [0, 1]], counts=[999, 1])


def test_frequent_words_count_for_less(vectors):
    assert vectors.embed("Le chat.") == unit(0.1, 0.5)


def test_each_occurrence_counts_however_long_the_text(vectors):
    assert vectors.embed("le " * 5000 + "chat " * 1000) == pytest.approx([0.5**0.5] * 2, abs=1e-4)


def test_without_counts_the_rank_stands_for_frequency():
    vectors = Vectors(["le", "chat"], np.eye(2))
    assert vectors.embed("le chat") == unit(1 / (0.001 + 2 / 3), 1 / (0.001 + 1 / 3))


def test_a_row_for_each_text_and_zeros_where_no_word_is_known(vectors):
    rows = vectors.embed(iter(["chat inconnu", "", "zut", "le"]))
    assert rows.dtype == np.float32
    assert rows.tolist() == [[0, 1], [0, 0], [0, 0], [1, 0]]
    assert vectors.embed([]).shape == (0, 2)


def test_coverage_is_the_share_of_known_words(vectors):
    assert vectors.coverage(["Le chat dort.", "Le !"]) == 3 / 4
    assert vectors.coverage("") == 0


def test_another_tools_words_are_trusted_before_the_french_rules():
    vectors = Vectors(["dit-il", "dit", "il", "l", "Été"], np.eye(5))
    assert np.flatnonzero(vectors.embed("dit-il l’été,")).tolist() == [0, 3, 4]


def test_a_trained_model_cuts_text_as_in_training():
    plain = Vectors(["dit-il", "dit", "il", "<url>"], np.eye(4))
    trained = from_contents(replace(contents_of(plain), tokenizer=Tokenizer()))
    assert np.flatnonzero(trained.embed("Dit-il www.exemple.fr")).tolist() == [1, 2, 3]


def test_a_missing_text_is_refused(vectors):
    with pytest.raises(TypeError, match="a text must be a str, not float"):
        vectors.embed(["le chat", float("nan")])
