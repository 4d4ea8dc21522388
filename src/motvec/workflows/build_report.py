"""A build's report: one HTML file that needs nothing else."""

from typing import Any

import numpy as np

from motvec.errors import format_counts
from motvec.evaluation.data.questions import PROBES
from motvec.training.pipeline import FEW_WORDS
from motvec.vectors.queries import Vectors
from motvec.vectors.record import UNDER_MIN_COUNT, TrainingRecord
from motvec.vectors.storage.card import facts
from motvec.version import __version__
from motvec.workflows.rendering import Filters, template

_FAMILIAR = ("maison", "travail", "rouge", "manger", "rivière", "lundi")
_SAMPLES = 12
_NEIGHBOURS = 8
_FILTERS: Filters = {
    "whole": "{:,}".format,
    "percent": "{:.1%}".format,
    "decimals": "{:.3f}".format,
    "listed": format_counts,
}

Result = dict[str, Any]


def render(crawl: Result | None, corpus: Result, vectors: Vectors, scores: Result) -> str:
    info = vectors.info()
    training = TrainingRecord.from_json(info["training"])
    rare_words = training.dropped_words.get(UNDER_MIN_COUNT, 0)
    return template("build.html.jinja", _FILTERS).render(
        version=__version__,
        crawl=crawl,
        corpus=corpus,
        info=info,
        facts=facts(info),
        has_little_text=not training.adaptation and training.text_words < FEW_WORDS,
        rare_words=rare_words,
        joined_words=training.text_words - training.trained_words - rare_words,
        losses=training.losses,
        scores=scores,
        on_probes=scores["analogy"]["name"] == PROBES,
        neighbours={
            word: vectors.similar(word, _NEIGHBOURS, exact=True) for word in sample_words(vectors)
        },
    )


def sample_words(vectors: Vectors) -> list[str]:
    """The user's terms or everyday words, then some of the text's own, from frequent to rare."""
    training = TrainingRecord.from_json(vectors.info()["training"])
    asked = [*training.terms[: len(_FAMILIAR)], *_FAMILIAR][: len(_FAMILIAR)]
    familiar = list(
        dict.fromkeys(vectors.resolve(word, exact=True) for word in asked if word in vectors)
    )
    words = vectors.words[:5000]
    if adaptation := training.adaptation:  # most words are then the base model's
        new = vectors.words[len(vectors) - adaptation.new_words :]
        words = (*(moved.word for moved in adaptation.moved), *new[: 2 * _SAMPLES])
    frequent = [word for word in words if word not in familiar]
    own = [word for word in frequent if word.isalpha() and len(word) > 5] or frequent
    if not own:
        return familiar
    ranks = np.geomspace(max(1, len(own) / 50), len(own), _SAMPLES - len(familiar)).astype(int)
    return familiar + [own[rank - 1] for rank in np.unique(ranks)]
