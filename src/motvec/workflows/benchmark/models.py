"""The models of a benchmark: their names, and their rows of Table 1."""

from pathlib import Path
from typing import Any

from motvec.errors import MotvecError
from motvec.evaluation.flue.embeddings import is_random
from motvec.evaluation.flue.settings import BASELINES, RANDOM_DIM
from motvec.vectors.loading import Model, Models, locate, named_models
from motvec.vectors.queries import Vectors, contents_of


def check_models(models: Models) -> dict[str, Model]:
    """By name. Each model must exist, under a name that no other row has."""
    named, given = {}, named_models(models)
    absolute = [Path(name) for name, _ in given if Path(name).is_absolute()]
    for full, model in given:
        name = _one_line(_shortened(Path(full), absolute) if Path(full) in absolute else full)
        if name in named or name in BASELINES.values():
            advice = "Give each model once, under its own name."
            raise MotvecError(f"Two rows would be named {name!r}. {advice}")
        if not isinstance(model, Vectors) and not is_random(model):
            locate(model)
        named[name] = model
    return named


def _shortened(path: Path, others: list[Path]) -> str:
    """A report is handed on, so it gets only as much of a path as tells it from the others."""
    ends = (path.parts[-count:] for count in range(1, len(path.parts)))
    own = (end for end in ends if all(o == path or o.parts[-len(end) :] != end for o in others))
    return "/".join(next(own, path.parts[1:]))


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
