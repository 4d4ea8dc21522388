"""Autocomplete: prefix search in a vocabulary, ignoring case and accents."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from motvec.text.spelling import fold_accents, fold_case
from motvec.vectors.arrays import slices


class Completion:
    """Searches one string of all the folded words, in order of frequency."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        batches = ("\n".join(words[part]) for part in slices(len(words)))  # others get the GIL
        self._keys = b"\n".join([b"", *map(_keys_of, batches), b""])

    def complete(self, typed: str, top: int) -> list[str]:
        """Whole-word matches, the exact spelling first; then the most frequent."""
        typed = " ".join(typed.split()) + " " * typed.endswith(" ")
        if not (key := _keys_of(typed)).strip():
            return []
        full = list(self._starting_with(key + b"\n"))
        full.sort(key=lambda word: (word != typed, fold_case(word) != fold_case(typed)))
        prefixed = islice(self._starting_with(key), top + len(full))
        return list(dict.fromkeys(chain(full, prefixed)))[:top]

    def _starting_with(self, key: bytes) -> Iterator[str]:
        keys, row, start = self._keys, -1, 0
        while (found := keys.find(b"\n" + key, start)) >= 0:
            row += keys.count(b"\n", start, found + 1)
            start = found + 1
            yield self._words[row]


def _keys_of(text: str) -> bytes:
    """A phrase is typed with spaces, and stored with underscores."""
    return fold_accents(text).replace("_", " ").encode(errors="replace")
