"""A model's phrases, found from their words however the model joins them."""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motvec.text.phrases import phrases_in, spell_phrase
from motvec.text.spelling import normalize
from motvec.text.tokenizer import Tokenizer
from motvec.text.trie import Matches, PhraseTrie

NO_SYMBOL = 0  # of a word that is in no phrase

# Tools write permis_d'aménager, permis_d'_aménager or permis_d_aménager.
_JOINT = re.compile(r"(?:[_']|[^\S\n])+")
_KEEPING_CASE = Tokenizer(lowercase=False)


class Phrases:
    def __init__(self, words: list[str]) -> None:
        self._rows = {word: row for row, word in enumerate(words) if "_" in word or " " in word}

    def find(self, typed: str) -> int | None:
        """The row of a phrase as someone typed it: in the same case if possible, else in any."""
        if not self._rows or len(words := _KEEPING_CASE(typed.replace("_", " "))) < 2:
            return None
        if (row := self._rows.get(spell_phrase(words))) is not None:
            return row
        key = " ".join(_keys(words))
        return self._in_text.get(key, self._in_any_case.get(key.lower()))

    def symbols(self, word: str) -> tuple[int, int]:
        """What `find_all` knows a word by: in its own case, and in lower case."""
        if not self._in_text:
            return NO_SYMBOL, NO_SYMBOL
        [key], symbols = _keys([word]), self._matcher[0]
        return symbols.get(key, NO_SYMBOL), symbols.get(key.lower(), NO_SYMBOL)

    def find_all(self, cased: NDArray[np.int32], lower: NDArray[np.int32]) -> Matches:
        """The phrases of a text of symbols, by their rows: the longest, from the left.

        A phrase with capitals needs them, so that "le monde" is not taken for `Le_Monde`.
        """
        _, trie, rows = self._matcher
        both = zip(trie.find_all(cased), trie.find_all(lower), strict=True)
        found = Matches(*map(np.concatenate, both)).leftmost_longest()
        return found._replace(phrases=rows[found.phrases])

    @cached_property
    def _matcher(self) -> tuple[dict[str, int], PhraseTrie, NDArray[np.intp]]:
        rows = {tuple(key.split(" ")): row for key, row in self._in_text.items()}
        for phrase in (phrase for phrase in phrases_in(self._rows) if "'" in phrase):
            spaced = phrase.replace("_", " ")  # aujourd'hui is one word, as l'eau is to some tools
            for words in (_KEEPING_CASE(spaced), spaced.split()):
                rows.setdefault(tuple(_keys(words)), self._rows[phrase])
        rows = {keys: row for keys, row in rows.items() if len(keys) > 1}
        symbols = {"": NO_SYMBOL}
        coded = [[symbols.setdefault(key, len(symbols)) for key in keys] for keys in rows]
        return symbols, PhraseTrie(coded, len(symbols)), np.fromiter(rows.values(), np.intp)

    @cached_property
    def _in_text(self) -> dict[str, int]:
        phrases = phrases_in(self._rows)[::-1]  # the most frequent comes last, and wins its key
        return dict(zip(_keys(phrases), map(self._rows.__getitem__, phrases), strict=True))

    @cached_property
    def _in_any_case(self) -> dict[str, int]:
        keys = map(str.lower, reversed(_keys(list(self._rows))))
        return dict(zip(keys, reversed(self._rows.values()), strict=True))


def _keys(words: list[str]) -> list[str]:
    """Each in the standard spelling, with a space at every joint."""
    text = _JOINT.sub(" ", normalize("\n".join(words), lowercase=False))
    return [key.strip() for key in text.split("\n")] if words else []
