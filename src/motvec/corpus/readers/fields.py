"""Which fields of a row hold its text, its URL and its date, whatever the file's format."""

# ruff: noqa: SIM905 (lists of words read best as text)

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import chain
from statistics import fmean
from uuid import UUID

from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import MAX_BODY_BYTES, Document, Drop, Dropped, Record
from motvec.errors import FileError, MotvecError
from motvec.pages.fragments import without_html
from motvec.text.spelling import fold_accents

Row = list[tuple[str, str]]  # the names and the values; a dot in a name leads into an object

NOT_TEXT = "\0"  # starts the value of a number or a picture

# In order of preference. `avis` comes last, as it often holds a verdict beside a comment.
TEXT_NAMES = (
    *("text", "texte", "content", "contenu", "raw_content"),
    *("review", "commentaire", "message", "tweet", "sentence", "phrase", "avis"),
)
_PROSE_NAMES = frozenset(TEXT_NAMES).union(
    """
    title titre subject sujet objet description question answer reponse body corps comment
    commentaires summary resume verbatim remarque remarques observation observations
    p l s head para seg ab item note quote stage
    """.split()
)
_TITLE = re.compile(r"title|titre|\bnom\b|(?<![a-z])name|libell|intitul|question|subject|objet")
_IDS = ("_id", "id", "identifiant", "doc_id", "docid", "uuid")
_REFERENCES = ("reference", "ref", "sku")  # ids, if each row has its own
_WORDS = re.compile(r"(?!\0|.*://).*[^\W\d_]{2}", re.DOTALL)  # no number, date or URL
_WEB_TEXTS = ("text", "content", "raw_content")
# OSCAR's own files have `warc_headers`; Hugging Face's copies put those under `meta`.
_WARC_HEADERS = ("warc_headers", "meta.warc_headers")
_URL = ("url", "metadata.url", *(f"{headers}.warc-target-uri" for headers in _WARC_HEADERS))
_DATE = ("date", "metadata.date", "timestamp", *(f"{h}.warc-date" for h in _WARC_HEADERS))
# What tells the rows of OSCAR, datatrove, FineWeb, CCNet, HPLT and mC4.
_WEB_MARKS = [{name} for name in (*_URL[1:], "dump", "source_domain", "seg_langs")]
_WEB_MARKS.append({"text", "url", "timestamp"})
_WEB_HOSTS = 10
_OWN_LAYOUT = list(Document.__annotations__)

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 1 << 20
_PROSE_WORDS = 4  # in lower case, in the average value; names and postal addresses have fewer
_MAX_NAMED = 100
_NAME = re.compile(r"(?!.*(?:@|\d{5}|//))\S{0,40}(?: \S{1,20}){0,3}")  # no contact, id or prose

_folded = lru_cache(1 << 12)(lambda name: fold_accents(name.strip()))


def flattened(row: object) -> Row:
    """Every value of nested objects and lists."""
    values: Row = []
    stack = [("", row)]
    while stack:
        name, value = stack.pop()
        if isinstance(value, str):  # JSON can spell half of a surrogate pair, which UTF-8 cannot
            values.append((name, value.encode(errors="replace").decode()))
        elif isinstance(value, dict):
            stack += ((inside(name, str(key)), item) for key, item in reversed(value.items()))
        elif isinstance(value, list | tuple):
            stack += ((name, item) for item in reversed(value))
        elif isinstance(value, bytes):  # some writers of Parquet do not mark their strings
            values.append((name, NOT_TEXT if b"\0" in value else value.decode(errors="replace")))
        else:
            values.append(
                (name, value.isoformat() if isinstance(value, date) else placeholder(value))
            )
    return values


def placeholder(value: object) -> str:
    """A whole number is kept behind the mark, since it may be the row's id."""
    return "" if value is None else NOT_TEXT + (str(value) if type(value) in (int, UUID) else "")


def inside(outer: str, key: str) -> str:
    return f"{outer}.{key}" if outer else key


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def is_text_name(name: str, text_field: tuple[str, ...]) -> bool:
    return _folded(name) in (map(_folded, text_field) if text_field else TEXT_NAMES)


def records_of(
    rows: Iterator[Row | Dropped], reading: Reading, *, is_table: bool = False
) -> Records:
    """The fields are chosen on the first rows. A table in which none can hold text ends there."""
    sample: list[Row | Dropped] = []
    size, damage = 0, None
    try:
        for row in rows:
            sample.append(row)
            size += 0 if isinstance(row, Dropped) else sum(1 + len(value) for _, value in row)
            if len(sample) == _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
                break
    except FileError as error:
        damage = error  # the rows before it are kept
    fields = _Fields([row for row in sample if not isinstance(row, Dropped)], reading)
    if is_table and fields.are_hopeless:
        yield Dropped(Drop.NO_TEXT_FIELD, cause=fields.refusal())
    else:
        for row in chain(sample, rows):
            yield row if isinstance(row, Dropped) else fields.record(row)
    if damage:
        raise damage


class _Fields:
    def __init__(self, sample: list[Row], reading: Reading) -> None:
        self._values = defaultdict[str, list[str]](list)
        for name, value in chain.from_iterable(sample):
            self._values[name] += [value[:1000]] if value.strip() else []
        self._reading, self._is_web = reading, self._are_from_the_web()
        names = list(self._values)
        # A corpus's other fields are about its text, or repeat it.
        self._is_corpus = self._is_web or names == _OWN_LAYOUT
        if reading.text_field:
            self._chosen = set(filter(self._is_named, names))
        elif self._is_corpus:
            self._chosen = set(self._first(_WEB_TEXTS))
        else:
            self._chosen = set(filter(self._holds_prose, names)) or set(self._first(TEXT_NAMES))
        self._ids = self._id_names() if reading.for_search else []
        if reading.for_search and not reading.text_field:
            self._chosen.update(self._searched())
        self._is_refused = False
        self._noted: set[tuple[str, bool]] = set()
        for name in names:
            self._note(name, name in self._chosen)

    @property
    def are_hopeless(self) -> bool:
        """A column that is empty so far may hold a comment further down."""
        is_settled = self._reading.text_field or all(self._values.values())
        return bool(self._values and is_settled and not self._chosen)

    def record(self, row: Row) -> Record | Dropped:
        texts = []
        for name, value in row:
            is_read = name in self._chosen or self._is_text_too(name, value)
            if is_read and not value.startswith(NOT_TEXT):
                texts.append(value if self._is_corpus else without_html(value))
            if (name, is_read) not in self._noted:
                self._note(name, is_read)
        named = {_folded(name): value for name, value in row}
        key = next(filter(None, (named.get(name, "").lstrip(NOT_TEXT) for name in self._ids)), None)
        url, when = (next(_texts(named, names), None) for names in (_URL, _DATE))
        if not texts:
            cause = None if self._chosen or self._is_refused else self.refusal()
            self._is_refused = True
            return Dropped(Drop.NO_TEXT_FIELD, url, f"{dict(row[:20])!r:.1000}", cause)
        if None in texts or len(text := "\n".join(filter(None, texts))) > MAX_BODY_BYTES:
            return Dropped(Drop.TOO_LARGE, url)
        return Record(body=text, id=key, url=url, date=when, is_web=self._is_web)

    def refusal(self) -> str:
        wanted = " or ".join(map(repr, self._reading.text_field))
        found = ", ".join(map(repr, list(self._reading.fields)[:20]))
        lack = f"no text under {wanted}" if wanted else "no field holds prose"
        return f"{lack}; the fields are {found}. Name the right one with --text-field."

    def _id_names(self) -> list[str]:
        names, wanted = list(self._values), self._reading.id_field
        if wanted and names and not self._first([_folded(wanted)]):
            found = ", ".join(map(repr, names[:20]))
            raise MotvecError(f"{self._reading.path} has no field {wanted!r}, but {found}.")
        if wanted or names == _OWN_LAYOUT:  # a corpus's ids tell people nothing
            return [_folded(wanted)] if wanted else ["url", "source"]
        own = {name: self._values[name] for name in self._first(_REFERENCES)}
        return [*_IDS, *(_folded(name) for name, v in own.items() if len(set(v)) == len(v))]

    def _searched(self) -> list[str]:
        """Beside a field that is named as the text, a title. In a catalogue, all that has words."""
        if self._first(TEXT_NAMES):
            return [n for n in self._values if "." not in n and _TITLE.search(_folded(n))]
        return [
            name
            for name, values in self._values.items()
            if _folded(name) not in _IDS and any(map(_WORDS.match, values))
        ]

    def _is_text_too(self, name: str, value: str) -> bool:
        """Outside the chosen fields: in one that the sample lacks, or a rare long comment."""
        if self._reading.text_field:
            return name not in self._values and self._is_named(name)
        if self._is_corpus or " " not in value:
            return False
        if self._values.get(name):
            return len(value) > 40 and _prose_words(value[:1000]) >= 2 * _PROSE_WORDS
        return _last(name) in _PROSE_NAMES or _prose_words(value[:1000]) >= _PROSE_WORDS

    def _is_named(self, name: str) -> bool:
        """By its whole name or that of what holds it, or else by the end of its name."""
        dotted = f".{_folded(name)}."
        return any(
            dotted.startswith(f".{wanted}.")
            or (dotted.endswith(f".{wanted}.") and not self._first([wanted]))
            for wanted in map(_folded, self._reading.text_field)
        )

    def _holds_prose(self, name: str) -> bool:
        """Under a usual name, anything but one-word labels."""
        values = self._values[name]
        if _last(name) in _PROSE_NAMES:
            return not values or fmean(len(value.split()) for value in values) >= 2
        return fmean(map(_prose_words, values or [""])) >= _PROSE_WORDS

    def _are_from_the_web(self) -> bool:
        names = set(map(_folded, self._values))
        urls = chain.from_iterable(self._values[name] for name in self._first(_URL))
        hosts = {url.partition("//")[2].partition("/")[0] for url in urls}
        is_marked = any(marks <= names for marks in _WEB_MARKS)
        return not names.isdisjoint(_WEB_TEXTS) and (is_marked or len(hosts) >= _WEB_HOSTS)

    def _first(self, wanted: Iterable[str]) -> list[str]:
        return [name for each in wanted for name in self._values if _folded(name) == each][:1]

    def _note(self, name: str, is_read: bool) -> None:
        """A key may itself be data, such as an address, and is then shown as a star."""
        if len(self._noted) < 10 * _MAX_NAMED:
            self._noted.add((name, is_read))
        shown = (
            ".".join(key if is_name(key) else "*" for key in name.split("."))
            if "@" not in name
            else "*"
        )
        if shown in (fields := self._reading.fields) or len(fields) < _MAX_NAMED:
            fields[shown] = fields.get(shown, False) or is_read


def _texts(named: dict[str, str], names: Iterable[str]) -> Iterator[str]:
    return (value for value in map(named.get, names) if value and value[0] != NOT_TEXT)


def _last(name: str) -> str:
    return str(_folded(name.rpartition(".")[2]))


def _prose_words(value: str) -> int:
    """Some people write all in capitals, as the post wants an address to be."""
    words = value.split()
    return sum(map(str.isalpha, words)) - 3 if value.isupper() else sum(map(str.islower, words))
