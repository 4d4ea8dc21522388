"""From a model and the vectors that a domain's text has trained to the adapted model."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motvec.training.vocabulary import Vocabulary
from motvec.vectors.contents import Contents, Floats, row_norms, slices
from motvec.vectors.quantized import QuantizedMatrix

Rows = NDArray[np.int64]

_INERTIA = 2  # a word this many times more frequent here than before keeps half of its move
_EVIDENCE = 10  # and one seen here only this many times keeps half of that
_FEW_NEW = 20  # the mean of so few words is as much their meaning as a drift


def merged(
    old: Contents, vocabulary: Vocabulary, rows: Rows, trained: dict[str, Floats]
) -> Contents:
    """The model's words in their order, and then the new ones.

    `rows` has the model's row of each trained word, or -1.
    """
    is_new = rows < 0
    words = old.words + [vocabulary.words[row] for row in np.flatnonzero(is_new)]
    targets = np.where(is_new, len(old.words) + np.cumsum(is_new) - 1, rows)
    shares = np.where(is_new, 1, _shares(old, vocabulary, rows)).astype(np.float32)
    _, firsts = np.unique(targets, return_index=True)  # of several spellings, the most frequent

    def moved(before: Floats | QuantizedMatrix, after: Floats) -> Floats:
        matrix = np.zeros((len(words), before.shape[1]), np.float32)
        matrix[: len(before)] = before[:]
        for part in slices(len(firsts)):
            chosen, into = firsts[part], targets[firsts[part]]
            matrix[into] += shares[chosen, None] * (after[chosen] - matrix[into])
        return matrix

    matrix, counts = moved(old.matrix, trained["inputs"]), None
    _settle_in(matrix, len(old.words), rows, vocabulary.counts)
    if old.counts is not None:
        counts = np.pad(old.counts, (0, len(words) - len(old.words)))
        np.add.at(counts, targets, vocabulary.counts)
    outputs = None if old.outputs is None else moved(old.outputs, trained["outputs"])
    return replace(
        old,
        words=words,
        matrix=matrix,
        norms=row_norms(matrix),
        counts=counts,
        outputs=outputs,
        shrunk_from=None,
        about={key: old.about[key] for key in ("credit", "licence") if key in old.about},
    )


def _shares(old: Contents, vocabulary: Vocabulary, rows: Rows) -> NDArray[np.float64]:
    """How much of its move a word keeps: the more, the more it is a word of this domain."""
    here, before = vocabulary.counts / vocabulary.counts.sum(), old.frequencies()[rows]
    shares: NDArray[np.float64] = here / (here + _INERTIA * before)
    return shares * vocabulary.counts / (vocabulary.counts + _EVIDENCE)


def _settle_in(matrix: Floats, first_new: int, rows: Rows, counts: NDArray[np.int64]) -> None:
    """Centre the new words on the old ones that are as frequent here.

    Training moves all words the same way. The old ones are held back, so that the new ones would
    be left on an island, with only each other for neighbours.
    """
    new = matrix[first_new:]
    peers = rows[(rows >= 0) & (counts >= counts[rows < 0].min(initial=counts.max() + 1))]
    if len(peers):
        new -= len(new) / (len(new) + _FEW_NEW) * (new.mean(axis=0) - matrix[peers].mean(axis=0))
