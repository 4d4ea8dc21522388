"""GloVe (Pennington, Socher and Manning, 2014): vectors whose products fit log co-occurrences."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motvec.training.checkpoints import Tally
from motvec.training.epochs import Job
from motvec.training.glove.cooccurrence import Cooccurrences, count_cooccurrences, stripes_for
from motvec.training.glove.kernel import (
    BIAS,
    SQUARES,
    Side,
    Tile,
    Weighting,
    draw_examples,
    train_glove,
)
from motvec.training.ids.encoding import Encoded
from motvec.training.jit.allocation import allocate, row_bytes
from motvec.training.jit.simd import LANES, as_rows
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import Vocabulary
from motvec.vectors.contents import Floats, slices

# Most pairs weigh far less than this. Drawing them by weight leaves under a quarter of the steps.
_LEAST_WEIGHT = 0.3
_ROOT_PER_FULL = 16  # x_max is the cube root of the number of words, over this
_FIRST_LENGTH = 0.1  # of a vector
_FIRST_SQUARES = 1.0  # AdaGrad's sum, as in Stanford's GloVe
_LEAST_UNTRAINED_LOSS = 1.0
_PART_PAIRS = 1 << 18  # a larger tile is cut up, which bounds a thread's memory
_JOB_WORK = 1 << 31  # pairs times a row's bytes, which bounds the wait after Ctrl-C
_PROBED_PARTS = 256  # from which the untrained loss is estimated
_SCALARS = 2


def training_bytes(words: int, dim: int, threads: int) -> int:
    """What training takes. Counting is over by then, and has given its buffers back."""
    rows = 2 * words * (row_bytes(dim) + row_bytes(_SCALARS))
    tiles = 96 * stripes_for(words) ** 2  # their bounds, and their parts in two orders
    return rows + tiles + threads * 48 * _PART_PAIRS  # pairs, and two parts' examples


class Glove:
    """Making one counts the pairs, in `memory` bytes, into a file that stays in `scratch`."""

    def __init__(
        self,
        encoded: Encoded,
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
        self.work_of_epoch = pairs, "pairs"
        epoch_work = max(1, pairs * row_bytes(settings.dim))
        self.job_parts = max(1, len(self.parts) * _JOB_WORK // epoch_work)
        self.untrained_loss = self._untrained_loss()

        size = len(vocabulary.words)
        self.weights: dict[str, Floats] = {}
        self._sides: list[Side] = []
        for name in ("words", "contexts"):
            vectors, scalars = allocate(size, settings.dim), allocate(size, _SCALARS)
            self._sides.append(Side(as_rows(vectors), scalars, as_rows(scalars)))
            self.weights[name] = vectors[:, : settings.dim]
            self.weights[f"scalars_of_{name}"] = scalars[:, :_SCALARS]

    def randomise(self) -> None:
        """Vectors start short, at about the same length whatever their dimension."""
        random = np.random.default_rng(self._seed)
        for matrix in (self.weights["words"], self.weights["contexts"]):
            width = np.float32(_FIRST_LENGTH * np.sqrt(12 / matrix.shape[1]))
            for part in slices(len(matrix), 256):
                matrix[part] = (random.random(matrix[part].shape, np.float32) - 0.5) * width
        for side in self._sides:
            side.scalars[:, BIAS], side.scalars[:, SQUARES] = 0, _FIRST_SQUARES

    def work(self, job: Job) -> Tally:
        random, tally = np.random.default_rng(job.seed), Tally()
        rates = np.linspace(*job.rates, len(job.parts), endpoint=False, dtype=np.float32)
        products = np.zeros(3 * LANES, np.float32)[LANES:]  # in a cache line of the thread's own
        for part, rate in zip(job.parts.tolist(), rates, strict=True):
            examples = self._draw(part, random)
            loss = train_glove(examples, self._sides[0], self._sides[1], rate, products)
            tally += Tally(part[1] - part[0], len(examples), loss)
        return tally

    def compose(self) -> Floats:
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
        """That of predicting zero, but never next to nothing, as where every count is 1."""
        random, loss, count = np.random.default_rng(0), 0.0, 0
        for part in random.permutation(len(self.parts))[:_PROBED_PARTS]:
            examples = self._draw(self.parts[part].tolist(), random)
            loss += float(np.sum(examples["weight"] * examples["target"] ** 2))
            count += len(examples)
        return max(loss / max(1, count), _LEAST_UNTRAINED_LOSS)


def weighting_for(words: int) -> Weighting:
    """x_max grows with the text: it is 6 for a million words, and near the paper's 100 for 5e9."""
    return Weighting(full=max(1.0, words ** (1 / 3) / _ROOT_PER_FULL), least=_LEAST_WEIGHT)


def _parts_of(counts: Cooccurrences) -> NDArray[np.int64]:
    """(parts, 4): where their pairs start and stop, their tile, and whether it is mirrored."""
    cuts = np.union1d(counts.bounds, np.arange(0, counts.bounds[-1], _PART_PAIRS))
    starts, stops = cuts[:-1], cuts[1:]
    tiles = np.searchsorted(counts.bounds, starts, "right") - 1
    ways = [np.column_stack([starts, stops, tiles, np.full_like(tiles, way)]) for way in (0, 1)]
    return np.concatenate(ways)
