"""Texts to rows of a model, in batches. Each distinct run of characters is tokenised only once."""

from array import array
from collections.abc import Callable
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from motvec.text.french import rejoin, simplify
from motvec.text.french import words as cut
from motvec.text.tokenizer import WHITESPACE, Tokenizer
from motvec.vectors.contents import Contents
from motvec.vectors.correction import Corrector
from motvec.vectors.lookup import Lookup
from motvec.vectors.phrases import NO_SYMBOL

_MAX_RUNS = 500_000  # that are remembered
_BREAK = -1  # in place of a row, at the end of a line; the unseen words are numbered below it
_CASED_TOKENIZER = Tokenizer(lowercase=False)


class Tokens(NamedTuple):
    texts: NDArray[np.intp]  # each token's text
    rows: NDArray[np.int32]  # its row, or -2 - k for `unseen[k]`
    unseen: list[str]
    words: int  # a phrase counts as several


class Encoder(Protocol):
    def encode(self, texts: list[str]) -> Tokens: ...


class _Runs(dict[str, int]):
    """Numbers each run as it comes. Run r has `tokens[starts[r] : starts[r + 1]]`."""

    def __init__(self, read: Callable[[str], list[int]]) -> None:
        self.read, self.starts = read, array("i", [0])
        self.tokens = array("i")  # of three numbers each: a row, and two symbols of `Phrases`
        self.words: dict[str, tuple[int, int, int]] = {}
        self.unseen: list[str] = []

    def __missing__(self, run: str) -> int:
        self.tokens.extend(self.read(run))
        self.starts.append(len(self.tokens) // 3)
        return self.setdefault(run, len(self))


class TextEncoder:
    def __init__(self, contents: Contents, lookup: Lookup, corrector: Corrector) -> None:
        tokenizer = contents.tokenizer
        self._french = tokenizer if tokenizer and tokenizer.rules == "french" else None
        self._has_phrases = contents.may_have_phrases
        self._contents, self._lookup, self._corrector = contents, lookup, corrector
        self._runs, self._lock = _Runs(self._read), Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return TextEncoder, (self._contents, self._lookup, self._corrector)

    def encode(self, texts: list[str]) -> Tokens:
        lines = [f"{text}\n".replace("\n", " \n ") for text in texts]
        whole = "".join(lines)
        if self._french:
            whole = simplify(rejoin(whole), lowercase=self._french.lowercase)
        with self._lock:
            if len(self._runs) > _MAX_RUNS:
                self._runs = _Runs(self._read)
            runs = self._runs
            ids = np.fromiter(map(runs.__getitem__, whole.split(" ")), np.intp)
            starts, stops = (np.asarray(runs.starts)[ids + shift] for shift in (0, 1))
            ends = np.cumsum(stops - starts)
            places = np.arange(ends[-1]) + np.repeat(stops - ends, stops - starts)
            rows, *symbols = np.asarray(runs.tokens).reshape(-1, 3).take(places, axis=0).T
        is_kept = rows != _BREAK
        words, line_of = int(is_kept.sum()), np.cumsum(~is_kept)
        phrases = self._lookup.phrases.find_all(*symbols) if self._has_phrases else ()
        for start, stop, row in zip(*phrases, strict=True):
            rows[start], is_kept[start + 1 : stop] = row, False
        text_of = np.repeat(np.arange(len(texts)), [line.count("\n") for line in lines])
        return Tokens(text_of[line_of[is_kept]], rows[is_kept], runs.unseen, words)

    def _read(self, run: str) -> list[int]:
        if run == "\n":
            return [_BREAK, NO_SYMBOL, NO_SYMBOL]
        tokens, runs, french = list[int](), self._runs, self._french
        for word in cut(run, lowercase=french.lowercase) if french else self._split_foreign(run):
            if (token := runs.words.get(word)) is None:
                if (row := self._corrector.in_text(word)) is None:
                    row = _BREAK - 1 - len(runs.unseen)
                    runs.unseen.append(word)
                token = runs.words[word] = row, *self._symbols(word, row)
            tokens += token
        return tokens

    def _symbols(self, word: str, row: int) -> tuple[int, int]:
        if not self._has_phrases:
            return NO_SYMBOL, NO_SYMBOL
        is_corrected = row >= 0 and row != self._lookup.find(word)
        return self._lookup.phrases.symbols(self._contents.words[row] if is_corrected else word)

    def _split_foreign(self, text: str) -> list[str]:
        """Another tool's words are trusted first. Many tools drop the apostrophe of l' and d'."""
        words: list[str] = []
        for run in WHITESPACE(text):
            words += _CASED_TOKENIZER(run) if self._lookup.find(run) is None else [run]
        return [w.removesuffix("'") if self._lookup.find(w) is None else w for w in words]
