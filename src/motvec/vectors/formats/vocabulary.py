"""The vocabulary of a file being read: words are decoded and deduplicated."""

import logging
from collections import Counter
from pathlib import Path

import numpy as np

from motvec.errors import FileError
from motvec.vectors.arrays import Floats, row_norms
from motvec.vectors.contents import Contents

log = logging.getLogger(__name__)


class VocabularyBuilder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._words: dict[str, None] = {}
        self._repairs: Counter[str] = Counter()

    def add(self, keys: list[bytes]) -> list[int]:
        """Add the file's next words, and return the indices of those that were kept."""
        words = [key.decode(errors="backslashreplace").replace("\n", r"\n") for key in keys]
        kept = []
        for index, word in enumerate(words):
            if not word or word in self._words:
                self._repairs["repeated words left out" if word else "empty words left out"] += 1
                continue
            if "\\" in word and word.encode() != keys[index]:
                self._repairs["damaged words escaped"] += 1
            self._words[word] = None
            kept.append(index)
        return kept

    def contents(self, matrix: Floats) -> Contents:
        """The model, given a row for each word that was kept."""
        words, norms = list(self._words), row_norms(matrix)
        if not words:
            raise FileError(self._path, "the file holds no vectors.")
        if not np.isfinite(norms).all():
            word = words[np.isfinite(norms).argmin()]
            raise FileError(self._path, f"the vector of {word!r} holds NaN or a number too large.")
        for repair, count in self._repairs.items():
            log.warning("%s: %s: %d.", self._path, repair, count)
        return Contents(words=words, matrix=matrix, norms=norms, repairs=dict(self._repairs))
