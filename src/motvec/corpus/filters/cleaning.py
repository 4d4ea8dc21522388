"""From a record to clean lines: its main text, in French, masked, and from the web without spam."""

from collections import Counter
from typing import NamedTuple

from motvec.corpus import lexicon, minhash
from motvec.corpus.filters import quality
from motvec.corpus.filters.masking import masked
from motvec.corpus.readers.plain import plain
from motvec.corpus.records import Drop, Dropped, Record
from motvec.corpus.settings import CorpusSettings
from motvec.corpus.word_scan import Scan, scan
from motvec.files.decoding import REPLACEMENT
from motvec.pages.language import french_lines

_SHORT_TEXT = 40  # characters; below this, the language model often misses French

_Losses = list[tuple[Drop, str]]


class Cleaned(NamedTuple):
    lines: list[str]
    lost: _Losses  # the other lines
    signature: minhash.Signatures | None
    undecodable: int  # characters


def clean(record: Record, settings: CorpusSettings) -> Cleaned | Dropped:
    if isinstance(found := plain(record, settings.extractor), Dropped):
        return found
    _, text, undecodable = found
    lost: _Losses = []
    lines = [line for raw in text.splitlines() if (line := raw.strip())]
    lines = _without(
        {n: Drop.GARBLED for n, line in enumerate(lines) if quality.is_garbled(line)}, lines, lost
    )
    if REPLACEMENT in text:
        undecodable += sum(line.count(REPLACEMENT) for line in lines)
        lines = [rest for line in lines if (rest := line.replace(REPLACEMENT, "").strip())]
    if lines and not settings.assume_french:
        lines = _french(lines, record.is_web, lost)
    if not settings.keep_contacts:
        lines = list(map(masked, lines))
    signature = None
    if record.is_web and lines and len(text) >= _SHORT_TEXT:  # no rule applies to less
        lines, seen = (lines, scan(lines)) if settings.keep_low_quality else _prose(lines, lost)
        if len(seen.shingles) >= minhash.LEAST_SHINGLES:
            signature = minhash.signature(seen.shingles)
    if not lines:
        return Dropped(_main_reason(lost), record.url, text)
    return Cleaned(lines, lost, signature, undecodable)


def _french(lines: list[str], is_web: bool, lost: _Losses) -> list[str]:
    french = french_lines(lines, None if is_web else lexicon.are_french)
    if len(french) < len(lines):
        is_short = sum(map(len, lines)) < _SHORT_TEXT
        reason = Drop.TOO_SHORT if is_short else Drop.NOT_FRENCH
        lost += ((reason, line) for line in (Counter(lines) - Counter(french)).elements())
    return french


def _prose(lines: list[str], lost: _Losses) -> tuple[list[str], Scan]:
    seen = scan(lines)
    if quality.is_repetitive(lines, seen):
        poor = dict.fromkeys(range(len(lines)), Drop.REPETITIVE)
    else:
        poor = quality.poor_lines(seen)
    if not poor:
        return lines, seen
    lines = _without(poor, lines, lost)
    return lines, scan(lines)


def _without(reasons: dict[int, Drop], lines: list[str], lost: _Losses) -> list[str]:
    lost += ((reason, lines[number]) for number, reason in reasons.items())
    return [line for number, line in enumerate(lines) if number not in reasons]


def _main_reason(lost: _Losses) -> Drop:
    characters: Counter[Drop] = Counter()
    for reason, line in lost:
        characters[reason] += len(line)
    return max(characters, key=characters.__getitem__, default=Drop.EMPTY)
