"""Learn which words of a French text make noun phrases and names. See docs/text.md."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec.text.function_words import BEFORE_VERBS, DETERMINERS, FUNCTION_WORDS, PREPOSITIONS
from motvec.text.spelling import fold_case
from motvec.training.ids.encoding import Encoded
from motvec.training.ids.interning import FIRST_WORD, LINE_BREAK, Ids
from motvec.training.jit.compiling import compiled
from motvec.training.phrases.matching import Match, Matcher, Phrase, batches
from motvec.training.phrases.pair_counts import DETERMINER, OPENER, Grammar, Pairs, count_pairs

LEAST_COUNT = 10  # fewer occurrences prove no habit, and train no useful vector

# Of normalised pointwise mutual information (Bouma, 2009): in general, and for a frequent pair that
# is plainly a noun, whose words are often common ones (code du travail).
_LEAST_SCORES = 0.45, 0.38
_LEAST_LONGER_SCORES = 0.6, 0.6  # a longer phrase takes occurrences from the one that it holds
_MOST_WORDS = 6  # beyond this lie sentences that a site repeats
# Shares of occurrences. Like the scores, they were set by reading what French texts give.
_LEAST_OPENED = 0.3  # after a determiner, a preposition or a line break, as a noun phrase is
_LEAST_DETERMINED = 0.5  # after a determiner, for a pair with a link to be plainly a noun
_LEAST_UNBROKEN = 0.5  # that no stronger pair overlaps
_MOST_VERBAL = 0.15  # of either word, after a subject or an auxiliary

# What may stand between two content words. Each link is an earlier one and a word more.
_LINKS = [
    (),
    *((word,) for word in ("de", "d'", "du", "des", "à", "au", "aux", "en", "sur", "sans", "par")),
    *((word, article) for word in ("de", "à", "sur") for article in ("la", "l'")),
    ("sur", "le"),
    ("sur", "les"),
]
_CONNECTORS = sorted({word for link in _LINKS for word in link})
# Words that are frequent beside any noun, and make a term with none.
_VAGUE = re.compile(
    r"(?:suivant|précédent|concerné|situé|appelé|prévu|mentionné|indiqué)e?s?|partir|fois|début"
    r"|desquel(?:le)?s|lendemain|plupart"
)
_CONTENT = re.compile(r"[^\W\d_]{2,}|[^\W\d_]+(?:['-][^\W\d_]+)+")


def collocations(encoded: Encoded, least: int) -> list[Phrase]:
    """Pairs of content words, then pairs in which one or both are such a pair."""
    words = _Words(encoded, least)
    text = batches(encoded, "Finding phrases")
    verbal = np.zeros(len(encoded.counts), np.int64)
    pairs = count_pairs(words.noting_verbs(text, verbal), words.grammar(0), least)
    is_verb = verbal > _MOST_VERBAL * encoded.counts
    units: list[Phrase] = [(word,) for word in words.content.tolist()]
    counts, allowed = encoded.counts[words.content], ~is_verb[words.content]
    chosen, scores = _chosen(pairs, counts, allowed, encoded.text_words, _LEAST_SCORES)
    short = words.phrases(chosen, units)

    # Where two overlap the stronger wins, which tells "numéro de sécurité" for the fragment it is.
    size = len(encoded.counts)
    matches = map(Match, range(size, size + len(short)), scores.tolist())
    matcher = Matcher(dict(zip(short, matches, strict=True)), size)
    tally = np.zeros(size + len(short), np.int64)
    text = _tallying(map(matcher, batches(encoded, "Finding longer phrases")), tally)
    pairs = count_pairs(text, words.grammar(len(short)), least, first_new=len(units))
    is_whole = tally[size:] >= _LEAST_UNBROKEN * chosen.counts
    counts = np.concatenate([counts, chosen.counts])
    allowed = np.concatenate([allowed, np.ones(len(short), np.bool_)])
    chosen, _ = _chosen(pairs, counts, allowed, encoded.text_words, _LEAST_LONGER_SCORES)
    longer = [p for p in words.phrases(chosen, units + short) if len(p) <= _MOST_WORDS]
    return [phrase for phrase, whole in zip(short, is_whole, strict=True) if whole] + longer


def _chosen(
    pairs: Pairs,
    counts: NDArray[np.int64],
    allowed: NDArray[np.bool_],
    total: int,
    least_scores: tuple[float, float],
) -> tuple[Pairs, NDArray[np.float64]]:
    together = np.log(pairs.counts / total)
    apart = np.log(counts[pairs.firsts] / total) + np.log(counts[pairs.seconds] / total)
    scores = (together - apart) / -together
    # "Le permis de construire" is a noun although both of its words are verbs elsewhere.
    is_noun = (pairs.links > 0) & (pairs.determined >= _LEAST_DETERMINED * pairs.counts)
    usual, lower = least_scores
    kept = scores >= np.where(is_noun & (pairs.counts >= 2 * LEAST_COUNT), lower, usual)
    kept &= pairs.opened >= _LEAST_OPENED * pairs.counts
    kept &= is_noun | (allowed[pairs.firsts] & allowed[pairs.seconds])
    return Pairs(*(column[kept] for column in pairs)), scores[kept]


class _Words:
    """The text's frequent words, sorted by their part in a phrase."""

    def __init__(self, encoded: Encoded, least: int) -> None:
        self._size = len(encoded.counts)
        ids = FIRST_WORD + np.flatnonzero(encoded.counts[FIRST_WORD:] >= least)
        ids = ids[np.argsort(-encoded.counts[ids], kind="stable")]
        self._function_words: dict[str, list[int]] = {}  # several ids, where case is kept
        content = []
        spellings = fold_case("\n".join(encoded.spell(ids))).split("\n") if len(ids) else []
        frequent = set(spellings)
        for word, spelling in zip(ids.tolist(), spellings, strict=True):
            if spelling in FUNCTION_WORDS:
                self._function_words.setdefault(spelling, []).append(word)
            elif _is_content(spelling, frequent):
                content.append(word)
        self.content = np.array(content, np.int64)

    def grammar(self, phrases: int) -> Grammar:
        """For a text in which this many phrases have ids, after those of the words."""
        size = self._size + phrases
        units = np.concatenate([self.content, np.arange(self._size, size)])
        content = np.full(size, -1, np.int32)
        content[units] = np.arange(len(units))
        connector = np.zeros(size, np.int8)
        for column, word in enumerate(_CONNECTORS, 1):
            connector[self._function_words.get(word, [])[:1]] = column
        links = np.full((len(_LINKS), 1 + len(_CONNECTORS)), -1, np.int8)
        for number, link in enumerate(_LINKS[1:], 1):
            links[_LINKS.index(link[:-1]), 1 + _CONNECTORS.index(link[-1])] = number
        opens = np.zeros(size, np.int8)
        opens[LINE_BREAK] = opens[self._among(PREPOSITIONS, size)] = OPENER
        opens[self._among(DETERMINERS, size)] = DETERMINER
        return Grammar(content, connector, opens, links)

    def phrases(self, pairs: Pairs, units: list[Phrase]) -> list[Phrase]:
        found = np.column_stack([pairs.firsts, pairs.links, pairs.seconds]).tolist()
        return [
            (*units[first], *(self._function_words[w][0] for w in _LINKS[link]), *units[second])
            for first, link, second in found
        ]

    def noting_verbs(self, text: Iterable[Ids], verbal: NDArray[np.int64]) -> Iterator[Ids]:
        """Pass the text on, and count how often each word stands where a verb would."""
        cues = self._among(BEFORE_VERBS, self._size)
        for ids in text:
            _count_after(ids, cues, verbal)
            yield ids

    def _among(self, words: frozenset[str], size: int) -> NDArray[np.bool_]:
        marks = np.zeros(size, np.bool_)
        for spelling in words:
            marks[self._function_words.get(spelling, [])] = True
        return marks


def _is_content(word: str, frequent: set[str]) -> bool:
    if not _CONTENT.fullmatch(word) or _VAGUE.fullmatch(word):
        return False
    if word.endswith("ant") and frequent.isdisjoint((f"{word}s", f"{word}e")):
        # It never agrees, so it is a present participle if there is a verb to go with it.
        return frequent.isdisjoint(word[:-3] + end for end in ("er", "ir", "re", "ent"))
    return True


def _tallying(text: Iterable[Ids], tally: NDArray[np.int64]) -> Iterator[Ids]:
    for ids in text:
        np.add.at(tally, ids, 1)
        yield ids


@compiled
def _count_after(ids: Any, cues: Any, counts: Any) -> None:
    for at in range(1, len(ids)):
        if cues[ids[at - 1]]:
            counts[ids[at]] += 1
