"""The weights that negative sampling trains, and a thread's turn at some of the text."""

from collections.abc import Callable
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.training.checkpoints import Tally
from motvec.training.epochs import Job
from motvec.training.ids.encoding import Encoded
from motvec.training.ids.interning import Ids
from motvec.training.jit.allocation import allocate
from motvec.training.jit.simd import LANES, as_rows
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import Vocabulary, noise_shares
from motvec.training.word2vec.cbow import train_cbow
from motvec.training.word2vec.examples import BLOCK, Examples, draw_examples
from motvec.training.word2vec.local_copies import Layer, merge, merge_schedule, pass_over, redirect
from motvec.training.word2vec.negative_sampling import Desk, Lesson
from motvec.training.word2vec.positional import HEAVIEST, train_positional
from motvec.training.word2vec.skipgram import train_skipgram
from motvec.training.word2vec.subwords import NO_PIECES, Pieces, compose_all, cut_into_pieces
from motvec.vectors.contents import Floats, slices
from motvec.vectors.ngrams import BUCKETS, Ngrams
from motvec.workers.pool import thread_pool

HOT_ROWS = 2048
_HOT_PER_THREAD = 512  # few threads seldom meet in a rarer row, and each copy costs merges
# A row's uses between merges, over all threads, times the learning rate. Summed changes overshoot
# with many more.
_UNMERGED = 0.8
_MOST_THREADS = 32  # beyond this they overshoot within one tick, so words' rows are shared
_JOB_SPANS = 256  # the lines of these are shuffled together
_JOB_WORK = 1 << 31  # products of two numbers, which bounds the wait after Ctrl-C


class _Sheet(NamedTuple):
    """A matrix, with each thread's copies after its shared rows."""

    padded: Floats
    shared: int
    uses: NDArray[np.float64]  # of each hot row, for a word of text
    passing: int = 0
    pieces: Pieces = NO_PIECES

    def layer(self, thread: int, most_uses: float) -> Layer:
        start = self.shared + 2 * (len(self.uses) + self.passing) * thread
        due = merge_schedule(self.uses, most_uses)
        return Layer(as_rows(self.padded), self.pieces, start, len(self.uses), self.passing, due)


class Network:
    def __init__(
        self, encoded: Encoded, vocabulary: Vocabulary, settings: TrainingSettings, threads: int
    ) -> None:
        self._encoded, self._vocabulary, self._settings = encoded, vocabulary, settings
        self.threads = min(threads, len(encoded.spans))
        self.parts = encoded.spans
        self.untrained_loss = (1 + settings.negative) * np.log(2)  # every answer is an even chance
        self.work_of_epoch = int(vocabulary.counts.sum()), "words"
        self.still_epochs = 0  # the first, in which only the outputs learn
        size, window = len(vocabulary.words), settings.window
        per_word = window + 1 if settings.algorithm == "skipgram" else 1  # predictions
        cost = settings.dim * (window + per_word * (1 + settings.negative))
        self.job_parts = int(np.clip(_JOB_WORK // (cost * 1024), 1, _JOB_SPANS))

        is_copied = 1 < self.threads <= _MOST_THREADS
        hot = min(HOT_ROWS, _HOT_PER_THREAD * self.threads) if is_copied else 0
        uses = per_word * vocabulary.kept[:HOT_ROWS] / vocabulary.kept.sum()
        draws = noise_shares(vocabulary.counts, settings.noise_power)[:HOT_ROWS]
        self._bucket_rows: Ids | None = None
        if settings.trained_ngrams:
            pieces, self._bucket_rows = cut_into_pieces(vocabulary.words, *settings.trained_ngrams)
            passing = 1 << (2 * window + BLOCK).bit_length()
            inputs = self._sheet(int(pieces.rows.max()) + 1, uses, passing, pieces)
        else:
            inputs = self._sheet(size, uses[:hot])
        places = 2 * window * settings.positions
        self._sheets = {
            "inputs": inputs,
            "outputs": self._sheet(size, (uses + per_word * settings.negative * draws)[:hot]),
            "positions": self._sheet(places, np.ones(places)),
        }
        self.weights = {k: s.padded[: s.shared, : settings.dim] for k, s in self._sheets.items()}
        self._free: SimpleQueue[int] = SimpleQueue()
        for thread in range(self.threads):
            self._free.put(thread)

    def randomise(self) -> None:
        """As gensim: outputs at zero, and inputs within 1/dim of it."""
        inputs, dim = self.weights["inputs"], self._settings.dim

        def fill(part: slice) -> None:
            bits = np.random.PCG64(self._settings.seed)
            bits.advance(
                part.start * dim // 2
            )  # one stream for all parts; a step gives two numbers
            draws = np.random.Generator(bits).random(inputs[part].shape, np.float32)
            inputs[part] = (2 * draws - 1) / dim

        with thread_pool(self.threads) as pool:
            for _ in pool.map(fill, slices(len(inputs), 256)):
                pass
        self.weights["positions"][:] = 1

    def work(self, job: Job) -> Tally:
        ids, random = self._encoded.read(job.parts), np.random.default_rng(job.seed)
        examples = draw_examples(ids, self._vocabulary.tables, self._settings, random)
        thread = self._free.get()
        try:
            loss = self.learn(examples, job.rates, thread, job.epoch < self.still_epochs)
        finally:
            self._free.put(thread)
        return Tally(examples.words_read, examples.predictions, loss)

    def learn(
        self, examples: Examples, rates: tuple[float, float], thread: int, still: bool = False
    ) -> float:
        """Train on these examples, and give their summed loss."""
        most_uses = _UNMERGED / rates[0] / self.threads
        layers = [sheet.layer(thread, most_uses) for sheet in self._sheets.values()]
        inputs, outputs, positions = layers
        words, places = examples.words[: examples.places], examples.places
        lesson = Lesson(
            examples=examples,
            inputs=inputs,
            outputs=outputs,
            positions=positions,
            input_rows=redirect(inputs, examples.words),
            output_rows=redirect(outputs, examples.words),
            noise_rows=redirect(outputs, examples.noise),
            desk=self._desk(),
            rates=rates,
            pace=float(not still),
        )
        for layer in layers:
            merge(layer, layer.hot)
        if inputs.passing:
            pass_over(inputs, words, 0, examples.window)
        loss = self._kernel()(lesson)
        if inputs.passing:
            pass_over(inputs, words, places + examples.window, places + inputs.passing)
        for layer in layers:
            merge(layer, layer.hot)
        self.weights["positions"].clip(-HEAVIEST, HEAVIEST, out=self.weights["positions"])
        return loss

    def ngrams(self) -> Ngrams | None:
        """Those that were trained. To be asked for before `compose`."""
        if self._bucket_rows is None or self._settings.ngrams is None:
            return None
        table = self.weights["inputs"].astype(np.float16)
        return Ngrams(*self._settings.ngrams, BUCKETS, self._bucket_rows, table)

    def compose(self) -> Floats:
        """The words' vectors. With n-grams they replace their own rows, which ends training."""
        inputs = self._sheets["inputs"]
        compose_all(as_rows(inputs.padded), inputs.pieces)
        return self.weights["inputs"][: len(self._vocabulary.words)]

    def _kernel(self) -> Callable[[Lesson], float]:
        if self._settings.algorithm == "skipgram":
            return train_skipgram
        return train_positional if self._settings.positions else train_cbow

    def _sheet(
        self, shared: int, uses: NDArray[np.float64], passing: int = 0, pieces: Pieces = NO_PIECES
    ) -> _Sheet:
        rows = shared + 2 * (len(uses) + passing) * self.threads
        return _Sheet(allocate(rows, self._settings.dim), shared, uses, passing, pieces)

    def _desk(self) -> Desk:
        slots = 1 + self._settings.negative
        room = slots + 2 * LANES  # so that two threads' desks never meet in a cache line
        return Desk(
            as_rows(allocate(BLOCK + 1, self._settings.dim)),
            np.arange(BLOCK, dtype=np.int32),
            np.zeros(room, np.int32)[LANES:],
            np.zeros(room, np.float32)[LANES:],
            (0,) * slots,
        )
