"""Epochs: the parts of the work in a new order each time, among threads, at a falling rate."""

import logging
import math
import time
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from motvec import progress
from motvec.errors import MotvecError
from motvec.training.checkpoints import Checkpoints, State, Tally
from motvec.training.settings import TrainingSettings
from motvec.vectors.contents import Floats, row_norms
from motvec.workers.pool import Pool, thread_pool

_LEAST_JOBS = 32  # in an epoch, so that a small text keeps every thread busy
_FINAL_RATE = 0.004  # of the first; gensim goes from 0.025 to 0.0001
_DECAY_POWER = 1.5  # gives the mean rate that gensim really uses: see docs/methods.md
_DIVERGED = 3  # times the loss of untrained vectors
_SOUND = 1.01  # a run that does worse than that is on its way there, and gets no checkpoint
_LEAST_JUDGED = 1_000_000  # predictions

log = logging.getLogger(__name__)


class Job(NamedTuple):
    parts: NDArray[np.int64]
    rates: tuple[float, float]  # at its start and at its end
    seed: list[int]
    epoch: int = 0


class Learner(Protocol):
    """A method of training, as the schedule sees it."""

    weights: dict[str, Floats]  # all that training changes, whole whenever no job is running
    parts: NDArray[np.int64]  # what an epoch goes through, one a row
    job_parts: int  # how many make a job of under a second
    threads: int
    work_of_epoch: tuple[int, str]  # the sum of an epoch's `Tally.done`, and its unit
    untrained_loss: float  # of a prediction

    def work(self, job: Job) -> Tally: ...


class _DivergedError(Exception):
    pass


class _Watch:
    """Judges the latest loss, on many predictions: an odd passage, such as a table of zeros, can
    cost a lot."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._least = min(_LEAST_JUDGED, learner.work_of_epoch[0] / 2)
        self._earlier = self._latest = Tally()

    def note(self, tally: Tally) -> None:
        if self._latest.predictions >= self._least:
            self._earlier, self._latest = self._latest, Tally()
        self._latest += tally
        if not self.is_within(_DIVERGED):
            raise _DivergedError

    def is_within(self, times_untrained: float) -> bool:
        recent = self._earlier + self._latest
        judged = max(recent.predictions, self._least)
        return recent.loss <= times_untrained * self._learner.untrained_loss * judged  # not if NaN

    def require_finite(self) -> None:
        """Of the weights, whose very last updates no loss has seen."""
        with np.errstate(all="ignore"):
            if not all(np.isfinite(row_norms(m)).all() for m in self._learner.weights.values()):
                raise _DivergedError


def run_epochs(
    learner: Learner, settings: TrainingSettings, checkpoints: Checkpoints
) -> list[Tally]:
    """Train, from the last checkpoint if there is one, and give the tally of each epoch."""
    state = checkpoints.restore(learner.weights) or State()
    amount, unit = learner.work_of_epoch
    left = settings.epochs * amount - sum(tally.done for tally in [*state.epochs, state.tally])
    try:
        with thread_pool(learner.threads) as pool, progress.task("Training", left, unit) as advance:
            _train(learner, settings, state, checkpoints, pool, advance)
    except _DivergedError:
        raise MotvecError(
            f"Training diverged in epoch {min(len(state.epochs) + 1, settings.epochs)}, and no "
            f"model was saved. Lower --learning-rate from {settings.learning_rate:g}."
            + checkpoints.advice
        ) from None
    return state.epochs


def _train(
    learner: Learner,
    settings: TrainingSettings,
    state: State,
    checkpoints: Checkpoints,
    pool: Pool,
    advance: progress.Advance,
) -> None:
    watch, start = _Watch(learner), time.monotonic()
    while len(state.epochs) < settings.epochs:
        jobs = _jobs(learner, settings, state, checkpoints)
        for parts, tally in pool.map(lambda job: (len(job.parts), learner.work(job)), jobs):
            state.parts, state.tally = state.parts + parts, state.tally + tally
            watch.note(tally)
            advance(tally.done)
        if state.parts == len(learner.parts):
            _end_epoch(state, settings, time.monotonic() - start)
            start = time.monotonic()
        if checkpoints.is_due and watch.is_within(_SOUND):
            watch.require_finite()
            checkpoints.save(learner.weights, state)
        elif checkpoints.is_due:
            checkpoints.postpone()
    watch.require_finite()


def _jobs(
    learner: Learner, settings: TrainingSettings, state: State, checkpoints: Checkpoints
) -> Iterator[Job]:
    """The rest of the epoch, or of the time until the next checkpoint."""
    epoch = len(state.epochs)
    parts = np.random.default_rng([settings.seed, 1, epoch]).permutation(learner.parts)
    size = max(1, min(learner.job_parts, len(parts) // max(_LEAST_JOBS, 2 * learner.threads)))

    def rate(part: int) -> float:
        done = (epoch + min(1, part / len(parts))) / settings.epochs
        return settings.learning_rate * (1 - math.pow(done, _DECAY_POWER) * (1 - _FINAL_RATE))

    for start in range(state.parts, len(parts), size):
        rates = rate(start), rate(start + size)
        yield Job(parts[start : start + size], rates, [settings.seed, 2, epoch, start], epoch)
        if checkpoints.is_due:
            return


def _end_epoch(state: State, settings: TrainingSettings, seconds: float) -> None:
    tally = state.tally
    if not tally.predictions:
        raise MotvecError(
            "There is nothing to learn from: no line kept two words of the vocabulary. Give "
            "running text, a sentence or a paragraph a line."
            + (" For a tiny text, pass --sample 0." if settings.sample else "")
        )
    state.epochs.append(tally)
    state.parts, state.tally = 0, Tally()
    count = f"{len(state.epochs)} of {settings.epochs}"
    log.info("Epoch %s: mean loss %.4f, in %.1f s", count, tally.mean_loss, seconds)
