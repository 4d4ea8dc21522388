from dataclasses import fields

import pytest

from motvec import MotvecError
from motvec.training.settings import Options, Settings


@pytest.mark.parametrize(
    ("options", "window", "min_count"),
    [
        ({}, 5, 5),
        ({"preset": "paper-w5"}, 5, 60),
        ({"preset": "paper-w20", "window": None}, 20, 5),
        ({"preset": "paper-w5", "min_count": 2}, 5, 2),
    ],
)
def test_an_option_overrides_its_preset(options, window, min_count):
    settings = Settings.of(options)
    assert (settings.window, settings.min_count, settings.dim) == (window, min_count, 300)


def test_every_setting_is_an_option():
    assert [field.name for field in fields(Settings)] == list(Options.__annotations__)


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
        ({"preset": "paper"}, "Unknown preset 'paper'. Choose from paper-w5, paper-w20"),
        ({"algorithm": "lsa"}, "Unknown algorithm"),
    ],
)
def test_impossible_settings_are_refused(options, message):
    with pytest.raises(MotvecError, match=message):
        Settings.of(options)


def test_a_misspelt_setting_lists_the_real_ones():
    with pytest.raises(TypeError, match=r"'vector_size'.*dim, window"):
        Settings.of({"vector_size": 100})
