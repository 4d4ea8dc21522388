"""The language filter: keep the French of a document, paragraph by paragraph.

Stop words decide most paragraphs, and langid.py's model the others. The model is unreliable on a
few words, so short lines are judged with their neighbours.
"""

# ruff: noqa: SIM905 (lists of words read best as text)

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Literal

from py3langid.langid import MODEL_FILE, LanguageIdentifier

# Frequent in French and rare in its neighbours, so not `de`, `la`, `les`, `que`, `qui` or `ce`.
_FRENCH_STOP_WORDS = frozenset(
    """
    à au aux du des et est une dans pour sur avec sans chez sous cet cette ces où mais
    je elle elles ils nous vous votre vos leur leurs sont ont été être était avait fait peut pas
    plus très aussi comme tout tous même lors après c'est d'un d'une qu'il n'est
    c’est d’un d’une qu’il n’est
    """.split()
)
_ENGLISH_STOP_WORDS = frozenset("the and of to is that with for it you this are be".split())
_ENOUGH_FRENCH, _ENOUGH_ENGLISH = 3, 2  # distinct stop words that decide without the model
_MIN_STOP_WORD_SHARE = 0.08  # of a line's words; French prose has twice that

_SENTENCE_WORDS = 8  # from which a line is judged alone
_SENTENCE_CHARACTERS = 80  # the same, for scripts without spaces
_PHRASE_WORDS = 3  # under which the model is not asked about one line
_FEW_WORDS = 5
_SAMPLE = 120  # characters that the model reads of a line, unless it mixes languages
_LONG_SAMPLE = 2000

# Thresholds on `_french_score`, which is 0.5 where French ties with the best other language.
_SURE = 0.6
_LIKELY = 0.3
_POSSIBLE = 0.1

_NOT_WORDS = re.compile(r"[^\w'’\u0300-\u036f-]+|[\d_]+")
_ACCENT = re.compile(r"[éèêâîôûçœ]")
_CODE = re.compile(r"[=_$#{}|<>\\]|\w/\w+[/.]\w|(?:^| )[/-]-?[a-z]")

_Verdict = Literal["French", "foreign", "unsure"]


def french_lines(lines: list[str], vouches: Callable[[str], bool] | None = None) -> list[str]:
    """A document's French paragraphs, with the short lines beside them that may be French.

    `vouches` may accept a line without the model, unless it is short and amid foreign paragraphs.
    """
    judged = ((_verdict(line, vouches), line) for line in lines)
    runs = [(verdict, [line for _, line in run]) for verdict, run in groupby(judged, itemgetter(0))]
    kept = []
    for number, (verdict, run) in enumerate(runs):
        if verdict == "French":
            kept += run
        elif verdict == "unsure":
            around = {other for other, _ in runs[max(0, number - 1) : number + 2]}
            is_amid_french = "French" in around or (
                "foreign" not in around and _are_french_together(run)
            )
            passes = _may_be_french if is_amid_french else _is_french_phrase
            may_vouch = is_amid_french or "foreign" not in around
            kept += (
                line for line in run if (vouches and may_vouch and vouches(line)) or passes(line)
            )
    return kept


def _verdict(line: str, vouches: Callable[[str], bool] | None) -> _Verdict:
    words = line.lower().split()
    if len(words) < _SENTENCE_WORDS and len(line) < _SENTENCE_CHARACTERS:
        return "unsure"
    french = _FRENCH_STOP_WORDS.intersection(words)
    english = _ENGLISH_STOP_WORDS.intersection(words)
    if not french and len(english) >= _ENOUGH_ENGLISH:
        return "foreign"
    if len(french) >= _ENOUGH_FRENCH and not english and _has_stop_word_share(words, len(french)):
        return "French"
    if french and not english and vouches and vouches(line):
        return "French"
    score = _french_score(line[: _LONG_SAMPLE if french and english else _SAMPLE])
    if score < _SURE and french and len(line) > _SAMPLE and not english:
        score = _french_score(line[:_LONG_SAMPLE])  # it may only open with a name or a quotation
    return "French" if score >= _SURE else "unsure" if score >= _LIKELY else "foreign"


def _has_stop_word_share(words: list[str], distinct: int) -> bool:
    least = _MIN_STOP_WORD_SHARE * len(words)
    return distinct >= least or sum(map(_FRENCH_STOP_WORDS.__contains__, words)) >= least


def _are_french_together(lines: list[str]) -> bool:
    """Whether a document that has only short lines is French."""
    text = " ".join(lines)
    return _french_score(text[:_LONG_SAMPLE]) > (
        _LIKELY if len(text.split()) <= _FEW_WORDS else 0.5
    )


def _is_french_phrase(line: str) -> bool:
    """Whether a short line is French in spite of its foreign neighbours."""
    words = line.lower().split()
    return (
        len(words) >= _PHRASE_WORDS
        and not _FRENCH_STOP_WORDS.isdisjoint(words)
        and _french_score(line) >= _SURE
    )


def _may_be_french(line: str) -> bool:
    """Whether a short line amid French looks neither foreign nor like code."""
    words = line.lower().split()
    looks_french = not _FRENCH_STOP_WORDS.isdisjoint(words) or _ACCENT.search(line)
    if looks_french and _ENGLISH_STOP_WORDS.isdisjoint(words):
        return True
    if _CODE.search(line):
        return len(words) > 1 and _french_score(line) >= _SURE
    return len(words) < _PHRASE_WORDS or _french_score(line) >= _POSSIBLE


@lru_cache(1 << 12)  # a site repeats its short lines on every page
def _french_score(text: str) -> float:
    """The probability of French against the likeliest other language alone, from 0 to 1."""
    # Capitals, figures and signs mislead the model. The spaces show it where words begin and end.
    words = _NOT_WORDS.sub(" ", text.lower())
    if not words.strip():
        return _POSSIBLE  # `* * *` or a date: kept only beside French
    language, probability = _model().classify(f" {words} ")  # twice as fast as `rank`
    if probability > (_SURE if language == "fr" else 1 - _POSSIBLE):
        return float(language == "fr")  # past every threshold, whichever language is second
    probabilities: dict[str, float] = dict(_model().rank(f" {words} "))
    french = probabilities.pop("fr")
    return french / (french + max(probabilities.values()))


@cache
def _model() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
