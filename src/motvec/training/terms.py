"""The user's own list of terms, from a file or from strings."""

import os
import re
from collections.abc import Iterable
from itertools import islice

from motvec.errors import FileError, MotvecError
from motvec.paths import AnyPath, user_path
from motvec.streams import open_text
from motvec.text.spelling import normalize

MAX_TERMS = 1_000_000  # lines
MAX_TERM_CHARACTERS = 200

_MAX_LINE = 10_000  # read at once, so that a file without line breaks is not read whole
_TRIMMINGS = re.compile(r'^(?:[\s;,"«“]|[-*•–]\s)+|[\s;,"»”]+$')  # of spreadsheets and lists
_EXCEL_HINT = re.compile(r"sep=.?")


def read_terms(source: AnyPath | Iterable[str]) -> tuple[str, ...]:
    """The distinct terms, sorted. Case is kept, since the tokeniser decides whether it matters."""
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, Iterable):
            raise MotvecError(f"terms must be a file or a list of strings, not {source!r:.60}.")
        return _terms(source, None)
    path = user_path(source)
    with open_text(path) as file:
        terms = _terms(iter(lambda: file.readline(_MAX_LINE), ""), path)
    if not terms:
        raise FileError(path, "this file holds no terms. Give one a line.")
    return terms


def _terms(lines: Iterable[object], path: AnyPath | None) -> tuple[str, ...]:
    terms = set()
    for number, line in enumerate(islice(lines, MAX_TERMS + 1), 1):
        try:
            if number > MAX_TERMS:
                raise ValueError(f"over the limit of {MAX_TERMS:,} terms.")
            terms.add(_term(line))
        except ValueError as error:
            if path is None:
                raise MotvecError(f"Term {number:,}: {error}") from None
            raise FileError(path, str(error), number) from None
    return tuple(sorted(terms - {""}))


def _term(line: object) -> str:
    """The term in the standard spelling; nothing for a blank line, a rule or a comment."""
    if not isinstance(line, str):
        raise ValueError(f"expected a string, found {line!r:.60}.")
    if "\0" in line:
        raise ValueError("not text. From a spreadsheet, save one column as CSV.")
    if len(line) >= _MAX_LINE:
        raise _too_long(line)
    term = _TRIMMINGS.sub("", normalize(line, lowercase=False))
    if term.startswith("#") or _EXCEL_HINT.fullmatch(term) or not any(map(str.isalnum, term)):
        return ""
    if re.search("[\ufffd\ud800-\udfff]", term):
        raise ValueError(f"{term!r:.60} holds a damaged character. Save the terms as UTF-8.")
    if re.search(r'[;\t\n]|","', term):
        raise ValueError(f"{term!r:.60} has several columns. Give one term a line, and no more.")
    if len(term := " ".join(term.split())) > MAX_TERM_CHARACTERS:
        raise _too_long(term)
    return term


def _too_long(term: str) -> ValueError:
    return ValueError(
        f"{term[:40]!r}... is over the limit of {MAX_TERM_CHARACTERS} characters. "
        "Give one term a line."
    )
