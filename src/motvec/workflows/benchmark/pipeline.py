"""`benchmark`: several models on several tasks, into one folder."""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motvec import extras
from motvec.errors import MotvecError, require_whole
from motvec.evaluation import analogies
from motvec.evaluation.data.questions import Questions, read_questions
from motvec.evaluation.defaults import RESTRICT
from motvec.evaluation.flue.data.examples import Dataset, unlike_official
from motvec.evaluation.flue.data.files import MissingDataError, Place
from motvec.evaluation.flue.data.reading import read_task
from motvec.evaluation.flue.embeddings import is_random
from motvec.evaluation.flue.settings import (
    ANALOGY,
    PRESET,
    SEED,
    TASKS,
    TITLES,
    Plan,
    Preset,
)
from motvec.files import folders
from motvec.files.atomic import write_text
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.loading import Model, Models, as_vectors
from motvec.workflows.benchmark import writers
from motvec.workflows.benchmark.models import described, entrants
from motvec.workflows.benchmark.results import Result, Scoreboard

_FITS = "cache"
_QUESTIONS = "questions-words-fr.txt"
_OFFICIAL_QUESTIONS = 31_688

log = logging.getLogger(__name__)


@dataclass
class _Material:
    questions: Questions | None = None
    datasets: dict[str, list[Dataset]] = field(default_factory=dict)
    skipped: list[Result] = field(default_factory=list)


def benchmark(
    models: Models,
    output: AnyPath,
    *,
    data: AnyPath | None = None,
    tasks: str | Iterable[str] | None = None,
    analogy: AnyPath | None = None,
    restrict: int = RESTRICT,
    preset: Preset = PRESET,
    finetune: bool = False,
    runs: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Score models, and "random", on analogies and FLUE's tasks, and write the reports.

    The result is what `results.json` holds. Run again, it trains only the networks that are new.
    """
    # Whatever can be refused is refused now, and not after an hour's work.
    folder, named = user_path(output), entrants(models)
    plan = Plan.of(preset, finetune, runs, seed, threads)
    require_whole("restrict", restrict, 1)
    with folders.claim(folder, "benchmark", overwrite=overwrite):
        material, board = _read(_chosen(tasks), data, analogy), Scoreboard()
        facts = _survey(named, material.questions, int(restrict), board)
        device = _train(named, material.datasets, plan, folder / _FITS, board)
        results = {
            "preset": preset,
            "finetune": plan.finetune,
            "device": device,
            "restrict": int(restrict),
            "settings": {task: plan.settings(task).described() for task in material.datasets},
            "models": [{"name": n, **facts[n], "results": board.rows[n]} for n in named],
            "skipped": material.skipped,
            "comparisons": list(board.comparisons()),
            "correlations": list(board.correlations([*material.datasets])),
        }
        files = {"results.json": json.dumps(results, indent=2, ensure_ascii=False) + "\n"}
        files |= writers.reports(results)
        folders.write_manifest(folder, "benchmark", None)
        for name, text in files.items():
            write_text(folder / name, text)
        folders.write_manifest(folder, "benchmark", {"models": list(named), "files": list(files)})
    return results


def _chosen(tasks: str | Iterable[str] | None) -> list[str]:
    known = [ANALOGY, *TASKS]
    if tasks is None:
        return known
    asked = tasks.replace(",", " ").split() if isinstance(tasks, str) else list(tasks)
    asked = [ANALOGY if task == "analogies" else task for task in asked]  # as `download` names it
    if not asked or not set(asked) <= set(known):
        raise MotvecError(f"The tasks must be among {', '.join(known)}, not {tasks!r}.")
    return [task for task in known if task in asked]


def _read(tasks: list[str], data: AnyPath | None, analogy: AnyPath | None) -> _Material:
    material = _Material()
    for task in tasks:
        try:
            if task == ANALOGY:
                material.questions = read_questions(_questions_file(data, analogy))
            else:
                material.datasets[task] = read_task(task, data)
                extras.require("flue", f"{TITLES[task]}, unlike `--tasks analogy`,")
        except MissingDataError as missing:
            log.warning("%s: skipped. %s", TITLES[task], missing)
            skip = {"task": task, "reason": missing.reason, "command": missing.command}
            material.skipped.append(skip)
    return material


def _questions_file(data: AnyPath | None, analogy: AnyPath | None) -> Path:
    if analogy:
        return user_path(analogy)
    return Place(data).need("analogies", _QUESTIONS, f"../analogy/{_QUESTIONS}")


def _survey(
    named: dict[str, Model], questions: Questions | None, restrict: int, board: Scoreboard
) -> dict[str, Result]:
    """Describe each model and score its analogies, with one in memory at a time."""
    facts, verdicts = {}, {}
    for name, model in named.items():
        vectors = None if is_random(model) else as_vectors(model)
        facts[name] = described(vectors)
        if vectors is not None and questions:
            verdicts[name] = analogies.judge(vectors, questions, restrict)
        del vectors
    if questions and verdicts:
        count = len(questions.questions)
        stand_in = unlike_official("The file of analogies", count, _OFFICIAL_QUESTIONS, "questions")
        board.add_analogies(questions, verdicts, stand_in)
    return facts


def _train(
    named: dict[str, Model],
    tasks: dict[str, list[Dataset]],
    plan: Plan,
    folder: Path,
    board: Scoreboard,
) -> str | None:
    """Give the kind of device that trained the networks, if there were any."""
    if not tasks:
        return None
    from motvec.evaluation.flue.runner import trials
    from motvec.evaluation.flue.trainer import device_used

    for name, task, done in trials(named, tasks, plan, folder):
        board.add_task(name, task, tasks[task], done)
    return device_used()
