"""The terms of keyword search: French stems, with no case and no accent.

Stored indexes hold these terms, so a change here needs a new format version.
"""

import re

from motvec import extras
from motvec.text.spelling import fold_accents

# Letters and figures come apart, as in 13e and L1234-5. Such a reference also counts whole.
_WORD = re.compile(r"[^\W\d_]+|\d+")
_REFERENCE = re.compile(r"[^\W_]+(?:[-./_][^\W_]+)*")
_FIGURE = re.compile(r"\d")
_MAX_LETTERS = 60
_FEMININE = re.compile(r"(?<=\w{3})ees?$")  # Snowball knows -ée, but not -ee


def keywords(folded: str) -> list[str]:
    """The words of a text that `fold_accents` has seen."""
    if folded.isalpha():
        return [folded[:_MAX_LETTERS]]
    words = _WORD.findall(folded)
    if len(words) > 1 and _FIGURE.search(folded):
        parts = (_WORD.findall(run) for run in _REFERENCE.findall(folded) if _FIGURE.search(run))
        words += ("".join(own) for own in parts if len(own) > 1)
    return [word[:_MAX_LETTERS] for word in words]


def keywords_of(text: str) -> list[str]:
    return keywords(fold_accents(text))


def stems(words: list[str]) -> list[str]:
    with extras.dependencies("Search"):
        from Stemmer import Stemmer

    stemmer = Stemmer("french", 0)  # with no cache; one must not be shared by threads
    return list(stemmer.stemWords([_FEMININE.sub("e", word) for word in words]))
