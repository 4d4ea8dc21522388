"""Options to settings: the user's options override the preset, which overrides the defaults.

docs/method/figures.md gives the text on which the presets were tuned.
"""

import logging
import math
from collections.abc import Mapping
from typing import Any

from motvec.options import require_known
from motvec.training.settings import TrainingOptions, TrainingSettings, ngram_lengths
from motvec.training.terms import read_terms

Overrides = dict[str, Any]

_TUNED_WORDS = 50_000_000  # the size of the text on which `best` and `fast` were tuned
_FASTTEXT: Overrides = {"learning_rate": 0.05, "sample": 1e-4}
_GLOVE: Overrides = {"window": 10, "epochs": 10, "learning_rate": 2.0, "sample": 0}

log = logging.getLogger(__name__)


def parse_options(options: Mapping[str, Any]) -> Overrides:
    """Validate the options, drop those that are None, and read the terms file."""
    require_known(options, TrainingOptions)
    given = {name: _plain(value) for name, value in options.items() if value is not None}
    if "terms" in given:
        given["terms"] = read_terms(given["terms"])
    if "ngrams" in given:
        given["ngrams"] = ngram_lengths(given["ngrams"])
    settings_for(given, _TUNED_WORDS)
    if given.get("algorithm") == "glove":
        for name in given.keys() & {"negative", "sample", "noise_power"}:
            log.warning("GloVe has no use for --%s.", name.replace("_", "-"))
            del given[name]
    return given


def settings_for(given: Overrides, words: int) -> TrainingSettings:
    """An algorithm with no preset gets the settings of its publication."""
    name = given.get("preset", None if "algorithm" in given else "best")
    chosen: Overrides = {"preset": name} | _preset(name, words)
    if given.get("algorithm") == "skipgram":
        chosen |= {"positions": False}
    if given.get("algorithm") == "glove":  # the presets' other values were tuned for word2vec
        shared = {"preset", "window", "min_count"}
        shared |= {"refine", "ngrams"} if given.get("refine", True) else set()
        chosen = _GLOVE | {key: chosen[key] for key in shared & chosen.keys()}
    chosen |= given
    defaults: Overrides = _FASTTEXT if chosen.get("ngrams") and not chosen.get("refine") else {}
    return TrainingSettings(**defaults | chosen)


def scaled_epochs(words: int, tuned: int, maximum: int) -> int:
    """A small text needs many passes, and a huge one few."""
    return round(_scaled(words, tuned, -0.33, 1, maximum))


def _preset(name: object, words: int) -> Overrides:
    match name:
        case "best":
            method = {"window": 15, "negative": 11, "noise_power": 0.35}
            return _tuned(words, epochs=scaled_epochs(words, 5, 30), rate=0.05) | method
        case "fast":
            method = {"window": 3, "noise_power": 0.5}
            return _tuned(words, epochs=scaled_epochs(words, 1, 10), rate=0.08) | method
        case "paper-w5":
            return {"window": 5, "min_count": 60}
        case "paper-w20":
            return {"window": 20, "min_count": 5}
    return {}


def _tuned(words: int, epochs: int, rate: float) -> Overrides:
    return {
        "positions": True,
        "refine": True,
        "ngrams": (4, 6),
        "epochs": epochs,
        "min_count": round(_scaled(words, 5, 0.3, 2, 100)),
        "sample": round(_scaled(words, 1e-4, -0.3, 1e-4, 1e-3), 5),
        # Over a long run, a high learning rate lets noise build up until the vectors diverge.
        "learning_rate": round(_scaled(words, rate, -0.2, 0.025, rate), 3),
    }


def _scaled(words: int, tuned: float, power: float, minimum: float, maximum: float) -> float:
    """A power law in the text's size, which gives `tuned` at the size of the tuning text."""
    return min(maximum, max(minimum, tuned * math.pow(max(1, words) / _TUNED_WORDS, power)))


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's, which JSON can hold."""
    return value.item() if getattr(value, "shape", None) == () else value
