"""Which keys or columns of a row hold its text, its URL and its date."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from motvec.corpus.records import MAX_BODY_BYTES, Drop, Dropped, Record
from motvec.text.spelling import fold_accents

# In order of preference. `avis` comes last, as it often holds a verdict beside a comment.
TEXT_NAMES = (
    *("text", "texte", "content", "contenu", "raw_content"),
    *("review", "commentaire", "message", "tweet", "sentence", "phrase", "avis"),
)
# OSCAR's own files have `warc_headers`; Hugging Face's copies put those under `meta`.
_WARC_HEADERS = ("warc_headers", "meta.warc_headers")
_URL = ("url", "metadata.url", *(f"{headers}.warc-target-uri" for headers in _WARC_HEADERS))
_DATE = ("date", "metadata.date", "timestamp", *(f"{h}.warc-date" for h in _WARC_HEADERS))

TextField = tuple[str, ...]  # the names that the user gave, if any
_KeyPath = tuple[str, ...]  # a key of the row, then keys of what it holds


class Fields(NamedTuple):
    """Where to look, in order of preference."""

    text: list[_KeyPath]
    url: list[_KeyPath]
    date: list[_KeyPath]
    joins_texts: bool  # all of `text` is read, and not only the first that holds something

    @property
    def keys(self) -> set[str]:
        return {path[0] for path in (*self.text, *self.url, *self.date)}

    def record(self, row: Mapping[str, Any]) -> Record | Dropped:
        texts, url = _strings(row, self.text), _first(_strings(row, self.url))
        if not texts:
            return Dropped(Drop.NO_TEXT_FIELD, url, f"{row!r:.1000}")
        text = "\n".join(filter(None, texts)) if self.joins_texts else _first(texts) or ""
        if len(text) > MAX_BODY_BYTES:
            return Dropped(Drop.TOO_LARGE, url)
        return Record(body=text, url=url, date=_first(_strings(row, self.date)))


@lru_cache(256)
def fields_among(keys: tuple[str, ...], text_field: TextField) -> Fields:
    """Case and accents do not count in a key. A dot leads into an object: `article.corps`."""
    spelt = {fold_accents(key.strip()): key for key in reversed(keys)}

    def paths(names: Iterable[str]) -> list[_KeyPath]:
        found: list[_KeyPath] = []
        for name in names:
            outer, *inner = name.split(".")
            if (key := name if name in keys else spelt.get(fold_accents(name.strip()))) is not None:
                found.append((key,))
            elif (key := spelt.get(fold_accents(outer))) is not None:
                found.append((key, *inner))
        return list(dict.fromkeys(found))

    return Fields(paths(text_field or TEXT_NAMES), paths(_URL), paths(_DATE), bool(text_field))


def no_text_field(keys: Iterable[str], text_field: TextField) -> str:
    """The cause to report for a file with these keys or columns, of which none is the text."""
    wanted = " or ".join(map(repr, text_field or TEXT_NAMES[:1]))
    found = ", ".join(repr(key[:40]) for key in list(keys)[:20])
    return f"no text under {wanted}; the fields are {found}. Name the right one with --text-field."


def _first(values: list[str]) -> str | None:
    return next(filter(None, values), None)


def _strings(row: Mapping[str, Any], paths: list[_KeyPath]) -> list[str]:
    found = []
    for path in paths:
        value: Any = row
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):  # JSON can spell half of a surrogate pair, which UTF-8 cannot
            found.append(value.encode(errors="replace").decode())
        elif isinstance(value, bytes):  # some writers of Parquet do not mark their strings
            found.append(value.decode(errors="replace"))
        elif isinstance(value, date):
            found.append(value.isoformat())
    return found
