"""`build`: from sources to a corpus, a model, its scores and a report, in one folder."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from motvec.corpus.folder import Corpus
from motvec.corpus.pipeline import Executor, corpus_from
from motvec.corpus.settings import CorpusOptions, CorpusSettings
from motvec.corpus.sources import Source, resolve_source
from motvec.crawler.folder import Crawl
from motvec.crawler.pipeline import crawl_from
from motvec.crawler.seeds import Seeds
from motvec.crawler.settings import CrawlOptions, CrawlSettings
from motvec.errors import FileError, MotvecError
from motvec.evaluation.pipeline import EvaluationOptions, EvaluationSuite
from motvec.files import folders
from motvec.files.atomic import write_text
from motvec.files.paths import AnyPath, Paths, is_url, one_or_several, user_path
from motvec.options import of_group, require_known
from motvec.training.adapt.pipeline import adaptation_spec
from motvec.training.distill.pipeline import distill_from, load_teachers
from motvec.training.pipeline import training_spec
from motvec.training.presets import parse_options
from motvec.training.runs import Resources, make_model, require_same_spec
from motvec.training.settings import SENTENCES, TrainingOptions
from motvec.training.sources import text_of
from motvec.vectors.loading import Model
from motvec.vectors.queries import Vectors
from motvec.workflows.build_report import render

REPORT = "report.html"

log = logging.getLogger(__name__)


class BuildOptions(CrawlOptions, CorpusOptions, TrainingOptions, EvaluationOptions, total=False):
    """The settings of all the stages."""


@dataclass(frozen=True, kw_only=True)
class Build:
    """What `build` made. `scores` is what `evaluate` gives for the vectors."""

    crawl: Crawl | None
    corpus: Corpus
    vectors: Vectors
    scores: dict[str, Any]
    report: Path


def build(
    sources: Paths,
    output: AnyPath,
    *,
    seeds: AnyPath | None = None,
    base: Model | None = None,
    teacher: Paths | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    memory: float | None = None,
    checkpoint_every: float | None = None,
    overwrite: bool = False,
    **options: Unpack[BuildOptions],
) -> Build:
    """Run `build_corpus`, `train` and `evaluate`. Run again, it skips the stages that are done.

    Sources that are URLs, and those of a `seeds` file, are crawled first.
    With a `base` model, `adapt` takes the place of `train`. With a `teacher`, `distill` follows.
    """
    # Whatever can be refused is refused now, and not after an hour's work.
    require_known(options, BuildOptions)
    crawling = CrawlSettings.of(crawl_options := of_group(options, CrawlOptions))
    cleaning = CorpusSettings.of(of_group(options, CorpusOptions))
    training = parse_options(of_group(options, TrainingOptions))
    files, sites = _files_and_sites(sources, seeds, crawling)
    if not sites and (unused := [k for k, v in crawl_options.items() if v is not None]):
        log.warning("No source is a URL, so --%s changes nothing.", unused[0].replace("_", "-"))
    executor = Executor(workers, scheduler)
    resources = Resources.of(threads, memory, checkpoint_every)
    suite = EvaluationSuite(of_group(options, EvaluationOptions))
    folder = user_path(output)
    model = folder / "model"
    spec = training_spec(training) if base is None else adaptation_spec(base, training, model)
    teachers = load_teachers(teacher) if teacher else []
    trained = folder / "trained" if teachers else model

    with folders.claim(folder, "build", overwrite=overwrite):
        if not overwrite:
            names = [name for source in files for name in source.origins]
            require_same_spec(trained, spec, [*names, sites.description] if sites else names)
            if teachers and not trained.exists() and folders.kind_of(model):
                raise FileError(model, "it had no teacher. Pass --overwrite to replace it.")
        crawl = crawl_from(sites, folder / "crawl", crawling, overwrite) if sites else None
        inputs = [*files, resolve_source(crawl.path)] if crawl else files
        corpus = corpus_from(inputs, folder / "corpus", cleaning, executor, overwrite)
        text = text_of([resolve_source(corpus)])
        vectors = make_model(spec, text, trained, resources, overwrite)
        if teachers:
            text = text_of([resolve_source(corpus)])
            vectors = distill_from(vectors, text, teachers, model, SENTENCES, overwrite)
        scores = suite.score([(model.name, vectors)])
        crawled = crawl.summary if crawl else None
        write_text(folder / REPORT, render(crawled, corpus.summary, vectors, scores["models"][0]))
        folders.write_manifest(folder, "build", {"scores": scores})
    return Build(crawl=crawl, corpus=corpus, vectors=vectors, scores=scores, report=folder / REPORT)


def _files_and_sites(
    sources: Paths, seeds: AnyPath | None, settings: CrawlSettings
) -> tuple[list[Source], Seeds | None]:
    """A bare domain is no site here: a misspelt textes.txt must not be sought on the web."""
    given = one_or_several(sources)
    urls = [source for source in given if isinstance(source, str) and is_url(source)]
    files = [resolve_source(source) for source in given if source not in urls]
    if urls or seeds is not None:
        return files, Seeds(urls, seeds, settings)
    if not files:
        raise MotvecError("Give at least one file, folder or URL, or a file of --seeds.")
    return files, None
