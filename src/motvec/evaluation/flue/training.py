"""One fit: a network trained at one rate from one seed, and tested at its best epoch on dev."""

import logging
import math
import time
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from motvec import progress
from motvec.errors import MotvecError
from motvec.evaluation.flue.batches import epoch_batches
from motvec.evaluation.flue.checkpoints import Record, RecordFile
from motvec.evaluation.flue.encoding import Problem
from motvec.evaluation.flue.outcomes import Fit, History
from motvec.evaluation.flue.trainer import Learner

_WARM_UP = 0.05  # of the steps
_NOTABLE_SECONDS = 30  # an epoch that takes longer is worth a line

log = logging.getLogger(__name__)


def fit(
    problem: Problem, rate: float, seed: int, device: torch.device, file: RecordFile, title: str
) -> Fit:
    """`file` holds the checkpoint, and in the end the result in its place."""
    kept = file.read()
    if kept and "fit" in kept.facts:
        return Fit.of(kept)
    learner, history = Learner(problem, seed, device), History()
    best: dict[str, NDArray[Any]] = {}
    if kept:
        learner.set_weights(kept.arrays["weights"])
        learner.set_moments(kept.arrays["moments"])
        history, best = History(**kept.facts["history"]), dict(kept.arrays["best"])
        log.info("%s: resuming in epoch %d.", title, len(history.losses) + 1)
        del kept  # gigabytes, at the paper's size
    _Epochs(problem, learner, history, best, file, title).run(rate, seed)
    learner.set_weights(best)
    predicted = np.empty(len(problem.test.gold), np.int64)
    probabilities = np.empty((len(predicted), problem.classes), np.float16)
    for targets, rows in learner.predictions(problem.test, problem.settings.batch):
        predicted[targets], probabilities[targets] = rows.argmax(axis=1), rows
    result = Fit(
        seed=seed,
        learning_rate=rate,
        parameters=learner.parameters,
        history=history,
        predicted=predicted,
        probabilities=probabilities,
    )
    file.write(result.record(), compress=True)
    return result


@dataclass
class _Epochs:
    problem: Problem
    learner: Learner
    history: History
    best: dict[str, NDArray[Any]]  # the weights after the best epoch so far
    file: RecordFile
    title: str

    def run(self, rate: float, seed: int) -> None:
        settings, history, items = self.problem.settings, self.history, self.problem.train.items
        steps = len(epoch_batches(items, settings, seed, 0))
        total, number = steps * settings.epochs, steps * len(history.losses) + history.step
        start = time.monotonic() - history.seconds
        with progress.task(self.title, total - number, "steps") as advance:
            while not history.is_over(settings):
                batches = epoch_batches(items, settings, seed, len(history.losses))
                for batch in batches[history.step :]:
                    number += 1
                    share = _annealed((number - 0.5) / total) if settings.anneal else 1
                    self._count(self.learner.step(batch, rate * share, number))
                    history.seconds = time.monotonic() - start
                    if self.file.is_due:
                        self._save()
                    advance(1)
                self._end_epoch()

    def _count(self, loss: float) -> None:
        if not math.isfinite(loss):
            raise MotvecError(f"{self.title}: training diverged. Are the vectors' numbers huge?")
        self.history.step += 1
        self.history.loss += loss

    def _save(self) -> None:
        arrays = {"weights": self.learner.weights(), "moments": self.learner.moments()}
        self.file.write(Record({"history": asdict(self.history)}, arrays | {"best": self.best}))

    def _end_epoch(self) -> None:
        dev, history = self.problem.dev, self.history
        predicted = np.empty(len(dev.gold), np.int64)
        for targets, rows in self.learner.predictions(dev, self.problem.settings.batch):
            predicted[targets] = rows.argmax(axis=1)
        history.dev_accuracies.append(float(dev.right(predicted).mean()))
        history.losses.append(history.loss / history.step)
        history.step, history.loss, epoch = 0, 0.0, len(history.losses)
        if history.best_epoch == epoch:
            self.best.update(self.learner.weights())
        level = logging.INFO if history.seconds / epoch > _NOTABLE_SECONDS else logging.DEBUG
        figures = (history.losses[-1], 100 * history.dev_accuracies[-1])
        log.log(level, "%s, epoch %d: loss %.3f, %.1f%% on dev.", self.title, epoch, *figures)


def _annealed(done: float) -> float:
    """The share of the learning rate, once this share of the steps is done."""
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
