"""Post-processing: merge the input and output layers by PCA, then mix in character n-gram means.

The constants were tuned by experiment: see docs/method/figures.md.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec.training.jit.compiling import compiled
from motvec.training.word2vec.subwords import build_subwords
from motvec.vectors.arrays import Floats, slices, unit
from motvec.vectors.ngrams import BUCKETS, Ngrams

_PCA_WORDS = 40_000  # the most frequent, from which the principal components are estimated
_OUTPUT_WEIGHT = 0.5  # of the output vector that is added to the rarest words' input vector
_RARE_COUNT = 300  # the count at which that weight is halved
# The weight of a word's n-grams, by the text's size: with less text, spelling matters more.
_NGRAM_WEIGHTS = {1e6: 3.0, 3e7: 2.0}
_COLUMNS = 32  # at a time, which bounds the memory that fitting n-grams takes


def merge_layers(inputs: Floats, outputs: Floats, counts: NDArray[np.int64]) -> None:
    """Replace the inputs by the PCA projection of both layers, centred and concatenated.

    Concatenation gives two estimates of which words can replace each other. Adding the output
    vector also brings together words that co-occur, which is most of what is known of a rare word.
    """
    means = [layer.mean(axis=0, dtype=np.float64).astype(np.float32) for layer in (inputs, outputs)]
    weights = (_OUTPUT_WEIGHT * _RARE_COUNT / (_RARE_COUNT + counts)).astype(np.float32)

    def concatenated(part: slice) -> Floats:
        own, other = unit(inputs[part] - means[0]), unit(outputs[part] - means[1])
        return np.hstack([own + weights[part, None] * other, other])

    frequent = map(concatenated, slices(min(len(inputs), _PCA_WORDS)))
    _, axes = np.linalg.eigh(sum(rows.T @ rows for rows in frequent))
    components = np.ascontiguousarray(axes[:, ::-1][:, : inputs.shape[1]])
    for part in slices(len(inputs)):
        inputs[part] = unit(concatenated(part) @ components)


def fit_ngrams(
    matrix: Floats, words: list[str], lengths: tuple[int, int], text_words: int
) -> Ngrams:
    """Set each n-gram to the mean of its words, then add to each word the mean of its n-grams."""
    weight = float(np.interp(text_words, list(_NGRAM_WEIGHTS), list(_NGRAM_WEIGHTS.values())))
    for part in slices(len(matrix)):
        matrix[part] = unit(matrix[part])
    return ngram_means(matrix, words, lengths, weight, is_added=True)


def ngram_means(
    matrix: Floats,
    words: list[str],
    lengths: tuple[int, int],
    weight: float = 1,
    is_added: bool = False,
) -> Ngrams:
    subwords, bucket_rows = build_subwords(words, *lengths)
    word_rows = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(subwords.starts))
    # The added 1 shrinks the mean of an n-gram that few words have.
    shares = (1 / (1 + np.bincount(subwords.rows)).astype(np.float32))[subwords.rows]
    table = np.empty((subwords.rows.max() + 1, matrix.shape[1]), np.float16)
    for columns in slices(matrix.shape[1], _COLUMNS):
        block = matrix[:, columns].copy()
        means = np.zeros((len(table), block.shape[1]), np.float32)
        _add_rows(means, subwords.rows, block, word_rows, shares)
        means *= weight
        table[:, columns] = means
        if is_added:
            block[:] = 0
            _add_rows(block, word_rows, means, subwords.rows, subwords.weights)
            matrix[:, columns] += block
    return Ngrams(*lengths, BUCKETS, bucket_rows, table)


@compiled
def _add_rows(target: Any, target_rows: Any, source: Any, source_rows: Any, weights: Any) -> None:
    """Add to `target` the product of a sparse matrix, in coordinate form, with `source`."""
    for entry in range(len(weights)):
        into, row, weight = target[target_rows[entry]], source[source_rows[entry]], weights[entry]
        for column in range(len(row)):
            into[column] += weight * row[column]
