"""The models of a benchmark: their names, and their rows of Table 1."""

from typing import Any

from motvec.errors import MotvecError
from motvec.evaluation.flue.embeddings import is_random
from motvec.evaluation.flue.settings import BASELINES, RANDOM_DIM
from motvec.vectors.loading import Model, Models, locate, named_models
from motvec.vectors.queries import Vectors, contents_of


def check_models(models: Models) -> dict[str, Model]:
    """By name. Each model must exist, under a name that no other row has."""
    named = {}
    for given, model in named_models(models):
        name = _one_line(given)
        if name in named or name in BASELINES.values():
            advice = "Give each model once, under its own name."
            raise MotvecError(f"Two rows would be named {name!r}. {advice}")
        if not isinstance(model, Vectors) and not is_random(model):
            locate(model)
        named[name] = model
    return named


def describe(vectors: Vectors | None) -> dict[str, Any]:
    """Another tool's file does not say how it was trained."""
    row: dict[str, Any] = dict.fromkeys(("words", "dim", "tool", "method", "corpus"))
    if vectors is None:
        return row | {"dim": RANDOM_DIM, "method": "random, trained with each task"}
    row |= {"words": len(vectors), "dim": vectors.dim}
    if training := contents_of(vectors).training:
        settings, sources = training.settings, ", ".join(training.sources[:3])
        sources += "…" if len(training.sources) > 3 else ""
        corpus = f"{training.text_words:,} words" + (f": {sources}" if sources else "")
        method = f"{settings['algorithm']}, window {settings['window']}"
        method += ", positions" if settings["positions"] else ""
        method += ", n-grams" if settings["ngrams"] else ""
        method += ", adapted" if training.adaptation else ""
        row |= {"tool": "motvec", "method": _one_line(method), "corpus": _one_line(corpus)}
    return row


def _one_line(text: str) -> str:
    """A file's name may hold line breaks, and bytes that are not text."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
