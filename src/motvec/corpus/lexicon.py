"""The words of the built-in model, as a list of what is written in French."""

# ruff: noqa: SIM905 (lists of words read best as text)

import re
from functools import cache

from motvec.text.function_words import FUNCTION_WORDS
from motvec.text.spelling import normalize
from motvec.vectors.loading import BUILT_IN, load

_COMMON = 30_000  # past this rank come bits of words, and those of other languages
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(r"[=_${}|<>\\]|\w/\w+[/.]\w")
_FOREIGN = frozenset(
    """
    the and of to is that with for it you this are be not my your we no please thanks from at in
    der die das und ist nicht ein el los las del por con una es di che per não het een
    """.split()
)


def are_french(words: str) -> bool:
    """Whether a few words, too few for a model of languages, are those of a French speaker."""
    found = _LETTERS.findall(words.lower())
    if not found or not _FOREIGN.isdisjoint(found) or _CODE.search(words):
        return False
    known = [word for word in found if is_word(word)]
    is_marked = any(word in FUNCTION_WORDS or not word.isascii() for word in known)
    return (
        len(known) >= len(found) / 2
        if is_marked
        else 3 * sum(map(is_common, known)) >= 2 * len(found)
    )


def is_word(word: str) -> bool:
    return normalize(word, lowercase=True) in _ranks()


def is_common(word: str) -> bool:
    return _ranks().get(normalize(word, lowercase=True), _COMMON) < _COMMON


@cache
def _ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(load(BUILT_IN).words)}
