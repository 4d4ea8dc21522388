"""Sentences of a corpus in which a word stands."""

import re
import unicodedata
from contextlib import closing
from itertools import islice
from typing import Any

from motvec.corpus.folder import Corpus
from motvec.corpus.records import Document, from_row
from motvec.errors import MotvecError
from motvec.text.tokenizer import Tokenizer
from motvec.web.corpus_scan import Reading, Sieve
from motvec.web.defaults import SEARCH_SECONDS

Example = dict[str, Any]

_CONTEXT = 160  # characters on each side, at most
_LEAST_WORDS = 6  # a shorter line is most often a heading, and is shown only for want of better
_TRIES = 20  # places in one document
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])[.!?…]+(?:\s?[»”\"])?(?=\s+[-–—«“\"(\sA-ZÀ-ÝŒ])|\n")
# As the tokeniser writes it, and as a text may.
_WRITTEN = (("_", " "), ("'", "’"), ("’", "' "), ("œ", "oe"), ("ae", "æ"), ("-", "\u2011"))


def find_examples(corpus: Corpus, word: str, top: int, keep_case: bool) -> dict[str, Any]:
    """A sentence a document. `partial` tells that time ran out, with only `searched` read."""
    reading = Reading(corpus.shards, SEARCH_SECONDS)
    try:
        examples, partial = _search(reading, _Finder(word, keep_case), top)
        return {"examples": examples, "partial": partial, "searched": reading.share}
    except Exception as error:  # each decompressor has a family of its own, and all name paths
        raise MotvecError(
            "The corpus cannot be read: it has been damaged, moved or rebuilt. "
            "Start `motvec serve` again."
        ) from error


def _search(reading: Reading, finder: "_Finder", top: int) -> tuple[list[Example], bool]:
    """The first of each block comes before any second, so that examples differ in source."""
    firsts: list[Example] = []
    spares: list[Example] = []
    with closing(reading.blocks()) as blocks:
        for block in blocks:
            has_first = False
            for line in finder.sieve.lines(block):
                if reading.is_late or (has_first and len(spares) >= top):
                    break
                if example := finder.example_in(from_row(line)):
                    is_first = not has_first and _is_sentence(example)
                    (firsts if is_first else spares).append(example)
                    has_first |= is_first
            spares = sorted(spares, key=_is_sentence, reverse=True)[:top]
            if len(firsts) == top or reading.is_late:
                return (firsts + spares)[:top], len(firsts) + len(spares) < top
    return (firsts + spares)[:top], False


class _Finder:
    def __init__(self, word: str, keep_case: bool) -> None:
        spellings = _spellings(word)
        self.sieve = Sieve([*spellings, *(each.replace("œ", "Œ") for each in spellings)])
        choice = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        ending = r"(?![^\W_])" * word[-1].isalnum()  # l' goes on with a letter
        self._pattern = re.compile(rf"(?<![^\W_])(?:{choice}){ending}", re.IGNORECASE)
        self._tokenizer = Tokenizer(lowercase=not keep_case)
        self._tokens = self._joined(word)

    def example_in(self, document: Document) -> Example | None:
        matches = islice(self._pattern.finditer(document.text), _TRIES)
        examples = map(_example, filter(self._is_word, matches))
        if not (best := max(examples, key=_is_sentence, default=None)):
            return None
        url = document.url if _is_web_address(document.url) else None
        return best | {"source": document.source, "url": url, "date": document.date}

    def _is_word(self, match: re.Match[str]) -> bool:
        """Whether the tokeniser agrees: `être` is not in `peut-être`, but is in `d'être`."""
        before, after = _around(match, 60)
        run = re.split(r"\s", before)[-1] + match[0] + re.split(r"\s", after)[0]
        return self._tokens in self._joined(run)

    def _joined(self, text: str) -> str:
        return " ".join(["", *self._tokenizer(text.replace("_", " ")), ""])


def _spellings(word: str) -> set[str]:
    spellings = {word}
    for ours, theirs in _WRITTEN:
        spellings |= {spelling.replace(ours, theirs) for spelling in spellings}
    spellings |= {unicodedata.normalize("NFD", spelling) for spelling in spellings}
    return {spelling.strip() for spelling in spellings} - {""}


def _around(match: re.Match[str], size: int) -> tuple[str, str]:
    start, end = match.span()
    return match.string[max(0, start - size) : start], match.string[end : end + size]


def _example(match: re.Match[str]) -> Example:
    """The sentence, cut between words where it runs far."""
    before, after = _around(match, _CONTEXT)
    if ends := [end.end() for end in _SENTENCE_END.finditer(before + match[0][0])]:
        before = before[ends[-1] :]
    elif match.start() > _CONTEXT:
        before = "… " + before.partition(" ")[2]
    if end := _SENTENCE_END.search(after):
        after = after[: end.end()]
    elif len(match.string) - match.end() > _CONTEXT:
        after = after.rpartition(" ")[0] + " …"
    return {"before": before.lstrip(), "match": match[0], "after": after.rstrip()}


def _is_sentence(example: Example) -> bool:
    return len(f"{example['before']} {example['after']}".split()) + 1 >= _LEAST_WORDS


def _is_web_address(url: str | None) -> bool:
    return bool(url and re.match(r"https?://[^\s/]", url, re.IGNORECASE))
