from dataclasses import replace

import numpy as np
import pytest

from motvec import UnknownWordError, Vectors
from motvec.text.phrases import phrases_in
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.queries import contents_of, from_contents


def of(words, tokenizer=None):
    plain = Vectors(words, np.eye(len(words)))
    return from_contents(replace(contents_of(plain), tokenizer=tokenizer))


def read(vectors, text):
    return [vectors.words[row] for row in np.flatnonzero(vectors.embed(text))]


@pytest.mark.parametrize(
    ("words", "asked", "form"),
    [
        (["carte_grise"], " Carte\xa0 grise", "carte_grise"),
        (["permis_d'aménager"], "Permis d’aménager", "permis_d'aménager"),
        (["permis_d'_aménager"], "permis d'aménager", "permis_d'_aménager"),
        (["Côte_d_Ivoire"], "côte d'ivoire", "Côte_d_Ivoire"),
        (["coup_d'oeil"], "coup d’œil", "coup_d'oeil"),
        (["état", "l'_état"], "l'État", "l'_état"),
        (["le_monde", "Le_Monde"], "Le Monde", "Le_Monde"),
        (["Le_Monde", "le_monde"], "LE MONDE", "Le_Monde"),
        (["le mans"], "Le_Mans", "le mans"),
        (["1914_1918"], "1914-1918", "1914_1918"),
        (["il_y_a"], "il y a", "il_y_a"),
    ],
)
def test_a_phrase_is_found_as_typed(words, asked, form):
    assert of(words).resolve(asked) == form


def test_a_misspelt_phrase_gets_suggestions():
    with pytest.raises(UnknownWordError, match="Did you mean: carte_grise"):
        of(["carte_grise", "carte"]).similar("carte grize")


@pytest.mark.parametrize("tokenizer", [Tokenizer(), None])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Code du travail.", ["code_du_travail"]),
        ("code du travail maritime", ["code_du_travail_maritime"]),
        ("code du travail de nuit", ["nuit", "code_du_travail"]),
        ("code du\ntravail de nuit", ["code", "travail_de_nuit"]),
        ("code du", ["code"]),
        ("(permis d’aménager)", ["permis_d'aménager"]),
        ("de la nuit", ["nuit"]),
    ],
)
def test_embed_takes_the_longest_phrase_from_the_left(tokenizer, text, expected):
    words = ["code", "travail", "nuit", "code_du_travail", "code_du_travail_maritime"]
    words += ["travail_de_nuit", "permis_d'aménager", "de_la"]
    assert read(of(words, tokenizer), text) == expected


def test_a_phrase_with_capitals_needs_them_in_running_text():
    vectors = of(["monde", "Le_Monde", "carte_grise"], Tokenizer(lowercase=False))
    assert read(vectors, "le monde") == ["monde"]
    assert read(vectors, "Carte grise dans Le Monde") == ["Le_Monde", "carte_grise"]


def test_coverage_counts_each_word_of_a_phrase():
    assert of(["code_du_travail"]).coverage("le code du travail") == 3 / 4


def test_a_vocabularys_phrases():
    words = ["carte", "carte_grise", "_", "__init__", "de_l'", "l'_état", "l'école", "le mans"]
    assert phrases_in(words) == ["carte_grise", "l'_état", "le mans"]


def test_a_phrase_that_the_model_lacks_gets_its_words_vector_and_leaves_them_out():
    words = ["de", "pomme", "terre", "patate", "poire"]
    matrix = [[0, 0, 1], [1, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0.1, 0]]
    vectors = Vectors(words, matrix, counts=[10**6, 10, 10, 5, 5])
    np.testing.assert_allclose(vectors["Pomme de terre"], [0.707, 0.707, 0], atol=0.002)
    assert [near.word for near in vectors.similar("pomme de terre")] == ["patate", "poire"]
    assert "pomme de terre" not in vectors
