from contextlib import ExitStack
from itertools import combinations, count

import numpy as np
import pytest

import motvec
import topics
from motvec.errors import MotvecError
from motvec.training.checkpoints import Checkpoints
from motvec.training.epochs import run_epochs
from motvec.training.glove import cooccurrence, model
from motvec.training.glove.model import Glove, training_bytes, weighting_for
from motvec.training.ids.encoding import encode
from motvec.training.settings import TrainingSettings
from motvec.training.sources import open_training_text
from motvec.training.vocabulary import choose_vocabulary

pytestmark = pytest.mark.slow

USUAL = {"algorithm": "glove", "dim": 16, "window": 10, "epochs": 10, "learning_rate": 2.0}


class Run:
    def __init__(self, text, scratch, threads=1, memory=1 << 28, **changes):
        self.settings = TrainingSettings(**USUAL | changes)
        self.vocabulary = choose_vocabulary(text, self.settings)
        self.learner = Glove(text, self.vocabulary, self.settings, threads, scratch, memory)
        self.learner.init_weights()

    def train(self, checkpoints=None):
        return run_epochs(
            self.learner, self.settings, checkpoints or Checkpoints(None, {}, None, False)
        )

    def trained_bytes(self, checkpoints=None):
        self.train(checkpoints)
        return self.learner.word_vectors().tobytes()


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(cooccurrence, "MIN_STRIPE_WORDS", 32)  # so that these few words make tiles
    folders = (tmp_path / str(number) for number in count())
    with ExitStack() as stack:

        def start(lines=None, **options):
            material, folder = open_training_text(lines or topics.sentences()), next(folders)
            text = stack.enter_context(encode(material, TrainingSettings().tokenizer, folder))
            return Run(text, folder, **options)

        yield start


@pytest.mark.parametrize("threads", [1, 2])
def test_topics_are_learnt(threads, start):
    """On average only: GloVe learns nothing from two words that never meet."""
    run = start(threads=threads, epochs=40)
    tallies = run.train()
    assert tallies[-1].mean_loss < run.learner.untrained_loss / 100
    vectors = motvec.Vectors(run.vocabulary.words, run.learner.word_vectors())
    known = [(topic, word) for topic, words in topics.TOPICS.items() for word in words]
    within, across = [], []
    for (topic, word), (its_topic, other) in combinations(known, 2):
        (within if topic == its_topic else across).append(vectors.similarity(word, other))
    assert np.mean(within) > np.mean(across) + 0.5


def test_products_and_biases_fit_the_log_counts(start):
    run = start(["un chat dort"] * 100, epochs=200)
    run.train()
    weights = run.learner.weights
    fitted = weights["words"] @ weights["contexts"].T
    fitted += weights["scalars_of_words"][:, :1] + weights["scalars_of_contexts"][:, 0]
    assert run.vocabulary.words == ["un", "chat", "dort"]
    assert np.exp(fitted[~np.eye(3, dtype=bool)]) == pytest.approx(
        [100, 50, 100, 100, 50, 100], rel=0.01
    )
    expected = weights["words"] + weights["contexts"]
    assert np.array_equal(run.learner.word_vectors(), expected)


def test_tiles_cut_into_parts_give_the_same_examples(start, monkeypatch):
    monkeypatch.setattr(model, "MIN_WEIGHT", 0.0)
    whole = start(epochs=1, learning_rate=1e-9)
    monkeypatch.setattr(model, "PART_PAIRS", 7)
    cut = start(epochs=1, learning_rate=1e-9)
    assert np.diff(cut.learner.parts[:, :2]).max() == 7
    (expected,), (found,) = whole.train(), cut.train()
    assert found.done == cut.learner.epoch_size[0]
    assert found.predictions == expected.predictions
    assert found.loss == pytest.approx(expected.loss, rel=1e-6)
    assert whole.learner.untrained_loss == pytest.approx(expected.mean_loss, rel=0.01)


def test_one_thread_and_a_seed_give_the_same_bytes(start):
    first = start().trained_bytes()
    assert start(memory=1).trained_bytes() == first
    assert start(seed=2).trained_bytes() != first
    assert start(learning_rate=1.0).trained_bytes() != first


def test_a_stopped_run_counts_again_and_ends_with_the_same_bytes(start, tmp_path):
    def checkpoints():
        return Checkpoints(tmp_path, {"learning_rate": 2.0, "epochs": 10}, 0, False)

    stopped, jobs = start(epochs=3), count()
    train_job = stopped.learner.train_job

    def work_for_a_while(job):
        if next(jobs) == 8:
            raise InterruptedError
        return train_job(job)

    stopped.learner.train_job = work_for_a_while
    with pytest.raises(InterruptedError):
        stopped.train(checkpoints())
    resumed = start(epochs=3, memory=1)
    for matrix in resumed.learner.weights.values():
        matrix[:] = np.nan
    assert resumed.trained_bytes(checkpoints()) == start(epochs=3).trained_bytes()


@pytest.mark.parametrize("rate", [50.0, 9e5])
def test_too_high_a_rate_is_seen_to_diverge(rate, start):
    with pytest.raises(MotvecError, match="diverged in epoch 1"):
        start(learning_rate=rate).train()


@pytest.mark.parametrize("dim", [1, 16, 300])
@pytest.mark.parametrize(
    "lines", [["un chat"], ["le chat voit le chien"], ["zéro " * 5000, "un"], topics.sentences(30)]
)
def test_an_odd_little_text_is_not_taken_to_diverge(lines, dim, start):
    run = start(lines, dim=dim, min_count=1)
    assert run.train()[-1].mean_loss < run.learner.untrained_loss


def test_a_text_with_no_pair_is_refused(start):
    with pytest.raises(MotvecError, match="nothing to learn"):
        start([["chat"], ["chien"]] * 5).train()


def test_x_max_grows_with_the_text():
    found = [weighting_for(words).x_max for words in (10, 10**6, 52 * 10**6, 5 * 10**9)]
    assert found == pytest.approx([1, 6.25, 23.3, 106.9], abs=0.1)


def test_a_word_takes_two_padded_rows_and_two_cache_lines():
    assert training_bytes(100_001, 300, 2) - training_bytes(100_000, 300, 2) == 2 * (304 * 4 + 64)
