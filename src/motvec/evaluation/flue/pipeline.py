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
from motvec.evaluation.flue.settings import PRESET, RANDOM, SEED, Plan, Preset, TaskName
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

    The result is what `motvec flue --json` prints. If stopped, the same call goes on.
    """
    plan = Plan.of(preset, finetune, runs, seed, threads)
    settings = plan.settings(task)
    extras.require("flue", "Scoring on FLUE's tasks")
    datasets, [(name, _)] = read_task(task, data), named_models([model])

    from motvec.evaluation.flue.runner import trials
    from motvec.evaluation.flue.trainer import device_used

    call = [_identity(model), data and user_path(data).resolve(), preset, plan.finetune, plan.seed]
    with _checkpoints(f"{task}-{xxh3_64_hexdigest(ascii(call).encode())}") as folder:
        [(_, _, done)] = trials({name: model}, {task: datasets}, plan, folder)
    rows = [one.row for one in done]
    return {
        "task": task,
        "model": name,
        "preset": preset,
        "finetune": plan.finetune or is_random(model),
        "device": device_used(),
        "settings": settings.described(),
        "accuracy": mean(row["accuracy"] for row in rows),
        "results": rows,
    }


def _identity(model: Model) -> object:
    """Not its name, which two models scored at the same time may share."""
    if isinstance(model, Vectors):
        return len(model), model[model.words[0]].tobytes()
    return RANDOM if is_random(model) else locate(model).resolve()


@contextmanager
def _checkpoints(name: str) -> Iterator[Path | None]:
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
