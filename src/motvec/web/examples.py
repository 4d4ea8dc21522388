"""Example sentences for a word, from a corpus."""

import re
import unicodedata
from contextlib import closing
from itertools import islice
from typing import Any

from motvec.corpus.folder import Corpus
from motvec.corpus.records import Document, from_row
from motvec.errors import MotvecError
from motvec.text.tokenizer import Tokenizer
from motvec.web.corpus_scan import CorpusScan, LineFilter
from motvec.web.defaults import SEARCH_SECONDS

Example = dict[str, Any]

_CONTEXT = 160  # characters on each side, at most
_MIN_WORDS = 6  # a shorter line is usually a heading, and is shown only as a last resort
_MAX_MATCHES = 20  # per document
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])[.!?…]+(?:\s?[»”\"])?(?=\s+[-–—«“\"(\sA-ZÀ-ÝŒ])|\n")
# Pairs of the tokeniser's spelling and a variant that a text may use.
_VARIANTS = (("_", " "), ("'", "’"), ("’", "' "), ("œ", "oe"), ("ae", "æ"), ("-", "\u2011"))


def find_examples(corpus: Corpus, word: str, top: int, keep_case: bool) -> dict[str, Any]:
    """One sentence per document. `partial` means a timeout, after reading the share `searched`."""
    scan = CorpusScan(corpus.shards, SEARCH_SECONDS)
    try:
        examples, partial = _search(scan, _Finder(word, keep_case), top)
        return {"examples": examples, "partial": partial, "searched": scan.share}
    except Exception as error:  # each decompressor has its own exceptions, and they may leak paths
        raise MotvecError(
            "The corpus cannot be read: it has been damaged, moved or rebuilt. "
            "Start `motvec serve` again."
        ) from error


def _search(scan: CorpusScan, finder: "_Finder", top: int) -> tuple[list[Example], bool]:
    """Prefer one example per block, so that they come from different sources."""
    firsts: list[Example] = []
    spares: list[Example] = []
    with closing(scan.blocks()) as blocks:
        for block in blocks:
            has_first = False
            for line in finder.filter.lines(block):
                if scan.timed_out or (has_first and len(spares) >= top):
                    break
                if example := finder.example_in(from_row(line)):
                    is_first = not has_first and _is_sentence(example)
                    (firsts if is_first else spares).append(example)
                    has_first |= is_first
            spares = sorted(spares, key=_is_sentence, reverse=True)[:top]
            if len(firsts) == top or scan.timed_out:
                return (firsts + spares)[:top], len(firsts) + len(spares) < top
    return (firsts + spares)[:top], False


class _Finder:
    def __init__(self, word: str, keep_case: bool) -> None:
        spellings = _spellings(word)
        self.filter = LineFilter([*spellings, *(each.replace("œ", "Œ") for each in spellings)])
        choice = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        ending = r"(?![^\W_])" * word[-1].isalnum()  # a letter may follow l'
        self._pattern = re.compile(rf"(?<![^\W_])(?:{choice}){ending}", re.IGNORECASE)
        self._tokenizer = Tokenizer(lowercase=not keep_case)
        self._tokens = self._joined(word)
        self._given: set[str] = set()

    def example_in(self, document: Document) -> Example | None:
        """The document's best sentence, among those that no other has given."""
        matches = islice(self._pattern.finditer(document.text), _MAX_MATCHES)
        examples = map(_example, filter(self._is_word, matches))
        new = (example for example in examples if _wording(example) not in self._given)
        if not (best := max(new, key=_is_sentence, default=None)):
            return None
        self._given.add(_wording(best))
        url = document.url if _is_http_url(document.url) else None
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
    for ours, theirs in _VARIANTS:
        spellings |= {spelling.replace(ours, theirs) for spelling in spellings}
    spellings |= {unicodedata.normalize("NFD", spelling) for spelling in spellings}
    return {spelling.strip() for spelling in spellings} - {""}


def _around(match: re.Match[str], size: int) -> tuple[str, str]:
    start, end = match.span()
    return match.string[max(0, start - size) : start], match.string[end : end + size]


def _example(match: re.Match[str]) -> Example:
    """The sentence around the match, truncated between words if it is long."""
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


def _wording(example: Example) -> str:
    """The same for sentences that differ only in case, spaces and punctuation."""
    return re.sub(r"\W", "", "{before}{match}{after}".format_map(example).casefold())


def _is_sentence(example: Example) -> bool:
    return len(f"{example['before']} {example['after']}".split()) + 1 >= _MIN_WORDS


def _is_http_url(url: str | None) -> bool:
    return bool(url and re.match(r"https?://[^\s/]", url, re.IGNORECASE))
