"""From a record to clean lines: its main text, in French, masked, and from the web without spam."""

import re
from collections import Counter
from io import BytesIO
from typing import NamedTuple

from motvec.corpus import lexicon, minhash
from motvec.corpus.filters import quality
from motvec.corpus.filters.masking import masked
from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.corpus.settings import CorpusSettings
from motvec.corpus.word_scan import Scan, scan
from motvec.files.decoding import MISFIT, REPLACEMENT
from motvec.files.http_bodies import decompress
from motvec.pages.directives import AGENT, directives
from motvec.pages.language import french_lines
from motvec.pages.links import read_links
from motvec.pages.parsing import parse
from motvec.pages.text import decode, main_text

_SHORT_TEXT = 40  # characters; below this, the language model often misses French
# A terminal's colours and an export's padding. Left in, `ESC[32m` would stick to the next word.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f](?:(?<=\x1b)\[[0-9;]*[A-Za-z])?")
_OPT_OUT = re.compile(r"<(?i:meta[^<>]*?(?:noai|tdm-reservation))")  # quicker than parsing

_Losses = list[tuple[Drop, str]]


class Cleaned(NamedTuple):
    lines: list[str]
    lost: _Losses  # the other lines
    signature: minhash.Signatures | None
    undecodable: int  # characters


def clean(record: Record, settings: CorpusSettings) -> Cleaned | Dropped:
    source = _decoded(record)
    if isinstance(source, Drop):
        return Dropped(source, record.url)
    if record.is_web and _is_reserved(record, source):
        return Dropped(Drop.RESERVED, record.url)
    undecodable, text = source.count(MISFIT), _plain(record, source.replace(MISFIT, ""), settings)
    if text is None:
        return Dropped(Drop.TOO_LARGE, record.url)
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


def _decoded(record: Record) -> str | Drop:
    if isinstance(stored := record.body, str):
        return stored
    if record.chunked:
        from warcio.bufferedreaders import ChunkedDataReader  # slow to import

        stored = ChunkedDataReader(BytesIO(stored)).read()  # leaves a plain body as it is
    body = decompress(stored, record.content_encoding, MAX_BODY_BYTES)
    if body is None or len(body) > MAX_BODY_BYTES:
        return Drop.TOO_LARGE if body else Drop.UNDECODABLE
    return decode(body, record.charset)


def _is_reserved(record: Record, text: str) -> bool:
    root = parse(text) if record.is_html and _OPT_OUT.search(text) else None
    return directives(record.directives, read_links(root).metas if root else (), AGENT).reserved


def _plain(record: Record, text: str, settings: CorpusSettings) -> str | None:
    if record.is_html:
        return main_text(text, settings.extractor)
    text = _CONTROLS.sub("", text)
    return record.convert(text) if record.convert else text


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
