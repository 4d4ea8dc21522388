import numpy as np
import pytest

from motvec.training import simd
from motvec.training.cbow import train_cbow
from motvec.training.examples import STRIDE, draw_examples
from motvec.training.settings import Settings
from motvec.training.steps import new_desk
from motvec.training.vocabulary import Tables, Vocabulary
from motvec.training.weights import Weights, merge, redirect

WORDS = 400
RATES = (0.05, 0.02)


def twin(inputs, outputs, examples):
    """CBOW with negative sampling, as the formulas read."""
    words, first, stop, noise, _, negative = examples
    loss = 0.0
    for t, rate in enumerate(np.linspace(*RATES, len(first), endpoint=False)):
        context = np.r_[words[first[t] : t], words[t + 1 : stop[t]]]
        drawn = noise[t::STRIDE][:negative]
        rows = np.r_[words[t], drawn[drawn != words[t]]]
        labels = np.r_[1, np.zeros(len(rows) - 1)]

        hidden = inputs[context].mean(axis=0)
        scores = outputs[rows] @ hidden
        chances = 1 / (1 + np.exp(-scores))
        loss += np.logaddexp(0, np.where(labels, -scores, scores)).sum()
        steps = rate * (labels - chances) * (abs(scores) < 6)
        np.add.at(inputs, context, steps @ outputs[rows])
        np.add.at(outputs, rows, np.outer(steps, hidden))
    return loss


def start(settings, threads=1, scale=1.0):
    """Random weights, and examples in which words often repeat within a window and in noise."""
    random = np.random.default_rng(0)
    ids = np.r_[np.minimum(random.zipf(1.3, 600), WORDS) - 1, 0].astype(np.int32)
    always = np.full(WORDS, 2**32 - 1, np.uint32)
    alias = np.column_stack([always // 2, np.arange(WORDS, dtype=np.uint32) % 3])
    tables = Tables(np.arange(WORDS, dtype=np.int32), always, alias)
    counts = 10_000 // np.arange(1, WORDS + 1)
    weights = Weights(
        Vocabulary(words=["mot"] * WORDS, counts=counts, tables=tables), settings, threads
    )
    for matrix in (weights.inputs, weights.outputs):
        matrix[:] = random.normal(0, scale * settings.dim**-0.25, matrix.shape)
    return weights, draw_examples(ids, tables, settings, random)[0]


def train(weights, examples, settings, thread=0):
    copies, matrices = weights.copies[thread], (weights.input_rows, weights.output_rows)
    examples = examples._replace(words=examples.words.copy(), noise=examples.noise.copy())
    redirect(examples.words, copies)
    redirect(examples.noise, copies)
    for matrix in matrices:
        merge(matrix, copies, copies.rows)
    loss = train_cbow(*matrices, examples, RATES, copies, new_desk(settings))
    for matrix in matrices:
        merge(matrix, copies, copies.rows)
    return loss


@pytest.mark.parametrize(
    ("dim", "window", "negative", "threads"),
    [(300, 5, 5, 1), (300, 20, 5, 2), (10, 1, 1, 1), (24, 3, 15, 4), (500, 5, 5, 1)],
)
def test_kernel_agrees_with_its_twin(dim, window, negative, threads):
    settings = Settings(dim=dim, window=window, negative=negative)
    weights, examples = start(settings, threads, scale=0.5)
    before = [matrix.astype(np.float64) for matrix in (weights.inputs, weights.outputs)]
    expected = [matrix.copy() for matrix in before]
    expected_loss = twin(*expected, examples)

    loss = train(weights, examples, settings, thread=threads - 1)

    assert loss == pytest.approx(expected_loss, rel=1e-3)
    for found, wanted, old in zip((weights.inputs, weights.outputs), expected, before, strict=True):
        # The kernel reads the sigmoid from a table, which is good to about 0.3%.
        assert np.linalg.norm(found - wanted) < 0.01 * np.linalg.norm(wanted - old)


def test_a_huge_score_costs_its_full_loss_and_teaches_nothing():
    settings = Settings(dim=10, window=1, negative=1)
    weights, examples = start(settings)
    weights.inputs[:], weights.outputs[:] = 1, -2  # every score is -20
    assert train(weights, examples, settings) == pytest.approx(20 * len(examples.first))
    assert (weights.inputs == 1).all()
    assert (weights.outputs == -2).all()


def test_weights_that_are_not_numbers_show_in_the_loss():
    settings = Settings(dim=10)
    weights, examples = start(settings)
    weights.outputs[examples.words[0]] = np.nan
    assert np.isnan(train(weights, examples, settings))


def test_changes_of_two_threads_add_up():
    weights, _ = start(Settings(dim=10), threads=2)
    rows, before = weights.input_rows, weights.inputs.copy()
    for copies in weights.copies:
        merge(rows, copies, copies.rows)
    for change, copies in zip((1, 2), weights.copies, strict=True):
        rows["values"][copies.start + 7] += change
    for copies in weights.copies:
        merge(rows, copies, copies.rows)
    before[7] += 3
    np.testing.assert_allclose(weights.inputs, before, atol=1e-6)


def test_rows_off_the_cache_lines_are_refused():
    with pytest.raises(ValueError, match="cache lines"):
        simd.as_rows(np.zeros((4, 10), np.float32))
