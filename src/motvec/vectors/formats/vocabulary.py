"""The words of another tool's file: mended, counted, and sifted for those that are wanted."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.text.spelling import fold_case
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.contents import Contents, Floats, row_norms

_NOT_LETTER = re.compile(r"[^\w\n]|_")
_KEEPING_CASE = Tokenizer(lowercase=False)

log = logging.getLogger(__name__)


class Gathering:
    def __init__(self, path: Path, wanted: Iterable[str] | None) -> None:
        self._path = path
        self._wanted = None if wanted is None else _sought(wanted)
        self._words: dict[str, None] = {}
        self._repairs: Counter[str] = Counter()

    @property
    def is_sifting(self) -> bool:
        return self._wanted is not None

    def admit(self, keys: list[bytes]) -> list[int]:
        """Take the file's next words, and give the places of those whose rows must be kept."""
        words = [key.decode(errors="backslashreplace").replace("\n", r"\n") for key in keys]
        outlines = _outlines(words) if self.is_sifting else []
        kept = []
        for place, word in enumerate(words):
            # The first word stays in any case, since a model cannot be empty.
            if self._wanted is not None and self._words and outlines[place] not in self._wanted:
                continue
            if not word or word in self._words:
                self._repairs["repeated words left out" if word else "empty words left out"] += 1
                continue
            if "\\" in word and word.encode() != keys[place]:
                self._repairs["damaged words escaped"] += 1
            self._words[word] = None
            kept.append(place)
        return kept

    def contents(self, matrix: Floats) -> Contents:
        """The model, given a row for each word that was admitted."""
        words, norms = list(self._words), row_norms(matrix)
        if not words:
            raise FileError(self._path, "the file holds no vectors.")
        if not np.isfinite(norms).all():
            word = words[np.isfinite(norms).argmin()]
            raise FileError(self._path, f"the vector of {word!r} holds NaN or a number too large.")
        for repair, count in self._repairs.items():
            log.warning("%s: %s: %d.", self._path, repair, count)
        return Contents(words=words, matrix=matrix, norms=norms, repairs=dict(self._repairs))


def _sought(wanted: Iterable[str]) -> set[str]:
    typed = [word.replace("\n", " ") for word in wanted]
    phrases = ["".join(_KEEPING_CASE(w.replace("_", " "))) for w in typed if not w.isalpha()]
    return set(_outlines(typed + phrases))


def _outlines(words: list[str]) -> list[str]:
    """Each word's letters and digits: all the forms that a lookup takes for one have the same."""
    return _NOT_LETTER.sub("", fold_case("\n".join(words))).split("\n")
