"""Give each phrase of an encoded text one id: the user's terms, a model's, and learnt ones."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.text.phrases import spell_phrase
from motvec.text.tokenizer import Tokenizer
from motvec.training.ids.encoding import Encoded, rewrite
from motvec.training.phrases.collocations import LEAST_COUNT, collocations
from motvec.training.phrases.matching import Match, Matcher, Phrase, batches

_PLAIN, _TERM = 1, 2  # priorities
_NAMED = 10  # terms in a warning

log = logging.getLogger(__name__)


class Joined(NamedTuple):
    encoded: Encoded
    terms: NDArray[np.int64]  # the ids of the user's terms that occur, in rising order


@contextmanager
def joined(
    encoded: Encoded,
    tokenizer: Tokenizer,
    *,
    learn: bool,
    terms: Sequence[str],
    min_count: int,
    folder: Path,
    known: Sequence[str] = (),
) -> Iterator[Joined]:
    """The text with its phrases joined, written in `folder`; the same text if there are none.

    `known` are a model's phrases, the most frequent first. They keep their spelling, rank with
    learnt ones, and are joined however rare they are here.
    """
    # A text with its own tokens or its capitals may still write a term as the default rules do.
    cutters = [tokenizer, Tokenizer(lowercase=tokenizer.lowercase)]
    asked, old = _locate(encoded, [*cutters, Tokenizer()], terms), _locate(encoded, cutters, known)
    spellings: dict[Phrase, str] = {}
    for phrase, spelling in zip(old, known, strict=True):
        if len(phrase) > 1:
            spellings.setdefault(phrase, spelling)
    priorities = dict.fromkeys(spellings, _PLAIN) | dict.fromkeys(filter(None, asked), _TERM)
    if learn:
        learnt = _learn(encoded, priorities, max(min_count, LEAST_COUNT))
        log.info("Phrases learnt: %s.", f"{len(learnt):,}")
        priorities |= dict.fromkeys(learnt, _PLAIN)
    spellings |= _spell(encoded, [phrase for phrase in priorities if phrase not in spellings])
    ids, new_words = _number(encoded, list(spellings.values()))
    matches = {phrase: Match(ids[spellings[phrase]], rank) for phrase, rank in priorities.items()}
    with (
        rewrite(encoded, Matcher(matches, len(encoded.counts)), new_words, folder)
        if any(len(phrase) > 1 for phrase in matches)
        else nullcontext(encoded)
    ) as text:
        yield Joined(text, _occurring(text, tokenizer, terms, [matches.get(p) for p in asked]))


def _locate(encoded: Encoded, cutters: list[Tokenizer], terms: Sequence[str]) -> list[Phrase]:
    """Each term's ids, cut in the first way whose words the text has; empty if there is none."""
    located: list[Phrase] = [()] * len(terms)
    for cut in map(cache, dict.fromkeys(cutters)):
        missing = {
            place: [word for piece in term.replace(" ", "_").split("_") for word in cut(piece)]
            for place, term in enumerate(terms)
            if not located[place]
        }
        ids = _ids(encoded, list(set(chain.from_iterable(missing.values()))))
        for place, words in missing.items():
            if -1 not in (phrase := tuple(map(ids.__getitem__, words))):
                located[place] = phrase
    return located


def _learn(encoded: Encoded, given: dict[Phrase, int], least: int) -> list[Phrase]:
    """The collocations that stay frequent once longer phrases and terms have had their share."""
    found = [p for p in dict.fromkeys(collocations(encoded, least)) if p not in given]
    size = len(encoded.counts)
    ranked = dict.fromkeys(found, _PLAIN) | given
    matches = {phrase: Match(size + k, rank) for k, (phrase, rank) in enumerate(ranked.items())}
    matcher = Matcher(matches, size)
    counts = np.zeros(size + len(ranked), np.int64)
    for ids in batches(encoded, "Counting phrases"):
        np.add.at(counts, matcher(ids), 1)
    return [phrase for k, phrase in enumerate(found) if counts[size + k] >= least]


def _spell(encoded: Encoded, phrases: list[Phrase]) -> dict[Phrase, str]:
    ids = list(set(chain.from_iterable(phrases)))
    words = dict(zip(ids, encoded.spell(np.array(ids, np.int64)) if ids else [], strict=True))
    return {phrase: spell_phrase([words[word] for word in phrase]) for phrase in phrases}


def _number(encoded: Encoded, spellings: list[str]) -> tuple[dict[str, int], list[str]]:
    """The id of each, and those that are new: a text may hold `carte_grise` already."""
    ids = _ids(encoded, spellings)
    new_words = [spelling for spelling, word in ids.items() if word < 0]
    return ids | {word: len(encoded.counts) + k for k, word in enumerate(new_words)}, new_words


def _ids(encoded: Encoded, words: list[str]) -> dict[str, int]:
    return dict(zip(words, encoded.ids_of(words).tolist(), strict=True)) if words else {}


def _occurring(
    text: Encoded, tokenizer: Tokenizer, terms: Sequence[str], matches: list[Match | None]
) -> NDArray[np.int64]:
    # A term such as max_words may stand only as one token, with its words nowhere apart.
    unmatched = (term for term, match in zip(terms, matches, strict=True) if not match)
    whole = {term: spell_phrase(tokenizer(term) or [term]) for term in unmatched}
    as_token = _ids(text, list(whole.values()))
    found, absent = set(), []
    for term, match in zip(terms, matches, strict=True):
        word = match.id if match else as_token[whole[term]]
        if word >= 0 and text.counts[word]:
            found.add(word)
        else:
            absent.append(term)
    if absent:
        more = f" and {len(absent) - _NAMED:,} more" if len(absent) > _NAMED else ""
        log.warning(
            "Terms that get no vector, as the text has them nowhere or only within others: %s%s.",
            ", ".join(map(repr, absent[:_NAMED])),
            more,
        )
    return np.array(sorted(found), np.int64)
