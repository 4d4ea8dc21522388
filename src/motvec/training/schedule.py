"""Epochs: the spans in a new order each time, shared among threads, at a falling rate."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from motvec import progress
from motvec.errors import MotvecError
from motvec.training.cbow import train_cbow
from motvec.training.encoding import Encoded, Spans
from motvec.training.examples import draw_examples
from motvec.training.settings import Settings
from motvec.training.steps import new_desk
from motvec.training.vocabulary import Vocabulary
from motvec.training.weights import Copies, Weights, merge, redirect
from motvec.workers import Pool

_JOB_SPANS = 256  # the lines of these are shuffled together
_LEAST_JOBS = 32  # in an epoch, so that a small text keeps every thread busy
_FINAL_RATE = 0.004  # of the first; gensim goes from 0.025 to 0.0001
_DECAY_POWER = 1.5  # gives the mean rate that gensim really uses: see docs/training.md
_DIVERGED = 3  # times the loss of untrained vectors
_LEAST_JUDGED = 1_000_000  # targets

log = logging.getLogger(__name__)


class Tally(NamedTuple):
    words: int  # read, and in the vocabulary
    targets: int  # those that were left after subsampling, and had a context
    loss: float  # summed over the targets


class _Job(NamedTuple):
    spans: Spans
    rates: tuple[float, float]
    seed: list[int]


class Trainer:
    def __init__(
        self, encoded: Encoded, vocabulary: Vocabulary, settings: Settings, threads: int
    ) -> None:
        self._encoded = encoded
        self._vocabulary = vocabulary
        self._settings = settings
        self._threads = min(threads, len(encoded.spans))
        self._least_judged = min(_LEAST_JUDGED, vocabulary.kept.sum())
        self.weights = Weights(vocabulary, settings, self._threads)
        self._free: SimpleQueue[Copies] = SimpleQueue()
        for copies in self.weights.copies:
            self._free.put(copies)

    def run(self) -> list[Tally]:
        """Train, and give the tally of each epoch."""
        epochs = self._settings.epochs
        total = epochs * int(self._vocabulary.counts.sum())
        executor = ThreadPoolExecutor(self._threads)
        try:
            with progress.task("Training", total, "words") as advance:
                pool = Pool(executor, self._threads)
                return [self._epoch(epoch, pool, advance) for epoch in range(epochs)]
        finally:
            executor.shutdown(cancel_futures=True)

    def _epoch(self, epoch: int, pool: Pool, advance: progress.Advance) -> Tally:
        settings = self._settings
        words, targets, loss = 0, 0, 0.0
        for done in pool.map(self._work, self._jobs(epoch)):
            words, targets, loss = words + done.words, targets + done.targets, loss + done.loss
            if self._has_diverged(loss, targets):
                raise MotvecError(
                    f"Training diverged in epoch {epoch + 1}, and no model was saved. "
                    f"Lower --learning-rate from {settings.learning_rate:g}."
                )
            advance(done.words)
        if not targets:
            raise MotvecError(
                "There is nothing to learn from: no line kept two words of the vocabulary. Give "
                "running text, a sentence or a paragraph a line. For a tiny text, pass --sample 0."
            )
        log.info("Epoch %d of %d: mean loss %.4f", epoch + 1, settings.epochs, loss / targets)
        return Tally(words, targets, loss)

    def _has_diverged(self, loss: float, targets: int) -> bool:
        """Judged on many targets: an odd passage, such as a table of zeros, can cost a lot."""
        limit = _DIVERGED * self._settings.untrained_loss * max(targets, self._least_judged)
        return not loss <= limit  # NaN too

    def _jobs(self, epoch: int) -> Iterator[_Job]:
        settings = self._settings
        spans = np.random.default_rng([settings.seed, 1, epoch]).permutation(self._encoded.spans)
        size = max(1, min(_JOB_SPANS, len(spans) // max(_LEAST_JOBS, 2 * self._threads)))

        def rate(span: int) -> float:
            done = (epoch + min(1, span / len(spans))) / settings.epochs
            return settings.learning_rate * (1 - math.pow(done, _DECAY_POWER) * (1 - _FINAL_RATE))

        for start in range(0, len(spans), size):
            rates = rate(start), rate(start + size)
            yield _Job(spans[start : start + size], rates, [settings.seed, 2, epoch, start])

    def _work(self, job: _Job) -> Tally:
        ids, random = self._encoded.read(job.spans), np.random.default_rng(job.seed)
        examples, words = draw_examples(ids, self._vocabulary.tables, self._settings, random)
        matrices = self.weights.input_rows, self.weights.output_rows
        copies = self._free.get()
        try:
            redirect(examples.words, copies)
            redirect(examples.noise, copies)
            for matrix in matrices:
                merge(matrix, copies, copies.rows)
            loss = train_cbow(*matrices, examples, job.rates, copies, new_desk(self._settings))
            for matrix in matrices:
                merge(matrix, copies, copies.rows)
        finally:
            self._free.put(copies)
        return Tally(words, len(examples.first), loss)
