"""`benchmark`: several models on several tasks, into one folder."""

import json
import logging
from collections.abc import Iterable
from typing import Any

from motvec import extras
from motvec.errors import MotvecError, require_whole
from motvec.evaluation.analogies import answer_questions
from motvec.evaluation.data.questions import Questions, read_questions
from motvec.evaluation.defaults import RESTRICT
from motvec.evaluation.flue.data.examples import Dataset
from motvec.evaluation.flue.data.files import MissingDataError, Place
from motvec.evaluation.flue.data.reading import read_task
from motvec.evaluation.flue.embeddings import is_random
from motvec.evaluation.flue.settings import ANALOGY, PRESET, SEED, TITLES, Preset, RunOptions
from motvec.files import folders
from motvec.files.atomic import write_text
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.loading import Models, as_vectors
from motvec.workflows.benchmark.models import check_models, describe
from motvec.workflows.benchmark.results import Result, ResultSet
from motvec.workflows.benchmark.writers import render_reports

_QUESTIONS = "questions-words-fr.txt"

log = logging.getLogger(__name__)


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
    # Bad arguments and bad files fail now, and not after an hour's work.
    folder, named = user_path(output), check_models(models)
    options = RunOptions(preset, finetune, runs, seed, threads)
    require_whole("restrict", restrict, 1)
    with folders.claim(folder, "benchmark", overwrite=overwrite):
        questions, datasets, skipped = _read_data(_parse_tasks(tasks), data, analogy)
        if not datasets and not questions:
            raise MotvecError("Nothing was scored: fetch a task's data, or name it with --data.")
        if not datasets and all(map(is_random, named.values())):
            raise MotvecError("Nothing was scored: `random` has no score on analogies.")
        scores, descriptions, answers, device = ResultSet(), {}, {}, None
        for name, model in named.items():
            vectors = None if is_random(model) else as_vectors(model)
            descriptions[name] = {"name": name, **describe(vectors)}
            if vectors is not None and questions:
                answers[name] = answer_questions(vectors, questions, int(restrict))
            del vectors  # before the next model is read
        if questions and answers:
            scores.add_analogies(questions, answers)
        if datasets:
            from motvec.evaluation.flue.runner import run_tasks  # imports PyTorch

            device, by_task = run_tasks(named, datasets, options, folder / "cache")
            for (name, task), subsets in by_task.items():
                scores.add_task(name, task, datasets[task], subsets)
        results = {
            "preset": preset,
            "finetune": options.finetune,
            "device": device,
            "restrict": int(restrict),
            "settings": {task: options.settings(task).to_json() for task in datasets},
            "models": [descriptions[name] | {"results": scores.rows[name]} for name in named],
            "skipped": skipped,
            "comparisons": list(scores.comparisons()),
            "correlations": [scores.correlation(task) for task in datasets],
        }
        files = {"results.json": json.dumps(results, indent=2, ensure_ascii=False) + "\n"}
        files |= render_reports(results)
        folders.write_manifest(folder, "benchmark", None)
        for name, text in files.items():
            write_text(folder / name, text)
        folders.write_manifest(folder, "benchmark", {"models": list(named), "files": list(files)})
    return results


def _parse_tasks(tasks: str | Iterable[str] | None) -> list[str]:
    if tasks is None:
        return list(TITLES)
    names = tasks.replace(",", " ").split() if isinstance(tasks, str) else tasks
    asked = {ANALOGY if name == "analogies" else name for name in names}  # as `download` names it
    if not asked or not asked <= TITLES.keys():
        raise MotvecError(f"The tasks must be among {', '.join(TITLES)}, not {tasks!r}.")
    return [task for task in TITLES if task in asked]


def _read_data(
    tasks: list[str], data: AnyPath | None, analogy: AnyPath | None
) -> tuple[Questions | None, dict[str, list[Dataset]], list[Result]]:
    """The analogies, the data sets of each other task, and the tasks whose data is missing."""
    questions, datasets, skipped = None, {}, []
    for task in tasks:
        try:
            if task == ANALOGY:
                names = (_QUESTIONS, f"../analogy/{_QUESTIONS}")
                path = user_path(analogy) if analogy else Place(data).need("analogies", *names)
                questions = read_questions(path)
            else:
                datasets[task] = read_task(task, data)
                extras.require("flue", f"{TITLES[task]}, unlike `--tasks analogy`,")
        except MissingDataError as missing:
            log.warning("%s: skipped. %s", TITLES[task], missing)
            skipped.append({"task": task, "reason": missing.reason, "command": missing.command})
    return questions, datasets, skipped
