"""Tell French that was written to be read from keywords, figures and text said over and over.

The rules count letters and function words. They ask nothing of a line's length or of its last
character, as filters made for English do, which would cost dialogue, verse and legal lists.
"""

import re

import numpy as np
from numpy.typing import NDArray

from motvec.corpus.records import Drop
from motvec.corpus.word_scan import Scan, scan
from motvec.text.function_words import BEFORE_VERBS, DETERMINERS, PREPOSITIONS

# In prose, nine characters in ten are letters, and nearly half of the words are function words.
_LEAST_CHARACTERS = 40  # that are not spaces, to judge a share of letters
_LETTERS_OF_A_LINE, _LETTERS_OF_ALL = 0.35, 0.5
_LEAST_WORDS = 25  # to judge a share of function words
_GRAMMAR_OF_A_LINE, _GRAMMAR_OF_ALL = 0.08, 0.12
_SENTENCE_WORDS, _SENTENCE_GRAMMAR = 5, 0.2  # such a line stays, whatever figures it has
_DISTINCT_SHINGLES = 0.2  # for each word; prose has over 0.8

GRAMMAR = sorted({*DETERMINERS, *PREPOSITIONS, *BEFORE_VERBS, "et ou mais que qu' c' est sont"})
_SLOT_BITS = 19  # enough for each of those to have its own place in a table
# What é, è and their kin become: from UTF-8 read in an older encoding, from one of those read in
# another, and where a program has lost them.
_GARBLED = re.compile(
    "Ã[©¨ª§´®»¢¹‰]|â€™|√[©®†]|├[®¿©]|[‚ŠŽÈËÚÞ](?<=[a-z].)[a-z]|[a-z]\ufffd[a-z].{0,200}[a-z]\ufffd"
)
_GARBLED_MARK = re.compile("[Ã™√├‚ŠŽÈËÚÞ\ufffd]")


def _slots(words: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (words >> np.uint64(64 - _SLOT_BITS)).view(np.int64)


def _hash_table(*words: str) -> NDArray[np.uint64]:
    hashes = scan(list(words)).words
    table = np.zeros(1 << _SLOT_BITS, np.uint64)
    table[_slots(hashes)] = hashes
    return table


_FUNCTION_WORDS = _hash_table(*GRAMMAR)


def is_garbled(line: str) -> bool:
    """A line with a proper é only quotes such text."""
    return "é" not in line and bool(_GARBLED_MARK.search(line) and _GARBLED.search(line))


def is_repetitive(lines: list[str], seen: Scan) -> bool:
    """Whole lines that come back do not count: they may be a refrain, and go later in any case."""

    def repeats(seen: Scan) -> bool:
        words = len(seen.words)
        return words >= _LEAST_WORDS and len(seen.shingles) < _DISTINCT_SHINGLES * words

    return repeats(seen) and repeats(scan(list(dict.fromkeys(lines))))


def poor_lines(seen: Scan) -> dict[int, Drop]:
    """The lines to drop, by number. One that is too short to judge follows its document."""
    characters, letters, words, grammar = counts = _counts(seen)
    all_characters, all_letters, all_words, all_grammar = counts.sum(axis=1).tolist()
    is_sentence = (words >= _SENTENCE_WORDS) & (grammar >= _SENTENCE_GRAMMAR * words)
    symbols = (characters >= _LEAST_CHARACTERS) & (letters < _LETTERS_OF_A_LINE * characters)
    lists = (words >= _LEAST_WORDS) & (grammar < _GRAMMAR_OF_A_LINE * words)
    if all_characters >= _LEAST_CHARACTERS and all_letters < _LETTERS_OF_ALL * all_characters:
        symbols[:] = True
    elif all_words >= _LEAST_WORDS and all_grammar < _GRAMMAR_OF_ALL * all_words:
        lists[:] = True
    symbols, lists = symbols & ~is_sentence, lists & ~is_sentence
    return {
        **dict.fromkeys(lists.nonzero()[0].tolist(), Drop.WORD_LIST),
        **dict.fromkeys(symbols.nonzero()[0].tolist(), Drop.SYMBOLS),
    }


def _counts(seen: Scan) -> NDArray[np.int64]:
    """(4, lines): characters but spaces, letters, words but numbers, and function words."""
    running = np.zeros((4, len(seen.words) + 1), np.int64)
    running[0, 1:] = seen.lengths
    running[2, 1:] = ~seen.is_number
    running[1] = running[0] * running[2]
    running[3, 1:] = _FUNCTION_WORDS.take(_slots(seen.words)) == seen.words
    before = running.cumsum(axis=1).take(seen.first_words, axis=1)
    counts: NDArray[np.int64] = before[:, 1:] - before[:, :-1]
    counts[0] += seen.symbols
    return counts
