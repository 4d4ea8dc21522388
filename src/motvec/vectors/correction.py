"""Find the word that someone meant: without its accents, with an elision or quotes, or mistyped."""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motvec.text.french import without_elision
from motvec.text.function_words import UNACCENTED_WORDS
from motvec.text.spelling import fold_accents, fold_case
from motvec.vectors.contents import Contents
from motvec.vectors.lookup import Lookup

_FAR_RARER = 20  # times
_MIN_SLIP_LETTERS = 4  # nearly every shorter string is one letter from some word
_AROUND = re.compile(r"^[\W_]+|(?<=[^\W_])[^\w\u0300-\u036f]+$")


class Corrector:
    def __init__(self, contents: Contents, lookup: Lookup) -> None:
        self._contents, self._lookup = contents, lookup

    def in_text(self, token: str) -> int | None:
        """The row of a token, or of the accented word that it stands for."""
        return self._restored(fold_case(token), self._lookup.find(token))

    def all_in_text(self, tokens: list[str]) -> list[int | None]:
        """The same for many, which hold no white space."""
        keys = fold_case("\n".join(tokens)).split("\n")
        return list(map(self._restored, keys, self._lookup.find_all(tokens, keys)))

    def _restored(self, key: str, row: int | None) -> int | None:
        if not key.isascii() or (row is not None and key in UNACCENTED_WORDS):
            return row
        if row is None:
            return self._accented.get("_".join(key.split()))
        if (twin := self._frequent_accented.get(key)) is None:
            return row
        return twin if self._shares[twin] >= _FAR_RARER * self._shares[row] else row

    def alone(self, typed: str) -> int | None:
        """The same for a word on its own, which may carry punctuation or an elision."""
        row = self.in_text(typed.strip())
        for bare in _bare_forms(typed) if row is None else ():
            if (row := self.in_text(bare)) is not None:
                break
        return row

    def in_query(self, typed: str) -> int | None:
        """The same, and then the most frequent word that is one slip away."""
        if (row := self.alone(typed)) is not None:
            return row
        key = fold_accents(_bare_forms(typed)[-1])
        if len(key) < _MIN_SLIP_LETTERS or not key.replace("-", "").isalpha():
            return None
        return self._lookup.within_one_edit(key)

    def unaccented_forms(self) -> list[str]:
        return [key for key in self._accented if key.isascii() and key and " " not in key]

    @cached_property
    def _shares(self) -> NDArray[np.float64]:
        return self._contents.frequencies()

    @cached_property
    def _accented(self) -> dict[str, int]:
        return self._accented_among(list(range(len(self._contents.words))))

    @cached_property
    def _frequent_accented(self) -> dict[str, int]:
        """Those that can outnumber a twin: few, so that a large model answers at once."""
        shares = self._shares
        return self._accented_among(np.flatnonzero(shares >= _FAR_RARER * shares.min()).tolist())

    def _accented_among(self, rows: list[int]) -> dict[str, int]:
        """By its spelling without accents, each accented word that is the commonest of its kin."""
        words = [self._contents.words[row] for row in reversed(rows)]
        keys = fold_accents("\n".join(words)).split("\n")
        first = dict(zip(keys, reversed(rows), strict=False))
        return {key: row for key, row in first.items() if not self._contents.words[row].isascii()}


def _bare_forms(typed: str) -> list[str]:
    bare = _AROUND.sub("", typed)
    return [bare, _AROUND.sub("", without_elision(bare))]
