"""GloVe (Pennington, Socher and Manning, 2014): vectors whose products fit log co-occurrences."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motvec.training.checkpoints import LossStats
from motvec.training.epochs import Job
from motvec.training.glove.cooccurrence import Cooccurrences, count_cooccurrences, stripes_for
from motvec.training.glove.kernel import (
    BIAS,
    GRADSQ,
    Embeddings,
    Tile,
    Weighting,
    draw_examples,
    train_glove,
)
from motvec.training.ids.encoding import EncodedText
from motvec.training.jit.allocation import allocate, row_bytes
from motvec.training.jit.simd import LANES, as_rows
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import Vocabulary
from motvec.vectors.arrays import Floats, slices

# Most pairs weigh far less than this. Sampling them by weight saves three quarters of the steps.
MIN_WEIGHT = 0.3
_X_MAX_DIVISOR = 16  # x_max is the cube root of the number of words, over this
_INITIAL_NORM = 0.1
_INITIAL_GRADSQ = 1.0  # as in Stanford's GloVe
_MIN_UNTRAINED_LOSS = 1.0
PART_PAIRS = 1 << 18  # a larger tile is cut up, which bounds a thread's memory
_JOB_WORK = 1 << 31  # pairs times a row's bytes, which bounds the wait after Ctrl-C
_SAMPLED_PARTS = 256  # from which the untrained loss is estimated
_SCALARS = 2


def training_bytes(words: int, dim: int, threads: int) -> int:
    """The memory that training takes. The counting buffers are freed by then."""
    rows = 2 * words * (row_bytes(dim) + row_bytes(_SCALARS))
    tiles = 96 * stripes_for(words) ** 2  # their bounds, and their parts in two orders
    return rows + tiles + threads * 48 * PART_PAIRS  # pairs, and two parts' examples


class Glove:
    """The constructor counts the co-occurrences, in `memory` bytes, into a file in `scratch`."""

    def __init__(
        self,
        encoded: EncodedText,
        vocabulary: Vocabulary,
        settings: TrainingSettings,
        threads: int,
        scratch: Path,
        memory: int,
    ) -> None:
        self._counts = count_cooccurrences(
            encoded, vocabulary, settings.window, threads, scratch, memory
        )
        self._seed, self._weighting = settings.seed, weighting_for(int(vocabulary.counts.sum()))
        self.parts = _parts_of(self._counts)
        self.threads = min(threads, self._counts.stripes)
        pairs = 2 * int(self._counts.bounds[-1])
        self.epoch_size = pairs, "pairs"
        epoch_work = max(1, pairs * row_bytes(settings.dim))
        self.parts_per_job = max(1, len(self.parts) * _JOB_WORK // epoch_work)
        self.untrained_loss = self._untrained_loss()

        size = len(vocabulary.words)
        self.weights: dict[str, Floats] = {}
        self._embeddings: list[Embeddings] = []
        for name in ("words", "contexts"):
            vectors, scalars = allocate(size, settings.dim), allocate(size, _SCALARS)
            self._embeddings.append(Embeddings(as_rows(vectors), scalars, as_rows(scalars)))
            self.weights[name] = vectors[:, : settings.dim]
            self.weights[f"scalars_of_{name}"] = scalars[:, :_SCALARS]

    def init_weights(self) -> None:
        """Random vectors of about the same small norm, whatever their dimension."""
        random = np.random.default_rng(self._seed)
        for matrix in (self.weights["words"], self.weights["contexts"]):
            width = np.float32(_INITIAL_NORM * np.sqrt(12 / matrix.shape[1]))
            for part in slices(len(matrix), 256):
                matrix[part] = (random.random(matrix[part].shape, np.float32) - 0.5) * width
        for embeddings in self._embeddings:
            embeddings.scalars[:, BIAS], embeddings.scalars[:, GRADSQ] = 0, _INITIAL_GRADSQ

    def train_job(self, job: Job) -> LossStats:
        random, stats = np.random.default_rng(job.seed), LossStats()
        rates = np.linspace(*job.rates, len(job.parts), endpoint=False, dtype=np.float32)
        products = np.zeros(3 * LANES, np.float32)[LANES:]  # in a cache line of the thread's own
        for part, rate in zip(job.parts.tolist(), rates, strict=True):
            examples = self._draw(part, random)
            loss = train_glove(examples, self._embeddings[0], self._embeddings[1], rate, products)
            stats += LossStats(part[1] - part[0], len(examples), loss)
        return stats

    def word_vectors(self) -> Floats:
        """Add each word's context vector to its own, which ends training."""
        words, contexts = self.weights["words"], self.weights["contexts"]
        for part in slices(len(words)):
            words[part] += contexts[part]
        return words

    def _draw(self, part: list[int], random: np.random.Generator) -> NDArray[np.void]:
        start, stop, number, is_mirrored = part
        stripes = self._counts.stripes
        tile = Tile(*divmod(number, stripes), stripes, bool(is_mirrored))
        return draw_examples(self._counts.read(start, stop), tile, self._weighting, random)

    def _untrained_loss(self) -> float:
        """The loss of predicting zero. It has a floor, since it is 0 where every count is 1."""
        random, loss, count = np.random.default_rng(0), 0.0, 0
        for part in random.permutation(len(self.parts))[:_SAMPLED_PARTS]:
            examples = self._draw(self.parts[part].tolist(), random)
            loss += float(np.sum(examples["weight"] * examples["target"] ** 2))
            count += len(examples)
        return max(loss / max(1, count), _MIN_UNTRAINED_LOSS)


def weighting_for(words: int) -> Weighting:
    """x_max grows with the text: it is 6 for a million words, and near the paper's 100 for 5e9."""
    return Weighting(x_max=max(1.0, words ** (1 / 3) / _X_MAX_DIVISOR), min_weight=MIN_WEIGHT)


def _parts_of(counts: Cooccurrences) -> NDArray[np.int64]:
    """(parts, 4): where their pairs start and stop, their tile, and whether it is mirrored."""
    cuts = np.union1d(counts.bounds, np.arange(0, counts.bounds[-1], PART_PAIRS))
    starts, stops = cuts[:-1], cuts[1:]
    tiles = np.searchsorted(counts.bounds, starts, "right") - 1
    ways = [np.column_stack([starts, stops, tiles, np.full_like(tiles, way)]) for way in (0, 1)]
    return np.concatenate(ways)
