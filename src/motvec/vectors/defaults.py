"""Defaults and limits, kept apart so that `motvec --help` need not import NumPy."""

from typing import Literal

TOP = 10

MAP_TOP = 200  # with 8 clusters, the paper's Figure 2
MAP_CLUSTERS = 8
MAX_MAP_TOP = 1000  # exact t-SNE is quadratic in this
MAX_MAP_CLUSTERS = 50

Format = Literal[
    "motvec", "word2vec-bin", "word2vec-text", "glove", "fasttext-bin", "projector", "model2vec"
]
Dtype = Literal["float32", "float16", "int8"]
