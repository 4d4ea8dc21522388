"""Fit a vector and a weight for each word, so that their sums point as the teacher's vectors do."""

from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from motvec import progress
from motvec.vectors.arrays import Floats, principal_axes, rescaled, row_norms, slices
from motvec.vectors.sparse import SparseMatrix

_DIM = 180
_WHITENING = 0.25  # a power of the variances; 0.5 would make them all equal
_RIDGE = 0.05
_STEPS = 40
_LEARNING_RATE = 0.1
_WEIGHT_DECAY = 0.1


class Taught(NamedTuple):
    vectors: Floats  # (words, dim), of length 1; the first axes matter most
    gains: Floats  # (words,): the factor by which the teacher would change each word's weight


def fit(
    own: Floats,
    weights: Floats,
    bags: SparseMatrix,
    of_words: Floats,
    of_sentences: Floats,
    device: str,
) -> Taught:
    """`of_words` is the teacher's answer for the first words, and `of_sentences` for the bags."""
    axes, variances = principal_axes(of_sentences, _DIM)
    targets = rescaled(of_sentences @ (axes * variances**-_WHITENING))
    start = _linear_start(own, weights, bags, of_words, targets)
    vectors, lengths = _descend(rescaled(start.copy()), row_norms(start), bags, targets, device)
    gains = lengths * row_norms(vectors) / weights
    gains /= np.median(gains) or 1
    return Taught(rescaled(vectors), gains.astype(np.float32))


def _linear_start(
    own: Floats, weights: Floats, bags: SparseMatrix, of_words: Floats, targets: Floats
) -> Floats:
    """A regression on what both sides know of a word. Words in no sentence keep this guess."""
    guesses = own @ _ridge(own[: len(of_words)], of_words)
    guesses[: len(of_words)] = of_words
    features = np.hstack([rescaled(guesses), own])
    features *= np.sqrt(weights)[:, None]
    start: Floats = features @ _ridge(rescaled(bags @ features), targets)
    return start


def _ridge(inputs: Floats, outputs: Floats) -> Floats:
    gram = sum((inputs[part].T @ inputs[part]).astype(np.float64) for part in slices(len(inputs)))
    penalty = _RIDGE * np.mean(np.diag(gram)) * np.eye(inputs.shape[1])
    return np.asarray(np.linalg.solve(gram + penalty, inputs.T @ outputs), np.float32)


def _descend(
    vectors: Floats, lengths: Floats, bags: SparseMatrix, targets: Floats, device: str
) -> tuple[Floats, Floats]:
    """Adam on the cosines of all the sentences, with a penalty on leaving the start."""
    used, columns = np.unique(bags.columns, return_inverse=True)
    offsets = np.searchsorted(bags.rows, np.arange(len(targets)))
    start, scales, wanted, words, firsts = (
        torch.from_numpy(array).to(device)
        for array in (vectors[used], lengths[used, None], targets, columns, offsets)
    )
    moves, log_gains = (torch.zeros_like(each, requires_grad=True) for each in (start, scales))
    slower = {"params": [moves], "lr": _LEARNING_RATE / start.shape[1] ** 0.5}
    optimizer = torch.optim.Adam([slower, {"params": [log_gains]}], _LEARNING_RATE)
    with progress.task("Fitting the words", _STEPS, "steps") as advance:
        for _ in range(_STEPS):
            table = (start + moves) * (scales * log_gains.exp())
            sums = functional.embedding_bag(words, table, firsts, mode="sum")
            penalty = _WEIGHT_DECAY * (moves.square().sum() + log_gains.square().sum())
            optimizer.zero_grad()
            torch.autograd.backward(penalty - (functional.normalize(sums) * wanted).sum())
            optimizer.step()
            advance(1)
    vectors[used] += moves.detach().cpu().numpy()
    lengths[used] *= log_gains.detach().exp().cpu().numpy()[:, 0]
    return vectors, lengths
