"""One fit: a network trained from one seed at one learning rate, and tested at its best epoch."""

import logging
import math
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motvec import progress
from motvec.errors import MotvecError
from motvec.evaluation.flue.batches import epoch_batches
from motvec.evaluation.flue.checkpoints import Arrays, Checkpoint
from motvec.evaluation.flue.devices import torch_settings
from motvec.evaluation.flue.encoding import EncodedDataset
from motvec.evaluation.flue.metrics import FitResult, History
from motvec.evaluation.flue.trainer import Trainer

_WARM_UP = 0.05  # share of the steps
_SLOW_EPOCH = 30  # seconds; quicker epochs are logged at debug level

log = logging.getLogger(__name__)


class Job(NamedTuple):
    title: str
    data: EncodedDataset
    seed: int
    learning_rate: float
    device: str
    threads: int
    path: Path | None  # of the checkpoint, which the result replaces in the end


def fit(job: Job) -> FitResult:
    checkpoint, data = Checkpoint(job.path), job.data
    saved = checkpoint.load()
    history = History(**saved.get("history", {}))
    if "fit" in saved:
        return FitResult(job.title, history, **saved["fit"], **saved["test"])
    with torch_settings(job.device, job.threads):
        trainer = Trainer(data, job.seed, job.device)
        if saved:  # pop frees these arrays, which take gigabytes at the paper's size
            trainer.load_weights(saved.pop("weights"))
            trainer.load_optimizer_state(saved.pop("moments"))
            log.info("%s: resuming in epoch %d.", job.title, len(history.losses) + 1)
        trainer.load_weights(_train(job, trainer, history, saved.pop("best", {}), checkpoint))
        probabilities = np.empty((len(data.test.labels), data.classes), np.float16)
        predicted = trainer.predict(data.test, probabilities)
    run: dict[str, Any] = {"seed": job.seed, "learning_rate": job.learning_rate}
    run["parameters"] = trainer.parameter_count
    test: dict[str, Any] = {"predicted": predicted, "probabilities": probabilities}
    checkpoint.save({"fit": run, "history": asdict(history)}, test=test, compress=True)
    return FitResult(job.title, history, **run, **test)


def _train(
    job: Job, trainer: Trainer, history: History, best: Arrays, checkpoint: Checkpoint
) -> Arrays:
    """Go on from `history`, and give the weights of the best epoch on dev."""
    settings, samples, dev = job.data.settings, job.data.train.samples, job.data.dev
    per_epoch = len(epoch_batches(samples, settings, job.seed, 0))
    total, step = per_epoch * settings.epochs, per_epoch * len(history.losses) + history.step
    start = time.monotonic() - history.seconds
    with progress.task(job.title, total - step, "steps") as advance:
        while not history.should_stop(settings):
            batches = epoch_batches(samples, settings, job.seed, len(history.losses))
            for batch in batches[history.step :]:
                step += 1
                factor = _schedule((step - 0.5) / total) if settings.anneal else 1
                history.loss += trainer.step(batch, job.learning_rate * factor, step)
                if not math.isfinite(history.loss):
                    cause = "training diverged. Are the vectors' numbers huge?"
                    raise MotvecError(f"{job.title}: {cause}")
                history.step, history.seconds = history.step + 1, time.monotonic() - start
                if checkpoint.is_due:
                    _save(checkpoint, trainer, history, best)
                advance(1)
            history.end_epoch(float(dev.is_correct(trainer.predict(dev)).mean()))
            if history.best_epoch == (epoch := len(history.losses)):
                best.update(trainer.copy_weights())
            level = logging.INFO if history.seconds / epoch > _SLOW_EPOCH else logging.DEBUG
            figures = (history.losses[-1], 100 * history.dev_accuracies[-1])
            log.log(level, "%s, epoch %d: loss %.3f, %.1f%% on dev.", job.title, epoch, *figures)
    return best


def _save(checkpoint: Checkpoint, trainer: Trainer, history: History, best: Arrays) -> None:
    weights, moments = trainer.copy_weights(), trainer.optimizer_state()
    checkpoint.save({"history": asdict(history)}, weights=weights, moments=moments, best=best)


def _schedule(done: float) -> float:
    """The learning rate's factor after this share of the steps: linear warm-up, then decay."""
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
