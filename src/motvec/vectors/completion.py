"""Autocomplete: prefix search in a vocabulary, ignoring case and accents."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from threading import Lock

from motvec.text.spelling import fold_accents, fold_case

_BATCH_WORDS = 20_000  # words folded at a time, so that other threads get the GIL in between


class Completion:
    """Searches one string of all the folded words, in order of frequency."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._keys = b""
        self._lock = Lock()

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
        keys, row, start = self._all_keys(), -1, 0
        while (found := keys.find(b"\n" + key, start)) >= 0:
            row += keys.count(b"\n", start, found + 1)
            start = found + 1
            yield self._words[row]

    def _all_keys(self) -> bytes:
        with self._lock:
            if not self._keys:
                starts = range(0, len(self._words), _BATCH_WORDS)
                parts = ("\n".join(self._words[at : at + _BATCH_WORDS]) for at in starts)
                self._keys = b"\n".join([b"", *map(_keys_of, parts), b""])
            return self._keys


def _keys_of(text: str) -> bytes:
    """A phrase is typed with spaces, and stored with underscores."""
    return fold_accents(text).replace("_", " ").encode(errors="replace")
