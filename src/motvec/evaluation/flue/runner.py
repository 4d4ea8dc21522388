"""Train every network that some models and tasks need, and pick each run's learning rate on dev."""

import logging
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from itertools import islice, product, repeat, tee
from pathlib import Path

from motvec import progress
from motvec.evaluation.flue.data.examples import Dataset
from motvec.evaluation.flue.devices import choose_device
from motvec.evaluation.flue.embeddings import is_random
from motvec.evaluation.flue.encoding import EncodedDataset, encode
from motvec.evaluation.flue.metrics import FitResult, SubsetScores, score_subset
from motvec.evaluation.flue.settings import TITLES, RunOptions
from motvec.evaluation.flue.training import Job, fit
from motvec.vectors.loading import Model, as_vectors
from motvec.workers.pool import process_pool

_LOW_COVERAGE = 0.5
_MAX_PROCESSES = 8  # each holds a PyTorch of its own

log = logging.getLogger(__name__)

Tasks = Mapping[str, list[Dataset]]
Encoded = tuple[str, Dataset, EncodedDataset]  # with the model's name


def run_tasks(
    models: Mapping[str, Model], tasks: Tasks, options: RunOptions, folder: Path | None
) -> tuple[str, dict[tuple[str, str], list[SubsetScores]]]:
    """The device used, and the scores by model and task. `folder` caches fits and checkpoints."""
    device, scores = choose_device(), defaultdict(list)
    count = len(models) * sum(
        len(datasets) * options.settings(task).runs * len(options.settings(task).learning_rates)
        for task, datasets in tasks.items()
    )
    # Small networks are trained side by side, and a large one or a GPU's alone.
    is_parallel = options.preset == "cpu" and device == "cpu"
    workers = min(options.threads, count, _MAX_PROCESSES) if is_parallel else 1
    to_train, to_score = tee(_encode(models, tasks, options))
    with closing(_fit_all(_jobs(to_train, options, device, folder), count, workers)) as fits:
        for name, dataset, data in to_score:
            best_of_each_run = [
                max(islice(fits, len(data.settings.learning_rates)), key=lambda f: f.dev_accuracy)
                for _ in range(data.settings.runs)
            ]
            scores[name, data.task].append(score_subset(dataset, data, best_of_each_run))
    return device, scores


def _encode(models: Mapping[str, Model], tasks: Tasks, options: RunOptions) -> Iterator[Encoded]:
    for name, model in models.items():
        vectors = None if is_random(model) else as_vectors(model)
        for task, datasets in tasks.items():
            settings = options.settings(task)
            encoded = [encode(task, one, vectors, settings, options.finetune) for one in datasets]
            if (coverage := min(data.embeddings.coverage for data in encoded)) < _LOW_COVERAGE:
                log.warning("%s has only %d%% of %s's words.", name, 100 * coverage, TITLES[task])
            yield from zip(repeat(name), datasets, encoded)
        del vectors  # before the next model is read


def _jobs(
    encoded: Iterable[Encoded], options: RunOptions, device: str, folder: Path | None
) -> Iterator[Job]:
    # A small network gains little from threads, and with one its result is reproducible.
    threads = 1 if options.preset == "cpu" else options.threads
    for name, dataset, data in encoded:
        runs, rates = data.settings.runs, data.settings.learning_rates
        for run, rate in product(range(runs), rates):
            title, seed = f"{name}, {TITLES[data.task]}", options.seed + run
            title += f" {dataset.subset}" if data.task == "cls" else ""
            title += f", run {run + 1} of {runs}" if runs > 1 else ""
            title += f", rate {rate:g}" if len(rates) > 1 else ""
            path = folder / f"{data.fingerprint}-{seed}-{rate:g}.npz" if folder else None
            yield Job(title, data, seed, rate, device, threads, path)


def _fit_all(jobs: Iterable[Job], count: int, workers: int) -> Generator[FitResult, None, None]:
    """In order. With one worker, each fit shows its own progress bar."""
    bar = progress.task("Training", count, "networks") if workers > 1 else nullcontext()
    with process_pool(workers) as pool, bar as advance:
        for number, result in enumerate(pool.map(fit, jobs), 1):
            figures = (result.title, 100 * result.dev_accuracy, result.history.best_epoch)
            log.info("[%d/%d] %s: %.1f%% on dev, at epoch %d.", number, count, *figures)
            if advance:
                advance(1)
            yield result
