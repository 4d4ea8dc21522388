from dataclasses import fields

import pytest

from motvec import MotvecError
from motvec.training.presets import parse_options, settings_for
from motvec.training.settings import TrainingOptions, TrainingSettings


def settings_of(options, words=50_000_000):
    return settings_for(parse_options(options), words)


@pytest.mark.parametrize(
    ("options", "window", "min_count"),
    [
        ({}, 15, 5),
        ({"algorithm": "cbow"}, 5, 5),
        ({"preset": "paper-w5"}, 5, 60),
        ({"preset": "paper-w20", "window": None}, 20, 5),
        ({"preset": "paper-w5", "min_count": 2}, 5, 2),
    ],
)
def test_an_option_overrides_its_preset(options, window, min_count):
    settings = settings_of(options)
    assert (settings.window, settings.min_count, settings.dim) == (window, min_count, 300)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"preset": "best", "positions": True, "refine": True, "ngrams": (4, 6)}),
        ({"ngrams": "none", "positions": False}, {"ngrams": None, "positions": False}),
        ({"algorithm": "skipgram"}, {"preset": None, "refine": False, "learning_rate": 0.025}),
        ({"algorithm": "cbow", "ngrams": "5"}, {"ngrams": (5, 5), "learning_rate": 0.05}),
        ({"algorithm": "cbow", "ngrams": [3, 6], "sample": 0}, {"ngrams": (3, 6), "sample": 0}),
        ({"algorithm": "skipgram", "preset": "best"}, {"positions": False, "refine": True}),
        ({"algorithm": "glove", "preset": "paper-w20"}, {"window": 20, "learning_rate": 2}),
        ({"algorithm": "glove", "preset": "best", "refine": False}, {"ngrams": None}),
        ({"algorithm": "glove", "sample": 0.1}, {"sample": 0}),
        ({"algorithm": "glove", "preset": "best"}, {"epochs": 10, "refine": True}),
    ],
)
def test_methods_and_presets_combine(options, expected):
    settings = settings_of(options)
    assert {name: getattr(settings, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("words", "epochs", "min_count", "rate"),
    [(0, 30, 2, 0.05), (10**6, 18, 2, 0.05), (5 * 10**7, 5, 5, 0.05), (5 * 10**9, 1, 20, 0.025)],
)
def test_best_scales_to_the_text(words, epochs, min_count, rate):
    best = settings_of({}, words)
    assert (best.epochs, best.min_count, best.learning_rate) == (epochs, min_count, rate)


def test_every_setting_is_an_option():
    assert [field.name for field in fields(TrainingSettings)] == list(
        TrainingOptions.__annotations__
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dim": 0}, "dim must be a whole number from 1 to 2,048, not 0"),
        ({"dim": 10**9}, "dim must"),
        ({"window": 2.5}, "window must"),
        ({"epochs": 0}, "epochs must"),
        ({"negative": 0}, "negative must"),
        ({"min_count": -1}, "min count must"),
        ({"max_words": 0}, "max words must"),
        ({"seed": -1}, "seed must"),
        ({"learning_rate": 0}, "learning rate must"),
        ({"learning_rate": float("nan")}, "learning rate must"),
        ({"sample": 1}, "sample must"),
        ({"learning_rate": True}, "learning rate must"),
        ({"epochs": True}, "epochs must"),
        ({"keep_case": "no"}, "keep_case must be True or False, not 'no'"),
        (
            {"preset": "paper"},
            "Unknown preset 'paper'. Choose from best, fast, paper-w5, paper-w20",
        ),
        ({"ngrams": "6-3"}, "ngrams must be lengths from 1 to 20, such as 3-6, or none; not '6-3'"),
        ({"ngrams": "3-99"}, "ngrams must"),
        ({"ngrams": True}, "ngrams must"),
        ({"noise_power": 2}, "noise power must be from 0 to 1"),
        ({"algorithm": "skipgram", "positions": True}, "Position weights are for cbow"),
        ({"algorithm": "glove", "ngrams": "3-6"}, "GloVe does not train n-grams"),
        ({"algorithm": "lsa"}, "Unknown algorithm"),
    ],
)
def test_impossible_settings_are_refused(options, message):
    with pytest.raises(MotvecError, match=message):
        settings_of(options)


def test_a_misspelt_setting_lists_the_real_ones():
    with pytest.raises(TypeError, match=r"'vector_size'.*dim, window"):
        settings_of({"vector_size": 100})
