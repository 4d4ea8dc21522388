"""Which keys or columns of a row hold its text, its address and its date."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.text.spelling import fold_accents

# OSCAR's own files have `content` and `warc_headers`; Hugging Face's copies put those under `meta`.
_TEXT = (
    *("text", "texte", "content", "contenu", "raw_content"),
    *("review", "avis", "commentaire", "message", "tweet", "sentence", "phrase"),
)
_WARC_HEADERS = ("warc_headers", "meta.warc_headers")
_URL = ("url", "metadata.url", *(f"{headers}.warc-target-uri" for headers in _WARC_HEADERS))
_DATE = ("date", "metadata.date", "timestamp", *(f"{h}.warc-date" for h in _WARC_HEADERS))

TextField = tuple[str, ...]  # the names that the user gave, if any
_Place = tuple[str, ...]  # a key of the row, then keys of what it holds


class Fields(NamedTuple):
    """The places to look in, in order."""

    text: list[_Place]
    url: list[_Place]
    date: list[_Place]

    @property
    def keys(self) -> set[str]:
        return {place[0] for places in self for place in places}

    def record(self, row: Mapping[str, Any]) -> Record | Dropped:
        text, url = _first(row, self.text), _first(row, self.url)
        if text is None:
            return Dropped(Drop.NO_TEXT_FIELD, url, f"{row!r:.1000}")
        if len(text) > MAX_BODY_BYTES:
            return Dropped(Drop.TOO_LARGE, url)
        return Record(body=text, url=url or None, date=_first(row, self.date) or None)


@lru_cache(256)
def fields_among(keys: tuple[str, ...], text_field: TextField) -> Fields:
    """Case and accents do not count in a key. A dot leads into an object: `article.corps`."""
    spelt = {fold_accents(key.strip()): key for key in reversed(keys)}

    def places(names: Iterable[str]) -> list[_Place]:
        found: list[_Place] = []
        for name in names:
            outer, *inner = name.split(".")
            if (key := name if name in keys else spelt.get(fold_accents(name.strip()))) is not None:
                found.append((key,))
            elif (key := spelt.get(fold_accents(outer))) is not None:
                found.append((key, *inner))
        return found

    return Fields(places(text_field or _TEXT), places(_URL), places(_DATE))


def no_text_field(keys: Iterable[str], text_field: TextField) -> str:
    """The cause to report for a file with these keys or columns, of which none is the text."""
    wanted = " or ".join(map(repr, text_field or _TEXT[:1]))
    found = ", ".join(repr(key[:40]) for key in list(keys)[:20])
    return f"no text under {wanted}; the fields are {found}. Name the right one with --text-field."


def _first(row: Mapping[str, Any], places: list[_Place]) -> str | None:
    for place in places:
        value: Any = row
        for key in place:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):  # JSON can spell half of a surrogate pair, which UTF-8 cannot
            return value.encode(errors="replace").decode()
        if isinstance(value, bytes):  # some writers of Parquet do not mark their strings
            return value.decode(errors="replace")
        if isinstance(value, date):
            return value.isoformat()
    return None
