"""The words that adaptation moved most, with their neighbours before and after."""

import numpy as np
from numpy.typing import NDArray

from motvec.text.function_words import FUNCTION_WORDS
from motvec.vectors.arrays import unit
from motvec.vectors.queries import Vectors
from motvec.vectors.record import MovedWord

_LISTED = 20
_NEIGHBOURS = 6
_CANDIDATES = 3000  # the text's most frequent words: a rare one's move is mostly noise


def most_moved(
    before: Vectors, after: Vectors, rows: NDArray[np.int64], counts: NDArray[np.int64]
) -> list[MovedWord]:
    """`rows` and `counts` are those of the text's words, most frequent first; new ones have -1."""
    found = dict(zip(rows[::-1].tolist(), counts[::-1].tolist(), strict=True))
    known = [row for row in dict.fromkeys(rows[:_CANDIDATES].tolist()) if row >= 0]
    content = [row for row in known if _is_content_word(before.words[row])]
    cosines = np.einsum("ij,ij->i", unit(before.matrix[content]), unit(after.matrix[content]))
    return [
        MovedWord(
            word=(word := before.words[content[index]]),
            count=found[content[index]],
            similarity=round(float(cosines[index]), 4),
            before=[neighbour.word for neighbour in before.similar(word, _NEIGHBOURS, exact=True)],
            after=[neighbour.word for neighbour in after.similar(word, _NEIGHBOURS, exact=True)],
        )
        for index in np.argsort(cosines, kind="stable")[:_LISTED].tolist()
    ]


def _is_content_word(word: str) -> bool:
    return any(map(str.isalpha, word)) and word.lower() not in FUNCTION_WORDS
