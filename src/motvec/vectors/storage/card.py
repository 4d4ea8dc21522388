"""The model card: a model's size, origin and settings, for people to read."""

from typing import Any

from motvec.errors import format_counts
from motvec.vectors.record import Adaptation, TrainingRecord

_ABOUT = ("description", "source", "credit", "licence")


def facts(info: dict[str, Any]) -> dict[str, str]:
    """Labelled facts, for the card, the report and `motvec info`."""
    rows = {key.capitalize(): info["about"][key] for key in _ABOUT if key in info["about"]}
    rows |= {"Words": f"{info['words']:,}", "Dimensions": f"{info['dim']} ({info['dtype']})"}
    if first := info["shrunk_from"]:
        rows["Shrunk from"] = f"{first['words']:,} words by {first['dim']} ({first['dtype']})"
    if ngrams := info["ngrams"]:
        lengths = " to ".join(map(str, sorted({ngrams["shortest"], ngrams["longest"]})))
        rows["N-grams"] = f"{lengths} characters, {ngrams['rows']:,} vectors ({ngrams['dtype']})"
    rows["Sentence vectors"] = "whitened" if info["sentences"] else "weighted sums of the words"
    if not (text := info["text"]):
        rows["Tokens"] = "unknown: made by another tool"
    elif text["rules"] == "whitespace":
        rows["Tokens"] = "split on white space"
    else:
        case = "lower-cased" if text["lowercase"] else "case kept"
        rows["Tokens"] = f"French rules, version {text['version']}, {case}"
    if info["training"]:
        rows |= _training_facts(TrainingRecord.from_json(info["training"]))
    if taught := info["distillation"]:
        rows["Teacher"] = ", ".join(taught["teachers"])
        rows["Taught on"] = f"{taught['sentences']:,} sentences of {', '.join(taught['sources'])}"
    if info["repairs"]:
        rows["Mended on reading"] = format_counts(info["repairs"])
    return rows


def _training_facts(training: TrainingRecord) -> dict[str, str]:
    rows = {
        "Sources": ", ".join(training.sources),
        "Text": f"{training.text_words:,} words, {training.trained_words:,} trained",
    }
    if training.dropped_words:
        rows["Left out"] = format_counts(training.dropped_words)
    rows["Settings"] = _format_settings(training.settings)
    if adaptation := training.adaptation:
        rows["New words"] = f"{adaptation.new_words:,}"
        rows["Adapted from"] = _ancestry(adaptation)
    return rows | {"Loss by epoch": " ".join(f"{loss:.4f}" for loss in training.losses)}


def _ancestry(adaptation: Adaptation) -> str:
    if not (base := adaptation.training):
        return f"{adaptation.model} (made by another tool)"
    own = f"{adaptation.model} ({base.text_words:,} words of {', '.join(base.sources)})"
    return f"{own}, from {_ancestry(base.adaptation)}" if base.adaptation else own


def _format_settings(settings: dict[str, Any]) -> str:
    """Such as `window 5, ngrams 3-6, phrases, terms 1,200`. What is off is left out."""
    lengths, terms = settings["ngrams"] or (), settings["terms"]
    shown = settings | {"ngrams": "-".join(map(str, lengths)), "terms": terms and f"{len(terms):,}"}
    return ", ".join(
        name.replace("_", " ") + ("" if value is True else f" {value}")
        for name, value in shown.items()
        if value is not False and value not in (None, "", [])
    )


def facts_block(info: dict[str, Any]) -> str:
    """An indented block shows file names as text, whatever Markdown or HTML they hold."""
    return "".join(f"    {k:<18} {' '.join(v.split())}\n" for k, v in facts(info).items())


def card(info: dict[str, Any]) -> str:
    return f"""\
# Word vectors

{facts_block(info)}
## Use

```python
import motvec

vectors = motvec.load("path/to/this/model")
vectors.similar("maison")
```

A word has one vector for all its senses. The vectors reflect their sources, prejudices
included, and the vocabulary may hold names from them.
"""
