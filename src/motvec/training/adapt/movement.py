"""The words that adaptation moved most, with their neighbours before and after."""

import numpy as np
from numpy.typing import NDArray

from motvec.text.function_words import FUNCTION_WORDS
from motvec.vectors.contents import unit
from motvec.vectors.queries import Vectors
from motvec.vectors.record import MovedWord

_LISTED = 20
_NEIGHBOURS = 6
_CANDIDATES = 3000  # the text's most frequent words: what a rare one does is mostly chance


def most_moved(
    before: Vectors, after: Vectors, rows: NDArray[np.int64], counts: NDArray[np.int64]
) -> list[MovedWord]:
    """`rows` and `counts` are those of the text's words, most frequent first; new ones have -1."""
    found = dict(zip(rows[::-1].tolist(), counts[::-1].tolist(), strict=True))
    known = [row for row in dict.fromkeys(rows[:_CANDIDATES].tolist()) if row >= 0]
    spelt = [row for row in known if _has_a_meaning(before.words[row])]
    cosines = np.einsum("ij,ij->i", unit(before.matrix[spelt]), unit(after.matrix[spelt]))
    return [
        MovedWord(
            word=(word := before.words[spelt[place]]),
            count=found[spelt[place]],
            similarity=round(float(cosines[place]), 4),
            before=[neighbour.word for neighbour in before.similar(word, _NEIGHBOURS)],
            after=[neighbour.word for neighbour in after.similar(word, _NEIGHBOURS)],
        )
        for place in np.argsort(cosines, kind="stable")[:_LISTED].tolist()
    ]


def _has_a_meaning(word: str) -> bool:
    return any(map(str.isalpha, word)) and word.lower() not in FUNCTION_WORDS
