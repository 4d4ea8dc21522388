"""`build`: from sources to a corpus, a model, its scores and a report, in one folder."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from motvec import folders
from motvec.atomic import write_text
from motvec.corpus.folder import Corpus
from motvec.corpus.inputs import Sources, as_paths, source_name
from motvec.corpus.pipeline import build_corpus
from motvec.evaluation.comparison import Exam
from motvec.evaluation.defaults import RESTRICT
from motvec.paths import AnyPath, user_path
from motvec.training.adaptation import adapting_recipe
from motvec.training.pipeline import training_recipe
from motvec.training.presets import given_options
from motvec.training.runs import Means, produce, require_same
from motvec.training.settings import Options
from motvec.training.sources import open_material
from motvec.vectors.queries import Vectors
from motvec.workers import how_many
from motvec.workflows.report import render

REPORT = "report.html"


@dataclass(frozen=True, kw_only=True)
class Build:
    """What `build` made. `scores` is what `evaluate` gives for the vectors."""

    corpus: Corpus
    vectors: Vectors
    scores: dict[str, Any]
    report: Path


def build(
    sources: Sources,
    output: AnyPath,
    *,
    base: Vectors | AnyPath | None = None,
    workers: int | None = None,
    threads: int | None = None,
    memory: float | None = None,
    checkpoint_every: float | None = None,
    analogy: AnyPath | None = None,
    pairs: AnyPath | Iterable[AnyPath] = (),
    classify: AnyPath | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    restrict: int = RESTRICT,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Build:
    """Run `build_corpus`, `train` and `evaluate`. Run again, it skips the stages that are done.

    With a `base` model, `adapt` takes the place of `train`.
    """
    # Whatever can be refused is refused now, and not after an hour's work.
    folder, paths, given = user_path(output), as_paths(sources), given_options(options)
    how_many("workers", workers)
    means = Means.of(threads, memory, checkpoint_every)
    exam = Exam(analogy, pairs, classify, text_column, label_column, restrict)
    model = folder / "model"
    recipe = training_recipe(given) if base is None else adapting_recipe(base, given, model)
    with folders.claim(folder, "build", overwrite=overwrite):
        if not overwrite:
            require_same(model, recipe, [source_name(path) for path in paths])
        corpus = build_corpus(paths, folder / "corpus", workers=workers, overwrite=overwrite)
        vectors = produce(recipe, open_material(corpus), model, means, overwrite)
        scores = exam.score([(os.fspath(model), vectors)])
        write_text(folder / REPORT, render(corpus.summary, vectors, scores["models"][0]))
        folders.write_manifest(folder, "build", {"scores": scores})
    return Build(corpus=corpus, vectors=vectors, scores=scores, report=folder / REPORT)
