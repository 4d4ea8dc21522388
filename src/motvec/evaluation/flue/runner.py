"""Models on tasks: every fit that they need, and each run's learning rate chosen on dev."""

import logging
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import islice, tee
from pathlib import Path
from typing import NamedTuple

from motvec import progress
from motvec.evaluation.flue.checkpoints import RecordFile
from motvec.evaluation.flue.data.examples import Dataset
from motvec.evaluation.flue.embeddings import vectors_for
from motvec.evaluation.flue.encoding import Problem, encode
from motvec.evaluation.flue.metrics import Scored, scored
from motvec.evaluation.flue.outcomes import Fit
from motvec.evaluation.flue.settings import TITLES, Plan
from motvec.evaluation.flue.trainer import computing, device_used
from motvec.evaluation.flue.training import fit
from motvec.vectors.loading import Model
from motvec.workers.pool import process_pool

_LOW_COVERAGE = 0.5
_MOST_PROCESSES = 8  # each holds a PyTorch of its own

log = logging.getLogger(__name__)

Tasks = Mapping[str, list[Dataset]]


class _Job(NamedTuple):
    problem: Problem
    rate: float
    seed: int
    threads: int
    path: Path | None
    title: str


class _Trial(NamedTuple):
    name: str
    task: str
    problems: list[Problem]  # one for each data set


def trials(
    models: Mapping[str, Model], tasks: Tasks, plan: Plan, folder: Path | None
) -> Iterator[tuple[str, str, list[Scored]]]:
    """Each model's name, each task, and its scores. Fits are kept in `folder`, and found there."""
    count = len(models) * sum(
        len(datasets) * plan.settings(task).runs * len(plan.settings(task).learning_rates)
        for task, datasets in tasks.items()
    )
    ahead, behind = tee(_encoded(models, tasks, plan))
    jobs = (job for trial in ahead for job in _jobs(trial, tasks[trial.task], plan, folder))
    fits = _fits(jobs, count, plan)
    try:
        for name, task, problems in behind:
            done = [
                scored(dataset, problem, _chosen(fits, problem))
                for dataset, problem in zip(tasks[task], problems, strict=True)
            ]
            yield name, task, done
    finally:
        fits.close()


def _encoded(models: Mapping[str, Model], tasks: Tasks, plan: Plan) -> Iterator[_Trial]:
    for name, model in models.items():
        vectors = vectors_for(model, [one for datasets in tasks.values() for one in datasets])
        for task, datasets in tasks.items():
            settings = plan.settings(task)
            problems = [encode(task, one, vectors, settings, plan.finetune) for one in datasets]
            if (coverage := min(p.lexicon.coverage for p in problems)) < _LOW_COVERAGE:
                log.warning("%s has only %d%% of %s's words.", name, 100 * coverage, TITLES[task])
            yield _Trial(name, task, problems)
        del vectors  # before the next model is read


def _jobs(
    trial: _Trial, datasets: list[Dataset], plan: Plan, folder: Path | None
) -> Iterator[_Job]:
    # A small network gains little from threads, and with one its result is the same for any number.
    threads = 1 if plan.preset == "cpu" else plan.threads
    for dataset, problem in zip(datasets, trial.problems, strict=True):
        runs, rates = problem.settings.runs, problem.settings.learning_rates
        for run, seed in enumerate(range(plan.seed, plan.seed + runs), 1):
            for rate in rates:
                title = f"{trial.name}, {TITLES[trial.task]}"
                title += f" {dataset.subset}" if trial.task == "cls" else ""
                title += f", run {run} of {runs}" if runs > 1 else ""
                title += f", rate {rate:g}" if len(rates) > 1 else ""
                path = folder / f"{problem.fingerprint}-{seed}-{rate:g}.npz" if folder else None
                yield _Job(problem, rate, seed, threads, path, title)


def _fits(jobs: Iterable[_Job], count: int, plan: Plan) -> Generator[Fit, None, None]:
    """In order. Small networks are trained side by side, and a large one or a GPU's alone."""
    is_shared = plan.preset == "cpu" and device_used() == "cpu"
    size = min(plan.threads, count, _MOST_PROCESSES) if is_shared else 1
    if size > 1:
        log.info("Training %d networks, %d at a time.", count, size)
    # Alone, each fit shows its own steps.
    shown = (
        progress.task("Training", count, "networks") if size > 1 else nullcontext(lambda _: None)
    )
    with process_pool(size) as pool, shown as advance:
        for number, (title, done) in enumerate(pool.map(_work, jobs), 1):
            best = (100 * done.dev_accuracy, done.history.best_epoch)
            log.info("[%d/%d] %s: %.1f%% on dev, at epoch %d.", number, count, title, *best)
            advance(1)
            yield done


def _work(job: _Job) -> tuple[str, Fit]:
    with computing(job.threads) as device:
        file = RecordFile(job.path)
        return job.title, fit(job.problem, job.rate, job.seed, device, file, job.title)


def _chosen(fits: Iterator[Fit], problem: Problem) -> list[Fit]:
    """For each run, the best on dev of its next fits, one for each rate."""
    rates = len(problem.settings.learning_rates)
    return [
        max(islice(fits, rates), key=lambda done: done.dev_accuracy)
        for _ in range(problem.settings.runs)
    ]
