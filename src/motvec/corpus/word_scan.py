"""A rough, vectorised view of a document's words, for the quality filters and MinHash.

The tokeniser would take longer than all the rest of the stage. Here a word is a run of letters
or digits, without case or accents, and is known by its length and its first eight letters.
"""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SHINGLE_WORDS = 3

_MARK, _NEWLINE, _SPACE, _SYMBOL, _DIGIT, _LETTER = b"\0\n !0a"  # the codes of characters, in order
_HEAD = 8
_HEAD_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_HEAD + 1)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


def _code(character: str) -> int:
    if character.isspace():
        return _NEWLINE if character == "\n" else _SPACE
    if unicodedata.combining(character):
        return _MARK
    base = unicodedata.normalize("NFD", character.lower())[0]
    return (ord(base) if base.isascii() else 0x80 | ord(base) & 0x7F) if base.isalnum() else _SYMBOL


_KNOWN = [*range(0x370), *range(0x2000, 0x2030)]  # Latin letters, accents and spaces
_CODES = np.full(1 << 16, _SYMBOL, np.uint8)
_CODES[_KNOWN] = [_code(chr(point)) for point in _KNOWN]


class Scan(NamedTuple):
    words: NDArray[np.uint64]  # their hashes
    lengths: NDArray[np.intp]
    is_number: NDArray[np.bool_]
    first_words: NDArray[np.intp]  # the number of words before each line, and then of all words
    symbols: NDArray[np.intp]  # how many in each line
    shingles: NDArray[np.uint32]  # the hashes of the distinct runs of SHINGLE_WORDS words


def scan(lines: list[str]) -> Scan:
    text = "\n".join(["", *lines, " " * _HEAD])
    codes = _CODES.take(np.frombuffer(text.encode("utf-16-le", "replace"), "<u2"))
    if not codes.all():
        codes = codes[codes != _MARK]
    in_word = codes >= _DIGIT
    edges = (in_word[1:] != in_word[:-1]).nonzero()[0] + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    heads = np.ndarray(len(codes) - _HEAD + 1, "<u8", codes, strides=(1,))  # one from every code
    words = mixed((heads[starts] & _HEAD_MASKS.take(lengths, mode="clip")) + lengths.view("u8"))
    breaks = (codes == _NEWLINE).nonzero()[0]
    symbols = (codes == _SYMBOL).nonzero()[0].searchsorted(breaks)
    return Scan(
        words=words,
        lengths=lengths,
        is_number=codes[starts] < _LETTER,
        first_words=starts.searchsorted(breaks),
        symbols=symbols[1:] - symbols[:-1],
        shingles=_shingles(words),
    )


def mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One to one, with every bit of a value bearing on the high bits of its result."""
    values = values * _ODD
    values ^= values >> np.uint64(32)
    values *= _ODD
    return values


def _shingles(words: NDArray[np.uint64]) -> NDArray[np.uint32]:
    count = max(0, len(words) - SHINGLE_WORDS + 1)
    runs = words[:count]
    for shift in range(1, SHINGLE_WORDS):
        runs = runs * _ODD + words[shift : shift + count]
    hashes = (mixed(runs) >> np.uint64(32)).astype(np.uint32)
    hashes.sort()
    is_new = np.ones(count, np.bool_)
    np.not_equal(hashes[1:], hashes[:-1], out=is_new[1:])
    return hashes[is_new]
