"""`flue`: one model on one task."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from xxhash import xxh3_64_hexdigest

from motvec import extras
from motvec.evaluation.flue.data.reading import read_task
from motvec.evaluation.flue.embeddings import is_random
from motvec.evaluation.flue.settings import PRESET, RANDOM, SEED, Preset, RunOptions, TaskName
from motvec.files import folders
from motvec.files.downloads import cache_folder
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.loading import Model, locate, named_models
from motvec.vectors.queries import Vectors

log = logging.getLogger(__name__)


def flue(
    task: TaskName,
    model: Model,
    *,
    data: AnyPath | None = None,
    preset: Preset = PRESET,
    finetune: bool = False,
    runs: int | None = None,
    seed: int = SEED,
    threads: int | None = None,
) -> dict[str, Any]:
    """Train a task's network on a model's vectors, or on "random" ones, and score it.

    The result is what `motvec flue --json` prints. If stopped, the same call resumes.
    """
    options = RunOptions(preset, finetune, runs, seed, threads)
    settings = options.settings(task)
    extras.require("flue", "Scoring on FLUE's tasks")
    datasets, [(name, _)] = read_task(task, data), named_models([model])

    from motvec.evaluation.flue.runner import run_tasks  # imports PyTorch

    source = data and user_path(data).resolve()
    key = [_identity(model), source, preset, options.finetune, options.seed]
    with _checkpoint_folder(f"{task}-{xxh3_64_hexdigest(ascii(key).encode())}") as folder:
        device, scores = run_tasks({name: model}, {task: datasets}, options, folder)
    rows = [subset.row for subset in scores[name, task]]
    return {
        "task": task,
        "model": name,
        "preset": preset,
        "finetune": options.finetune or is_random(model),
        "device": device,
        "settings": settings.to_json(),
        "accuracy": mean(row["accuracy"] for row in rows),
        "results": rows,
    }


def _identity(model: Model) -> object:
    """Not its name, which two models scored at the same time may share."""
    if isinstance(model, Vectors):
        return len(model), model[model.words[0]].tobytes()
    return RANDOM if is_random(model) else locate(model).resolve()


@contextmanager
def _checkpoint_folder(name: str) -> Iterator[Path | None]:
    """A folder of the cache, which stays only if the work is left unfinished."""
    folder = cache_folder() / "flue" / name
    with ExitStack() as stack:
        try:
            stack.enter_context(folders.claim(folder, "benchmark", overwrite=True))
            is_writable = True
        except OSError as error:
            log.warning("If stopped, this run must start again: %s: %s.", folder, error.strerror)
            is_writable = False
        yield folder if is_writable else None
    shutil.rmtree(folder, ignore_errors=True)
