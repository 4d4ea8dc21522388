"""The word2vec model: its weight matrices, and one thread's job on some of the text."""

from collections.abc import Callable
from queue import SimpleQueue

import numpy as np
from numpy.typing import NDArray

from motvec.training.checkpoints import LossStats
from motvec.training.epochs import Job
from motvec.training.ids import Ids
from motvec.training.ids.encoding import EncodedText
from motvec.training.jit.allocation import allocate
from motvec.training.jit.simd import LANES, as_rows
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import Vocabulary, noise_distribution
from motvec.training.word2vec.cbow import train_cbow
from motvec.training.word2vec.examples import BLOCK, Examples, draw_examples
from motvec.training.word2vec.local_copies import (
    SharedMatrix,
    advance_ring,
    local_rows,
    sync,
)
from motvec.training.word2vec.negative_sampling import KernelArgs, ThreadScratch
from motvec.training.word2vec.positional import MAX_WEIGHT, train_positional
from motvec.training.word2vec.skipgram import train_skipgram
from motvec.training.word2vec.subwords import NO_SUBWORDS, Subwords, average_all, build_subwords
from motvec.vectors.arrays import Floats, slices
from motvec.vectors.ngrams import BUCKETS, Ngrams
from motvec.workers.pool import thread_pool

HOT_ROWS = 2048
_HOT_PER_THREAD = 512  # few threads seldom collide in a rarer row, and each copy costs syncs
# A row's uses between syncs, over all threads, times the learning rate. With many more, the
# threads' summed changes overshoot.
_MAX_UNSYNCED = 0.8
_MAX_COPYING_THREADS = 32  # more overshoot within one tick, so they share all rows instead
_JOB_SPANS = 256  # the lines of these are shuffled together
_JOB_WORK = 1 << 31  # multiplications, which bounds the wait after Ctrl-C


class Word2Vec:
    def __init__(
        self, encoded: EncodedText, vocabulary: Vocabulary, settings: TrainingSettings, threads: int
    ) -> None:
        self._encoded, self._vocabulary, self._settings = encoded, vocabulary, settings
        self.threads = min(threads, len(encoded.spans))
        self.parts = encoded.spans
        self.untrained_loss = (1 + settings.negative) * np.log(2)  # all scores are 0
        self.epoch_size = int(vocabulary.counts.sum()), "words"
        self.frozen_input_epochs = 0  # the first epochs, in which only the outputs learn
        size, window = len(vocabulary.words), settings.window
        per_word = window + 1 if settings.algorithm == "skipgram" else 1  # predictions
        cost = settings.dim * (window + per_word * (1 + settings.negative))
        self.parts_per_job = int(np.clip(_JOB_WORK // (cost * 1024), 1, _JOB_SPANS))

        is_copied = 1 < self.threads <= _MAX_COPYING_THREADS
        hot = min(HOT_ROWS, _HOT_PER_THREAD * self.threads) if is_copied else 0
        uses = per_word * vocabulary.kept[:HOT_ROWS] / vocabulary.kept.sum()
        draws = noise_distribution(vocabulary.counts, settings.noise_power)[:HOT_ROWS]
        self._bucket_rows: Ids | None = None
        if settings.trained_ngrams:
            subwords, self._bucket_rows = build_subwords(vocabulary.words, *settings.trained_ngrams)
            ring = 1 << (2 * window + BLOCK).bit_length()
            inputs = self._allocate(int(subwords.rows.max()) + 1, uses, ring, subwords)
        else:
            inputs = self._allocate(size, uses[:hot])
        positions = 2 * window * settings.positions
        self.matrices = {
            "inputs": inputs,
            "outputs": self._allocate(size, (uses + per_word * settings.negative * draws)[:hot]),
            "positions": self._allocate(positions, np.ones(positions)),
        }
        self.weights = {k: s.padded[: s.shared, : settings.dim] for k, s in self.matrices.items()}
        self._free_threads: SimpleQueue[int] = SimpleQueue()
        for thread in range(self.threads):
            self._free_threads.put(thread)

    def init_weights(self) -> None:
        """As gensim: outputs at zero, and inputs within 1/dim of it."""
        inputs, dim = self.weights["inputs"], self._settings.dim

        def fill(part: slice) -> None:
            bits = np.random.PCG64(self._settings.seed)
            bits.advance(part.start * dim // 2)  # one stream for all parts; two floats a step
            draws = np.random.Generator(bits).random(inputs[part].shape, np.float32)
            inputs[part] = (2 * draws - 1) / dim

        with thread_pool(self.threads) as pool:
            for _ in pool.map(fill, slices(len(inputs), 256)):
                pass
        self.weights["positions"][:] = 1

    def train_job(self, job: Job) -> LossStats:
        ids, random = self._encoded.read(job.parts), np.random.default_rng(job.seed)
        examples = draw_examples(ids, self._vocabulary.tables, self._settings, random)
        thread = self._free_threads.get()
        try:
            loss = self.train_examples(
                examples, job.rates, thread, job.epoch < self.frozen_input_epochs
            )
        finally:
            self._free_threads.put(thread)
        return LossStats(examples.words_read, examples.predictions, loss)

    def train_examples(
        self,
        examples: Examples,
        rates: tuple[float, float],
        thread: int,
        freeze_inputs: bool = False,
    ) -> float:
        """Returns the summed loss."""
        max_uses = _MAX_UNSYNCED / rates[0] / self.threads
        layers = [matrix.for_thread(thread, max_uses) for matrix in self.matrices.values()]
        inputs, outputs, positions = layers
        words, length = examples.words[: examples.length], examples.length
        args = KernelArgs(
            examples=examples,
            inputs=inputs,
            outputs=outputs,
            positions=positions,
            input_rows=local_rows(inputs, examples.words),
            output_rows=local_rows(outputs, examples.words),
            negative_rows=local_rows(outputs, examples.negatives),
            scratch=self._scratch(),
            rates=rates,
            input_gain=float(not freeze_inputs),
        )
        for layer in layers:
            sync(layer, layer.hot)
        if inputs.ring:
            advance_ring(inputs, words, 0, examples.window)
        loss = self._kernel()(args)
        if inputs.ring:
            advance_ring(inputs, words, length + examples.window, length + inputs.ring)
        for layer in layers:
            sync(layer, layer.hot)
        self.weights["positions"].clip(-MAX_WEIGHT, MAX_WEIGHT, out=self.weights["positions"])
        return loss

    def ngrams(self) -> Ngrams | None:
        """The trained n-gram vectors. Call it before `word_vectors`."""
        if self._bucket_rows is None or self._settings.ngrams is None:
            return None
        table = self.weights["inputs"].astype(np.float16)
        return Ngrams(*self._settings.ngrams, BUCKETS, self._bucket_rows, table)

    def word_vectors(self) -> Floats:
        """Ends training: with n-grams, each word's own row is overwritten by its mean."""
        inputs = self.matrices["inputs"]
        average_all(as_rows(inputs.padded), inputs.subwords)
        return self.weights["inputs"][: len(self._vocabulary.words)]

    def _kernel(self) -> Callable[[KernelArgs], float]:
        if self._settings.algorithm == "skipgram":
            return train_skipgram
        return train_positional if self._settings.positions else train_cbow

    def _allocate(
        self,
        shared: int,
        uses: NDArray[np.float64],
        ring: int = 0,
        subwords: Subwords = NO_SUBWORDS,
    ) -> SharedMatrix:
        rows = shared + 2 * (len(uses) + ring) * self.threads
        return SharedMatrix(allocate(rows, self._settings.dim), shared, uses, ring, subwords)

    def _scratch(self) -> ThreadScratch:
        slots = 1 + self._settings.negative
        capacity = slots + 2 * LANES  # so that two threads never share a cache line
        return ThreadScratch(
            as_rows(allocate(BLOCK + 1, self._settings.dim)),
            np.arange(BLOCK, dtype=np.int32),
            np.zeros(capacity, np.int32)[LANES:],
            np.zeros(capacity, np.float32)[LANES:],
            (0,) * slots,
        )
