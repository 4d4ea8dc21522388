"""A model's phrases, found from their words however the model joins them."""

import re
from collections.abc import Iterator
from functools import cached_property

from motvec.text.phrases import phrases_in, spell_phrase
from motvec.text.spelling import normalize
from motvec.text.tokenizer import Tokenizer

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

    @property
    def can_join(self) -> bool:
        return bool(self._in_text)

    def join(self, words: list[str]) -> Iterator[int | str]:
        """The words of a line, with a row in place of each phrase: the longest, from the left.

        A phrase with capitals needs them, so that "le monde" is not taken for `Le_Monde`.
        """
        keys = _keys(words)
        start = 0
        while start < len(words):
            found: int | str = words[start]
            key, stop, after = keys[start], start + 1, start + 1
            while stop < len(words) and key.lower() in self._beginnings:
                key, stop = f"{key} {keys[stop]}", stop + 1
                if (row := self._in_text.get(key, self._in_text.get(key.lower()))) is not None:
                    found, after = row, stop
            yield found
            start = after

    @cached_property
    def _in_text(self) -> dict[str, int]:
        phrases = phrases_in(self._rows)[::-1]  # the most frequent comes last, and wins its key
        return dict(zip(_keys(phrases), map(self._rows.__getitem__, phrases), strict=True))

    @cached_property
    def _in_any_case(self) -> dict[str, int]:
        keys = map(str.lower, reversed(_keys(list(self._rows))))
        return dict(zip(keys, reversed(self._rows.values()), strict=True))

    @cached_property
    def _beginnings(self) -> set[str]:
        beginnings = set()
        for key in map(str.lower, self._in_text):
            while key := key.rpartition(" ")[0]:
                beginnings.add(key)
        return beginnings


def _keys(words: list[str]) -> list[str]:
    """Each in the standard spelling, with a space at every joint."""
    text = _JOINT.sub(" ", normalize("\n".join(words), lowercase=False))
    return [key.strip() for key in text.split("\n")] if words else []
