"""Better vectors from the same training: both layers are used, and kindred spellings draw closer.

The constants were chosen by experiment; docs/figures.md says on what.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from motvec.training.word2vec.subwords import cut_into_pieces
from motvec.vectors.contents import Floats, slices, unit
from motvec.vectors.ngrams import BUCKETS, Ngrams

_TYPICAL_WORDS = 40_000  # the most frequent, on which means and axes are estimated
_RARE_SHARE = 0.5  # of its output vector, that the rarest word's input vector takes in
_RARE_COUNT = 300  # a word seen this often takes in half as much
# What a word's n-grams weigh beside it, by the text's size: with less text, spelling tells more.
_NGRAM_WEIGHTS = {1e6: 3.0, 3e7: 2.0}
_COLUMNS = 32  # at a time, which bounds the memory that fitting n-grams takes


def blend_layers(inputs: Floats, outputs: Floats, counts: NDArray[np.int64]) -> None:
    """Replace the inputs by both layers side by side, centred, on their main axes.

    Side by side, the layers are two opinions on which words stand for each other. Added, they also
    bring together words that occur together, which is most of what is known of a rare one.
    """
    means = [layer.mean(axis=0, dtype=np.float64).astype(np.float32) for layer in (inputs, outputs)]
    shares = (_RARE_SHARE * _RARE_COUNT / (_RARE_COUNT + counts)).astype(np.float32)

    def side_by_side(part: slice) -> Floats:
        own, other = unit(inputs[part] - means[0]), unit(outputs[part] - means[1])
        return np.hstack([own + shares[part, None] * other, other])

    typical = map(side_by_side, slices(min(len(inputs), _TYPICAL_WORDS)))
    _, axes = np.linalg.eigh(sum(rows.T @ rows for rows in typical))
    main = np.ascontiguousarray(axes[:, ::-1][:, : inputs.shape[1]])
    for part in slices(len(inputs)):
        inputs[part] = unit(side_by_side(part) @ main)


def fit_ngrams(
    matrix: Floats, words: list[str], lengths: tuple[int, int], text_words: int
) -> Ngrams:
    """Give each n-gram the mean of the words that hold it, and add to each word that of its own."""
    pieces, bucket_rows = cut_into_pieces(words, *lengths)
    weight = float(np.interp(text_words, list(_NGRAM_WEIGHTS), list(_NGRAM_WEIGHTS.values())))
    shares = csr_array((pieces.shares, pieces.rows, pieces.starts))
    trust = 1 / (1 + np.bincount(pieces.rows)).astype(np.float32)  # less for an n-gram of few words
    holders = csr_array((trust[pieces.rows], shares.indices, shares.indptr)).T
    for part in slices(len(matrix)):
        matrix[part] = unit(matrix[part])
    table = np.empty((len(trust), matrix.shape[1]), np.float16)
    for columns in slices(matrix.shape[1], _COLUMNS):
        table[:, columns] = means = weight * (holders @ matrix[:, columns])
        matrix[:, columns] += shares @ means
    return Ngrams(*lengths, BUCKETS, bucket_rows, table)
