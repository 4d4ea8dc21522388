"""The words that begin as someone has begun to type, whatever the case and the accents."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from threading import Lock

from motvec.text.spelling import fold_accents, fold_case

_WORDS_AT_ONCE = 20_000  # between these, other threads get their turn


class Completion:
    """Searches one string of all the keys, in which frequent words come first."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._keys = b""
        self._building = Lock()

    def complete(self, typed: str, top: int) -> list[str]:
        """Words that are typed in full, the very spelling first; then the most frequent."""
        typed = " ".join(typed.split()) + " " * typed.endswith(" ")
        if not (key := _keys_of(typed)).strip():
            return []
        whole = list(self._starting_with(key + b"\n"))
        whole.sort(key=lambda word: (word != typed, fold_case(word) != fold_case(typed)))
        begun = islice(self._starting_with(key), top + len(whole))
        return list(dict.fromkeys(chain(whole, begun)))[:top]

    def _starting_with(self, key: bytes) -> Iterator[str]:
        keys, row, start = self._all_keys(), -1, 0
        while (found := keys.find(b"\n" + key, start)) >= 0:
            row += keys.count(b"\n", start, found + 1)
            start = found + 1
            yield self._words[row]

    def _all_keys(self) -> bytes:
        with self._building:
            if not self._keys:
                starts = range(0, len(self._words), _WORDS_AT_ONCE)
                parts = ("\n".join(self._words[at : at + _WORDS_AT_ONCE]) for at in starts)
                self._keys = b"\n".join([b"", *map(_keys_of, parts), b""])
            return self._keys


def _keys_of(text: str) -> bytes:
    """A phrase is typed with spaces, and stored with underscores."""
    return fold_accents(text).replace("_", " ").encode(errors="replace")
