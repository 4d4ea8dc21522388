from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import models_made
import motvec
from motvec.evaluation.flue.data.examples import Dataset, Example, Target, labelled
from motvec.evaluation.flue.embeddings import build_embeddings
from motvec.evaluation.flue.encoding import encode
from motvec.evaluation.flue.settings import PRESETS


def model(*words):
    """The n-th word's vector is (n, 1)."""
    return motvec.Vectors(words, [[n, 1] for n in range(1, len(words) + 1)])


def dataset(*examples):
    return Dataset(subset="essai", train=[*examples], dev=[*examples], test=[*examples])


def lookup(words, vectors):
    return build_embeddings(words, vectors, lowercase=False)


def read(encoded, text):
    return encoded.embeddings.table[text, 0].tolist()


def test_cased_and_uncased_models_each_get_their_own_forms():
    data = dataset(labelled("a", "Pierre a l’air d'une pierre, COEUR inconnu"))
    settings = PRESETS["paper"]["cls"]
    cased = encode("cls", data, model("pierre", "Pierre", "l'", "Cœur"), settings, False)
    uncased = encode("cls", data, model("pierre", "l", "cœur"), settings, False)
    assert read(cased, cased.train.samples[0].texts[0]) == [2, 3, 1, 4]
    assert read(uncased, uncased.train.samples[0].texts[0]) == [1, 2, 1, 3]
    assert cased.embeddings.coverage == uncased.embeddings.coverage == 4 / 9
    assert len(uncased.embeddings.table) == 4  # so that fine-tuning moves both spellings


def test_a_compound_is_the_mean_of_its_parts():
    words = Counter({"Nations_Unies": 1, "franco-belge": 1, "belge": 2, ",": 5})
    embeddings = lookup(words, model("nations", "belge", "unies"))
    assert embeddings.table[embeddings.ids["Nations_Unies"]].tolist() == [2, 1]
    assert (set(embeddings.ids), embeddings.coverage, embeddings.composed) == (
        {"Nations_Unies", "belge"},
        0.5,
        0.25,
    )


def test_ngrams_give_a_vector_but_no_coverage():
    vectors = models_made.with_ngrams()
    embeddings = lookup(Counter(["fromagerie", "fromage", "été", "étés", "!"]), vectors)
    assert np.array_equal(embeddings.table[embeddings.ids["fromagerie"]], vectors["fromagerie"])
    assert (embeddings.coverage, embeddings.composed, "!" in embeddings.ids) == (0.5, 0.5, False)


def test_the_baseline_has_a_row_for_each_word_in_any_case():
    assert lookup(Counter(["Été", "été", "ete"]), None).ids == {"Été": 1, "été": 1, "ete": 2}


def test_each_sentence_of_a_pair_is_cut_by_itself_and_none_is_empty():
    data = dataset(labelled("a", "oui oui", "non " * 40), labelled("b", "inconnu", ""))
    encoded = encode("xnli", data, model("oui", "non"), PRESETS["paper"]["xnli"], False)
    long, empty = ([read(encoded, text) for text in item.texts] for item in encoded.train.samples)
    assert (long, empty) == ([[1, 1], [2] * 32], [[0], [0]])


def test_nsd_keeps_the_targets_of_unknown_words_and_of_long_sentences():
    words = ("Pierre", "inconnu", *["et"] * 170, "Pierre")
    targets = (Target(("a",), 1), Target(("jamais vu", "a"), 172))
    data = dataset(Example((words,), targets, ""))
    data = replace(data, train=[Example((words,), (Target(("a",), 0),), "")])
    encoded = encode("nsd", data, model("Pierre", "pierre", "et"), PRESETS["paper"]["nsd"], False)
    first, last = encoded.test.samples
    assert (first.positions, last.positions, last.first_target) == ((1,), (12,), 1)
    assert read(encoded, first.texts[0])[:3] == [2, 0, 3]  # FLUE lower-cases
    assert encoded.test.is_correct(np.array([0, 0])).tolist() == [True, True]


def test_standardizing_makes_scale_and_offset_irrelevant():
    data = dataset(labelled("a", "un deux trois"))
    matrix = np.random.default_rng(0).normal(size=(3, 6))
    a, b = (
        encode(
            "cls", data, motvec.Vectors(["un", "deux", "trois"], m), PRESETS["cpu"]["cls"], False
        )
        for m in (matrix, matrix / 100 + 0.1)
    )
    assert a.embeddings.table == pytest.approx(b.embeddings.table, abs=1e-4)
    assert (a.embeddings.table**2).mean(axis=1) == pytest.approx([0, 1, 1, 1])


def test_the_fingerprint_changes_with_whatever_changes_a_fit():
    data, settings = (
        dataset(labelled("a", "un deux"), labelled("b", "deux")),
        PRESETS["paper"]["cls"],
    )
    usual = ("cls", data, model("un", "deux"), settings, False)
    others = [
        ("cls", dataset(labelled("a", "un"), labelled("b", "deux deux")), *usual[2:]),
        ("cls", dataset(labelled("b", "un deux"), labelled("a", "deux")), *usual[2:]),
        ("cls", data, model("trois", "un", "deux"), settings, False),
        (*usual[:3], replace(settings, epochs=2), False),
        (*usual[:4], True),
    ]
    assert len({encode(*call).fingerprint for call in [usual, *others]}) == 6
    more_runs = encode(*usual[:3], replace(settings, runs=5), False)
    assert more_runs.fingerprint == encode(*usual).fingerprint
