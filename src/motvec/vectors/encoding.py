"""Texts to rows of a model, in batches. Each distinct run of characters is tokenised only once."""

from array import array
from itertools import count
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from motvec.text.french import rejoin, simplify, words_of_runs
from motvec.text.tokenizer import WHITESPACE, Tokenizer
from motvec.vectors.arrays import ranges
from motvec.vectors.contents import Contents
from motvec.vectors.correction import Corrector
from motvec.vectors.lookup import Lookup
from motvec.vectors.phrases import NO_SYMBOL
from motvec.vectors.runs import RunNumbers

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


class _Runs:
    """Run r has the words `words[starts[r] : starts[r + 1]]`, each by its number."""

    def __init__(self) -> None:
        self.numbers, self.starts, self.words = RunNumbers(), array("i", [0]), array("i")
        self.word_numbers = {"\n": 0}
        self.tokens = array("i", [_BREAK, NO_SYMBOL, NO_SYMBOL])  # a word's row, and its symbols
        self.unseen: list[str] = []


class TextEncoder:
    def __init__(self, contents: Contents, lookup: Lookup, corrector: Corrector) -> None:
        tokenizer = contents.tokenizer
        self._french = tokenizer if tokenizer and tokenizer.rules == "french" else None
        self._has_phrases = contents.may_have_phrases
        self._contents, self._lookup, self._corrector = contents, lookup, corrector
        self._runs: _Runs | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return TextEncoder, (self._contents, self._lookup, self._corrector)

    def encode(self, texts: list[str]) -> Tokens:
        whole = "\n".join([*texts, ""]).replace("\n", " \n ")
        if self._french:
            whole = simplify(rejoin(whole), lowercase=self._french.lowercase)
        with self._lock:
            runs, self._runs = self._runs or _Runs(), None  # an interrupt leaves none half made
            ids, new = runs.numbers.number(whole)
            self._learn(runs, new)
            self._runs = runs if len(runs.numbers) <= _MAX_RUNS else None
            starts, stops = (np.asarray(runs.starts)[ids + shift] for shift in (0, 1))
            numbers = np.asarray(runs.words)[ranges(starts, stops - starts)]
            rows, *symbols = np.asarray(runs.tokens).reshape(-1, 3).take(numbers, axis=0).T
        is_kept = rows != _BREAK
        words, line_of = int(is_kept.sum()), np.cumsum(~is_kept)
        phrases = self._lookup.phrases.find_all(*symbols) if self._has_phrases else ()
        for start, stop, row in zip(*phrases, strict=True):
            rows[start], is_kept[start + 1 : stop] = row, False
        text_of = np.repeat(np.arange(len(texts)), [1 + text.count("\n") for text in texts])
        return Tokens(text_of[line_of[is_kept]], rows[is_kept], runs.unseen, words)

    def _learn(self, runs: _Runs, new: list[str]) -> None:
        french, numbers = self._french, runs.word_numbers
        words_of = (
            words_of_runs(new, lowercase=french.lowercase)
            if french
            else map(self._split_foreign, new)
        )
        words: list[str] = []
        for run, own in zip(new, words_of, strict=True):
            words += [run] if run == "\n" else own
            runs.starts.append(len(runs.words) + len(words))
        unknown = [word for word in dict.fromkeys(words) if word not in numbers]
        numbers.update(zip(unknown, count(len(numbers)), strict=False))
        runs.words.extend(map(numbers.__getitem__, words))
        runs.tokens.frombytes(self._tokens(unknown, runs.unseen).tobytes())

    def _tokens(self, words: list[str], unseen: list[str]) -> NDArray[np.int32]:
        """Each word's row and its two symbols. Those with no row are added to `unseen`."""
        rows, places = self._corrector.all_in_text(words), count(_BREAK - 1 - len(unseen), -1)
        unseen += (word for word, row in zip(words, rows, strict=True) if row is None)
        tokens = np.full((len(words), 3), NO_SYMBOL, np.int32)
        tokens[:, 0] = [next(places) if row is None else row for row in rows]
        if self._has_phrases and words:
            tokens[:, 1:] = list(map(self._symbols, words, rows))
        return tokens

    def _symbols(self, word: str, row: int | None) -> tuple[int, int]:
        if row is not None and row != self._lookup.find(word):
            word = self._contents.words[row]  # with the accents that it lacked
        return self._lookup.phrases.symbols(word)

    def _split_foreign(self, text: str) -> list[str]:
        """Another tool's words are trusted first. Many tools drop the apostrophe of l' and d'."""
        words: list[str] = []
        for run in WHITESPACE(text):
            words += _CASED_TOKENIZER(run) if self._lookup.find(run) is None else [run]
        return [w.removesuffix("'") if self._lookup.find(w) is None else w for w in words]
