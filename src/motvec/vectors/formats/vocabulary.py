"""The vocabulary of a file being read: words are decoded, deduplicated and filtered."""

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
_CASED_TOKENIZER = Tokenizer(lowercase=False)

log = logging.getLogger(__name__)


class VocabularyBuilder:
    def __init__(self, path: Path, wanted: Iterable[str] | None) -> None:
        self._path = path
        self._wanted = None if wanted is None else _wanted_keys(wanted)
        self._words: dict[str, None] = {}
        self._repairs: Counter[str] = Counter()

    def add(self, keys: list[bytes]) -> list[int]:
        """Add the file's next words, and return the indices of those that were kept."""
        words = [key.decode(errors="backslashreplace").replace("\n", r"\n") for key in keys]
        match_keys = _match_keys(words) if self._wanted is not None else []
        kept = []
        for index, word in enumerate(words):
            # The first word stays in any case, since a model cannot be empty.
            if self._wanted is not None and self._words and match_keys[index] not in self._wanted:
                continue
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


def _wanted_keys(wanted: Iterable[str]) -> set[str]:
    typed = [word.replace("\n", " ") for word in wanted]
    phrases = ["".join(_CASED_TOKENIZER(w.replace("_", " "))) for w in typed if not w.isalpha()]
    return set(_match_keys(typed + phrases))


def _match_keys(words: list[str]) -> list[str]:
    """Each word's folded letters and digits. Forms that `Lookup` treats as equal share them."""
    return _NOT_LETTER.sub("", fold_case("\n".join(words))).split("\n")
