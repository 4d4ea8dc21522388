"""The user's own list of terms, from a file or from strings."""

import os
import re
from collections.abc import Iterable

from motvec.errors import FileError, MotvecError
from motvec.files.lines import read_lines
from motvec.files.paths import AnyPath, user_path
from motvec.files.tables import Table
from motvec.text.spelling import normalize

MAX_TERMS = 1_000_000  # lines
MAX_TERM_CHARACTERS = 200

_MAX_LINE = 1000  # characters, with the empty cells that a spreadsheet adds
_TRIMMINGS = re.compile(r'^(?:[\s;,"«“•]|[-*–]\s)+|[\s;,"»”]+$')  # of spreadsheets and lists
_NUMBERING = re.compile(r"^\s*\d+[.)]\s")
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # not that of 1,5 or of 1,2-dichloroéthane


def read_terms(source: AnyPath | Iterable[str]) -> tuple[str, ...]:
    """The distinct terms, sorted. Case is kept, since the tokeniser decides whether it matters."""
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, Iterable):
            raise MotvecError(f"terms must be a file or a list of strings, not {source!r:.60}.")
        return _of_strings(source)
    path, terms = user_path(source), set()
    for row in Table(read_lines(path, max_length=_MAX_LINE), delimiters="\t;"):
        try:
            terms.add(term := _term(row.line, ";".join(row.fields)))
        except ValueError as error:
            raise FileError(path, str(error), row.line) from None
        if '"' not in row.text and _SEPARATING_COMMA.search(term):
            cause = (
                f"{term!r:.60} looks like several terms or columns. Give one term a line, "
                "in double quotes if the comma is part of it."
            )
            raise FileError(path, cause, row.line)
    if not (terms := terms - {""}):
        raise FileError(path, "this file holds no terms. Give one a line.")
    return tuple(sorted(terms))


def _of_strings(lines: Iterable[object]) -> tuple[str, ...]:
    terms = set()
    for number, line in enumerate(lines, 1):
        try:
            terms.add(_term(number, line))
        except ValueError as error:
            raise MotvecError(f"Term {number:,}: {error}") from None
    return tuple(sorted(terms - {""}))


def _term(number: int, line: object) -> str:
    """The term in the standard spelling; nothing for a blank line, a rule or a comment."""
    if number > MAX_TERMS:
        raise ValueError(f"over the limit of {MAX_TERMS:,} terms.")
    if not isinstance(line, str):
        raise ValueError(f"expected a string, found {line!r:.60}.")
    if len(line) > _MAX_LINE:
        raise _too_long(line)
    term = _TRIMMINGS.sub("", _NUMBERING.sub("", normalize(line, lowercase=False)))
    if term.startswith("#") or not any(map(str.isalnum, term)):
        return ""
    if re.search("[\0\ufffd\ud800-\udfff]", term):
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
