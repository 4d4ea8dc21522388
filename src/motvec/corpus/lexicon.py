"""The words of the built-in model, as a list of what is written in French."""

# ruff: noqa: SIM905 (lists of words read best as text)

import re
from functools import cache

from motvec.text.spelling import normalize
from motvec.vectors.loading import BUILT_IN, load

_COMMON = 30_000  # past this rank come bits of words, and those of other languages
_FEW, _KNOWN_SHARE = 4, 0.8  # of so few words, half may be unknown
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(r"[=_${}|<>\\]|/\w+[/.]\w")
_FOREIGN = frozenset(
    """
    the and of to is that with for it you this are be not my your we no please thanks from at in
    one very good new
    der die das und ist nicht ein el los las del por con una es di che per não het een
    """.split()
)


def are_french(words: str) -> bool:
    """Whether a French speaker would type them: jargon, names and a missing accent included."""
    found, ranks = _LETTERS.findall(words.lower()), _ranks()
    if not found or not _FOREIGN.isdisjoint(found) or _CODE.search(words):
        return False
    known = [ranks[word] for word in found if word in ranks]
    least = len(found) / 2 if len(found) <= _FEW else _KNOWN_SHARE * len(found)
    return len(known) >= least and min(known) < _COMMON


def is_word(word: str) -> bool:
    return normalize(word, lowercase=True) in _ranks()


def is_common(word: str) -> bool:
    return _ranks().get(normalize(word, lowercase=True), _COMMON) < _COMMON


@cache
def _ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(load(BUILT_IN).words)}
