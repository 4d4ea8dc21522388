"""Each kernel of negative sampling beside its NumPy twin, which reads as the formulas do."""

from types import SimpleNamespace

import numpy as np
import pytest

from motvec.training.jit import simd
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import SamplingTables, Vocabulary
from motvec.training.word2vec.examples import BLOCK, STRIDE, draw_examples
from motvec.training.word2vec.local_copies import TICK, sync, sync_schedule
from motvec.training.word2vec.model import Word2Vec
from motvec.vectors.ngrams import BUCKETS, buckets_of

pytestmark = pytest.mark.slow

WORDS = 3000  # more than a thread keeps copies of
RATES = (0.05, 0.02)


class Twin:
    def __init__(self, weights, examples, settings, rates):
        self.inputs, self.outputs, self.positions = (m.astype(float) for m in weights.values())
        self.examples, self.settings, self.rates = examples, settings, rates
        self.words, self.loss, self.draws = examples.words, 0.0, 0

    def run(self):
        method = "positional" if self.settings.positions else self.settings.algorithm
        for low, start, stop, high, radius in self.examples.blocks.tolist():
            self.rate = np.interp(start, [0, self.examples.length], self.rates)
            contexts = {
                t: np.r_[max(low, t - radius) : t, t + 1 : min(high, t + radius + 1)]
                for t in range(start, stop)
            }
            getattr(self, method)(contexts)
        return self

    def cbow(self, contexts):
        means = {t: self.inputs[self.words[context]].mean(0) for t, context in contexts.items()}
        for t, context in contexts.items():
            np.add.at(self.inputs, self.words[context], self.predict(means[t], t))

    def skipgram(self, contexts):
        for t, context in contexts.items():
            for other in context:
                self.inputs[self.words[t]] += self.predict(self.inputs[self.words[t]], other)

    def positional(self, contexts):
        for t, context in contexts.items():
            rows, length = self.words[context], context - t + self.settings.window - (context > t)
            step = self.predict((self.positions[length] * self.inputs[rows]).mean(0), t)
            if t % BLOCK == 0:
                self.positions[length] += 0.3 * step * self.inputs[rows]
            np.add.at(self.inputs, rows, step * self.positions[length])

    def predict(self, hidden, pos):
        word, drawn = self.words[pos], self.examples.negatives[self.draws :: STRIDE]
        drawn, self.draws = drawn[: self.settings.negative], self.draws + 1
        rows = np.r_[word, drawn[drawn != word]]
        labels = np.r_[1, np.zeros(len(rows) - 1)]
        scores = self.outputs[rows] @ hidden
        self.loss += np.logaddexp(0, np.where(labels, -scores, scores)).sum()
        gradient = np.zeros_like(hidden)
        for row, step in zip(rows, self.rate * (labels - 1 / (1 + np.exp(-scores))), strict=True):
            gradient += step * self.outputs[row]
            self.outputs[row] += step * hidden
        return gradient


def start(settings, threads=1):
    """Random weights, and lines in which words often repeat within a window and in noise."""
    random = np.random.default_rng(0)
    ids = np.r_[1 + (random.zipf(1.3, 900) - 1) * 7 % WORDS, 0].astype(np.int32)
    ids[random.integers(900, size=25)] = 0
    lookup = np.array([(-1, -1)] + [(row, 2**31 - 1) for row in range(WORDS)], np.int32)
    alias = np.array([(2**31, row % 3) for row in range(WORDS)], np.uint32)
    counts, tables = 100_000 // np.arange(1, WORDS + 1), SamplingTables(lookup, alias)
    words = [f"mot{row}é" for row in range(WORDS)]
    vocabulary = Vocabulary(words=words, counts=counts, kept=counts * 1.0, tables=tables)
    model = Word2Vec(SimpleNamespace(spans=[None] * 9), vocabulary, settings, threads)
    for name, matrix in model.weights.items():
        spread = 0.2 if name == "positions" else 0.5 * settings.dim**-0.25
        matrix[:] = random.normal(name == "positions", spread, matrix.shape)
    return model, draw_examples(ids, tables, settings, random), words


def assert_same_change(found, wanted, old, tolerance=0.01):
    # The kernels read the sigmoid from a table, which is good to about 0.4%.
    assert np.linalg.norm(found - wanted) <= tolerance * np.linalg.norm(wanted - old)


METHODS = [{}, {"algorithm": "skipgram"}, {"positions": True}]


@pytest.mark.parametrize("method", METHODS, ids=str)
@pytest.mark.parametrize(
    ("dim", "window", "negative", "threads"),
    [(300, 5, 11, 1), (300, 20, 11, 2), (24, 1, 5, 1), (24, 3, 5, 4)],
)
def test_kernel_agrees_with_its_twin(method, dim, window, negative, threads):
    settings = TrainingSettings(dim=dim, window=window, negative=negative, **method)
    model, examples, _ = start(settings, threads)
    before = [matrix.copy() for matrix in model.weights.values()]
    twin = Twin(model.weights, examples, settings, RATES).run()

    assert model.train_examples(examples, RATES, threads - 1) == pytest.approx(twin.loss, rel=1e-3)
    assert twin.draws == examples.predictions
    wanted = twin.inputs, twin.outputs, twin.positions
    for matrices in zip(model.weights.values(), wanted, before, strict=True):
        assert_same_change(*matrices)


@pytest.mark.parametrize("method", METHODS, ids=str)
@pytest.mark.parametrize("window", [2, 20])
def test_ngrams_agree_with_their_twin(method, window):
    """A word is the mean of its own row and its n-grams', and its step goes to each of them.

    The kernel hands steps back late, which at this low rate makes no difference.
    """
    settings, rates = TrainingSettings(dim=24, window=window, ngrams=(3, 5), **method), (1e-4, 1e-4)
    model, examples, words = start(settings, threads=2)
    starts, buckets = buckets_of(words, 3, 5, BUCKETS)
    rows = np.split(model.ngrams().rows[buckets], starts[1:-1])
    rows = [np.r_[word, own] for word, own in enumerate(rows)]
    before = model.weights["inputs"].astype(float)
    means = np.array([before[own].mean(axis=0) for own in rows])
    twin = Twin(model.weights | {"inputs": means}, examples, settings, rates).run()
    wanted = before.copy()
    for own, step in zip(rows, twin.inputs - means, strict=True):
        wanted[np.unique(own)] += step

    assert (examples.words >= 2048).any()  # rare words too
    assert model.train_examples(examples, rates, 1) == pytest.approx(twin.loss, rel=5e-3)
    assert_same_change(model.weights["inputs"], wanted, before, 0.05)
    rare = np.unique(examples.words[examples.words >= 2048])
    assert_same_change(model.weights["inputs"][rare], wanted[rare], before[rare], 0.05)
    trained = model.weights["inputs"].copy()
    np.testing.assert_allclose(
        model.word_vectors(), [trained[own].mean(0) for own in rows], atol=1e-6
    )


def test_inputs_can_be_held_still():
    model, examples, _ = start(TrainingSettings(dim=24))
    inputs, outputs = model.weights["inputs"].copy(), model.weights["outputs"].copy()
    model.train_examples(examples, RATES, 0, freeze_inputs=True)
    assert np.array_equal(model.weights["inputs"], inputs)
    assert not np.array_equal(model.weights["outputs"], outputs)


def test_a_huge_score_costs_its_full_loss_and_teaches_nothing():
    model, examples, _ = start(TrainingSettings(dim=24))
    model.weights["inputs"][:], model.weights["outputs"][:] = 1, -1  # every score is -24
    assert model.train_examples(examples, RATES, 0) == pytest.approx(24 * examples.predictions)
    assert (model.weights["inputs"] == 1).all()
    assert (model.weights["outputs"] == -1).all()


def test_weights_that_are_not_numbers_show_in_the_loss():
    model, examples, _ = start(TrainingSettings(dim=24))
    model.weights["outputs"][examples.words[0]] = np.nan
    assert np.isnan(model.train_examples(examples, RATES, 0))


def test_changes_of_two_threads_add_up():
    model, _, _ = start(TrainingSettings(dim=24), threads=2)
    layers = [model.matrices["inputs"].for_thread(thread, 16) for thread in range(2)]
    wanted = model.weights["inputs"].copy()
    for layer in layers:
        sync(layer, layer.hot)
    for change, layer in zip((1, 2), layers, strict=True):
        layer.matrix["values"][layer.start + 7] += change
    for layer in layers:
        sync(layer, layer.hot)
    wanted[7] += 3
    np.testing.assert_allclose(model.weights["inputs"], wanted, atol=1e-6)


def test_busier_rows_are_merged_more_often():
    uses = np.array([16, 5, 1, 0.9]) / TICK  # a row may go 1, 3, 16 and 17 ticks
    assert sync_schedule(uses, 16)[:6].tolist() == [1, 2, 2, 2, 4, 4]


def test_rows_off_the_cache_lines_are_refused():
    with pytest.raises(ValueError, match="cache lines"):
        simd.as_rows(np.zeros((4, 10), np.float32))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("dim", [7, 16])
def test_first_weights_are_one_stream_whatever_the_threads(threads, dim):
    model, *_ = start(TrainingSettings(dim=dim, seed=5), threads)
    model.init_weights()
    draws = np.random.default_rng(5).random((WORDS, dim), np.float32)
    assert np.array_equal(model.weights["inputs"], (2 * draws - 1) / dim)
