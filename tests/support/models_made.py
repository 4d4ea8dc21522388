"""Small models whose every number is known."""

from dataclasses import replace

import numpy as np

from motvec import Vectors
from motvec.vectors.ngrams import Ngrams
from motvec.vectors.queries import contents_of, from_contents

WORDS = ["le", "été", "cœur", "l'eau", "fromage", "fromages", "trône", "carte_grise", "</s>"]
UNSEEN = ["fromagerie", "étés", "cœurs", "ç"]


def with_ngrams(dim=8, buckets=997, words=WORDS):
    """As training leaves them: float16 rows, which buckets share or lack."""
    draw = np.random.default_rng(0)
    counts = range(10 * len(words), 0, -10)
    plain = Vectors(words, draw.normal(size=(len(words), dim)), counts=counts)
    rows = np.maximum(draw.integers(-100, 300, buckets), -1).astype(np.int32)
    ngrams = Ngrams(2, 5, buckets, rows, draw.normal(size=(300, dim)).astype(np.float16))
    return from_contents(replace(contents_of(plain), ngrams=ngrams))
