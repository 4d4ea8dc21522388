import math

import numpy as np
import pytest
from gensim.models import KeyedVectors

from motvec import MotvecError, UnknownWordError, Vectors


@pytest.fixture
def court():
    """The axes are male, female and royal."""
    rows = {
        "homme": [2, 0, 0],
        "femme": [0, 3, 0],
        "roi": [3, 0, 4],
        "reine": [0, 3, 4],
        "trône": [0, 0, 1],
        "néant": [0, 0, 0],
    }
    return Vectors(list(rows), list(rows.values()))


def of(*words):
    return Vectors(words, np.eye(len(words)))


def rounded(neighbours):
    return [(word, round(score, 4)) for word, score in neighbours]


def test_similarity_is_the_cosine(court):
    assert court.similarity("roi", "reine") == pytest.approx(16 / 25)
    assert court.similarity("roi", "néant") == 0


def test_similar_ranks_by_cosine_without_the_word_itself(court):
    assert rounded(court.similar("ROI", top=3)) == [("trône", 0.8), ("reine", 0.64), ("homme", 0.6)]


def test_analogy_adds_unit_vectors_and_leaves_its_words_out(court):
    length = math.hypot(-0.4, 1, 0.8)  # of roi - homme + femme
    assert rounded(court.analogy("homme", "roi", "femme")) == [
        ("reine", round(1.24 / length, 4)),
        ("trône", round(0.8 / length, 4)),
        ("néant", 0),
    ]


def test_ties_go_to_the_more_frequent_word():
    vectors = of(*(f"mot{n}" for n in range(500)))
    assert [word for word, _ in vectors.similar("mot1", top=3)] == ["mot0", "mot2", "mot3"]


def test_a_vector_too_small_to_have_a_length_is_near_nothing():
    vectors = Vectors(["chat", "rien", "chien"], [[1, 0], [1e-30, 0], [3, 4]])
    assert rounded(vectors.similar("chat")) == [("chien", 0.6), ("rien", 0)]


def test_a_lone_word_has_no_neighbours():
    assert of("seul").similar("seul") == []


def test_queries_agree_with_gensim():
    words = [f"mot{n}" for n in range(200)]
    matrix = np.random.default_rng(0).normal(size=(200, 16)).astype(np.float32)
    ours, theirs = Vectors(words, matrix), KeyedVectors(16)
    theirs.add_vectors(words, matrix)
    for found, expected in [
        (ours.similar("mot7"), theirs.most_similar("mot7")),
        (ours.analogy("mot1", "mot2", "mot3"), theirs.most_similar(["mot2", "mot3"], ["mot1"])),
    ]:
        assert [word for word, _ in found] == [word for word, _ in expected]
        assert dict(found) == pytest.approx(dict(expected), abs=1e-6)


@pytest.mark.parametrize("top", [0, -1, 2.5, "3"])
def test_top_must_be_a_positive_whole_number(court, top):
    with pytest.raises(MotvecError, match="top must be a whole number of 1 or more"):
        court.similar("roi", top=top)


@pytest.mark.parametrize(
    ("words", "asked", "form"),
    [
        (["cœur"], "coeur", "cœur"),
        (["coeur"], "Cœur", "coeur"),
        (["paris"], "Paris", "paris"),
        (["Paris"], "paris", "Paris"),
        (["paris", "Paris"], "Paris", "Paris"),
        (["Paris", "paris"], "PARIS", "Paris"),
        (["cœur", "Cœur"], "Coeur", "Cœur"),
        (["côte", "côté"], "CÔTÉ", "côté"),
        (["réunion"], "re\u0301union", "réunion"),
        (["re\u0301union"], "réunion", "re\u0301union"),
        (["aujourd’hui"], "aujourd'hui", "aujourd’hui"),
        (["chat"], " chat\n", "chat"),
        (["chat", "\xa0"], "\xa0", "\xa0"),
    ],
)
def test_a_word_is_found_and_its_form_is_told(words, asked, form):
    vectors = of(*words)
    assert vectors.resolve(asked) == form
    assert vectors[asked].argmax() == words.index(form)


@pytest.mark.parametrize("asked", ["côté", "cote", "", " ", "\u200b", "\udce9", 3, None])
def test_accents_are_never_guessed_and_nothing_is_not_a_word(asked):
    assert asked not in of("côte", "\xad")


@pytest.mark.parametrize(
    ("asked", "suggestions"),
    [
        ("ecole", ["école", "écoles"]),
        ("cote", ["côté", "côte"]),
        ("fromagge", ["fromage"]),
        ("CHEVLA", ["cheval"]),
        ("xyz", []),
        ("", []),
        ("a" * 5000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unknown_word_gets_the_nearest_spellings(asked, suggestions):
    with pytest.raises(UnknownWordError) as caught:
        of("écoles", "côté", "école", "fromage", "côte", "cheval").similar(asked, exact=True)
    assert (caught.value.word, caught.value.suggestions) == (asked, suggestions)


def test_an_unknown_word_is_a_key_error_with_a_plain_message(court):
    with pytest.raises(KeyError) as caught:
        court["tronne"]
    assert str(caught.value) == "'tronne' is not in the vocabulary. Did you mean: trône?"


def test_what_is_handed_out_cannot_change_the_model(court):
    court["roi"][:] = 0
    with pytest.raises(ValueError, match="read-only"):
        court.matrix[2] = 0
    assert court["roi"].tolist() == [3, 0, 4]
    with pytest.raises(TypeError):
        court.words[2] = "valet"
    with pytest.raises(ValueError, match="read-only"):
        Vectors(["roi"], [[1]], counts=[7]).counts[0] = 0


@pytest.mark.parametrize(
    ("words", "matrix", "counts", "message"),
    [
        (["un", "deux"], [[1]], None, "2 words need a row each"),
        ([], np.empty((0, 3)), None, "0 words need a row each"),
        (["un", "deux"], [[1], [1, 2]], None, "rows of numbers of one length"),
        (["un", "un"], [[1], [2]], None, "'un' is given 2 times"),
        (["un", ""], [[1], [2]], None, "valid text, not ''"),
        (["un\ndeux"], [[1]], None, "one line"),
        (["caf\udce9"], [[1]], None, "valid text"),
        ([7], [[1]], None, "valid text, not 7"),
        (["un", "deux"], [[1], [math.nan]], None, "'deux' is not finite"),
        (["un", "deux"], [[1], [2]], [5], "a count of 1 or more each"),
        (["un", "deux"], [[1], [2]], [5, 0], "a count of 1 or more each"),
    ],
)
def test_bad_contents_are_refused(words, matrix, counts, message):
    with pytest.raises(MotvecError, match=message):
        Vectors(words, matrix, counts=counts)


def test_a_word_typed_with_its_elision_is_suggested_without_it():
    vectors = Vectors(["l'", "jusque", "eau"], np.eye(3))
    for typed in ("l'eau", "Qu’eau"):
        with pytest.raises(UnknownWordError) as caught:
            vectors.index(typed)
        assert caught.value.suggestions[0] == "eau"
