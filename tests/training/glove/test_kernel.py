import numpy as np
import pytest

from motvec.training.glove.cooccurrence import PAIR
from motvec.training.glove.kernel import (
    EXAMPLE,
    Embeddings,
    Tile,
    Weighting,
    draw_examples,
    train_glove,
)
from motvec.training.jit.allocation import allocate
from motvec.training.jit.simd import as_rows

pytestmark = pytest.mark.slow


def plain_glove(examples, vectors, biases, squares, rate):
    """Each array has the words' values, and then the contexts'."""
    loss = 0
    for i, j, target, weight in examples.tolist():
        error = vectors[0, i] @ vectors[1, j] + biases[0, i] + biases[1, j] - target
        loss += weight * error**2
        of_word = weight * error * np.append(vectors[1, j], 1)
        of_context = weight * error * np.append(vectors[0, i], 1)
        for row, gradient in [((0, i), of_word), ((1, j), of_context)]:
            squares[row] += gradient @ gradient
            step = rate * gradient / np.sqrt(squares[row])
            vectors[row] -= step[:-1]
            biases[row] -= step[-1]
    return loss


@pytest.mark.parametrize("dim", [1, 16, 300])
def test_kernel_agrees_with_its_twin(dim):
    random, size = np.random.default_rng(0), 7
    examples = np.empty(200, EXAMPLE)
    examples["word"], examples["context"] = random.integers(size, size=(2, 200))
    examples["target"], examples["weight"] = random.normal(1, 2, 200), random.random(200)
    vectors = random.normal(0, dim**-0.5, (2, size, dim))
    biases, squares = random.normal(size=(2, size)), 1 + random.random((2, size))
    padded, scalars = [allocate(size, dim) for _ in "wc"], [allocate(size, 2) for _ in "wc"]
    for k in range(2):
        padded[k][:, :dim], scalars[k][:, 0], scalars[k][:, 1] = vectors[k], biases[k], squares[k]
    sides = [Embeddings(as_rows(v), s, as_rows(s)) for v, s in zip(padded, scalars, strict=True)]

    loss = train_glove(examples, *sides, np.float32(0.5), np.zeros(3, np.float32))

    assert loss == pytest.approx(plain_glove(examples, vectors, biases, squares, 0.5), rel=1e-4)
    assert np.array(padded)[..., :dim] == pytest.approx(vectors, abs=1e-4)
    assert not np.array(padded)[..., dim:].any()
    assert np.array(scalars)[..., 0] == pytest.approx(biases, abs=1e-4)
    assert np.array(scalars)[..., 1] == pytest.approx(squares, rel=1e-4)


def drawn(pairs, tile, min_weight=0.0, seed=0):
    weighting = Weighting(x_max=16.0, min_weight=min_weight)
    return draw_examples(np.array(pairs, PAIR), tile, weighting, np.random.default_rng(seed))


def test_an_example_has_the_papers_target_and_weight():
    examples = np.sort(drawn([(0, 1, 1), (2, 0, 16), (3, 3, 5e9)], Tile(4, 7, 10, False)))
    expected = [(4, 17, 0, 1 / 8), (24, 7, np.log(16), 1), (34, 37, np.log(5e9), 1)]
    assert np.array(examples.tolist()) == pytest.approx(np.array(expected))


def test_a_mirrored_tile_swaps_the_words_and_leaves_out_the_diagonal():
    examples = drawn([(0, 0, 9), (0, 1, 9)], Tile(4, 4, 10, True))
    assert examples[["word", "context"]].tolist() == [(14, 4)]


def test_light_pairs_keep_their_expected_weight():
    examples = drawn([(0, 0, 1 / 16), (1, 0, 1), (2, 0, 16)] * 50_000, Tile(0, 1, 2, False), 0.25)
    rows = examples["word"] // 2
    assert np.bincount(rows) / 50_000 == pytest.approx([1 / 16, 1 / 2, 1], rel=0.05)
    weights = np.bincount(rows, examples["weight"]) / 50_000
    assert weights == pytest.approx([1 / 64, 1 / 8, 1], rel=0.05)


def test_the_seed_shuffles_whole_examples():
    pairs, tile = [(n, n + 1, n + 1) for n in range(100)], Tile(0, 0, 1, False)
    first, second = drawn(pairs, tile, seed=1), drawn(pairs, tile, seed=2)
    assert np.mean(first["word"] == second["word"]) < 0.1
    assert np.array_equal(np.sort(first), np.sort(second))
    assert np.exp(first["target"]) == pytest.approx(first["context"], rel=1e-5)
