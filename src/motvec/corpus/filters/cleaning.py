"""From a record to clean lines: its main text, in French, masked, without what is not prose."""

import re
from collections import Counter
from io import BytesIO
from typing import NamedTuple

from motvec.corpus import minhash
from motvec.corpus.filters import quality
from motvec.corpus.filters.masking import masked
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.corpus.settings import CorpusSettings
from motvec.corpus.word_scan import Scan, scan
from motvec.files.http_bodies import decompress
from motvec.pages.language import french_lines
from motvec.pages.text import decode, main_text

_SHORT_TEXT = 40  # characters; below this, the language model often misses French
# A terminal's colours and an export's padding. Left in, `ESC[32m` would stick to the next word.
_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f]")

_Losses = list[tuple[Drop, str]]


class Cleaned(NamedTuple):
    lines: list[str]
    lost: _Losses  # the other lines
    signature: minhash.Signatures | None


def clean(record: Record, settings: CorpusSettings) -> Cleaned | Dropped:
    text = _text_of(record, settings)
    if isinstance(text, Drop):
        return Dropped(text, record.url)
    lost: _Losses = []
    lines = _legible([line for raw in text.splitlines() if (line := raw.strip())], settings, lost)
    if lines and not settings.assume_french:
        lines = _french(lines, lost)
    if not settings.keep_contacts:
        lines = list(map(masked, lines))
    shingles = None
    if lines and len(text) >= _SHORT_TEXT:  # no rule applies to less, and rows come by millions
        lines, seen = (lines, scan(lines)) if settings.keep_low_quality else _prose(lines, lost)
        shingles = seen.shingles if len(seen.shingles) >= minhash.LEAST_SHINGLES else None
    if not lines:
        return Dropped(_main_reason(lost), record.url, text)
    return Cleaned(lines, lost, None if shingles is None else minhash.signature(shingles))


def _text_of(record: Record, settings: CorpusSettings) -> str | Drop:
    text = record.body
    if isinstance(text, bytes):
        if record.chunked:
            from warcio.bufferedreaders import ChunkedDataReader  # slow to import

            text = ChunkedDataReader(BytesIO(text)).read()  # leaves a plain body as it is
        body = decompress(text, record.content_encoding, MAX_BODY_BYTES)
        if body is None or len(body) > MAX_BODY_BYTES:
            return Drop.TOO_LARGE if body else Drop.UNDECODABLE
        text = decode(body, record.charset)
    if not record.is_html:
        return _CONTROLS.sub("", text)
    main = main_text(text, settings.extractor)
    return Drop.TOO_LARGE if main is None else main


def _legible(lines: list[str], settings: CorpusSettings, lost: _Losses) -> list[str]:
    faults = {}
    for number, line in enumerate(lines):
        if "\ufffd" in line:
            faults[number] = Drop.UNDECODABLE
        elif not settings.keep_low_quality and quality.is_garbled(line):
            faults[number] = Drop.GARBLED
    return _without(faults, lines, lost) if faults else lines


def _french(lines: list[str], lost: _Losses) -> list[str]:
    french = french_lines(lines)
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
