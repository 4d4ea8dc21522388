"""The addresses in a list, a table or a ranking, among whatever else people write there."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from motvec.files.lines import read_lines

MAX_LINE = 1 << 16  # characters

ADDRESS = re.compile(
    r"""(?<![^\s,;|<("'«“‘•])
    (?: https?://[^\s/?,;|<>()"'»”’]+
      | (?: (?:[\w-]++\.)+ [^\W\d_][\w-]++ | (?:\d{1,3}\.){3}\d{1,3} | localhost )\.?(?::\d+)? )
    (?: (?=[/?])
        (?: [^\s?,;|<>"»”] | ,++(?!https?:|[\s;]|$) | ;(?=\w+=) )*     # the path
        (?: \? (?: [^\s,;<>"»”] | [,;]++(?!https?:|\s|$) )* )?        # the query
      | (?![^\s,;|>)"'»”’\#]) )""",
    re.IGNORECASE | re.VERBOSE,
)
# A space ends an address, unless the whole cell reads as one path: https://un.fr/mon dossier/a.html
_SPACED = re.compile(r"(?i)https?://[^\s/]++(?!.*/\s)/[^.:,;|]*(?:/|\.(?:html?|php|aspx?|pdf))")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")  # come with what is pasted
_COMMENT = re.compile(r"(?:^|\s)#.*")
_RANK = re.compile(r'"?\d+"?\s*[,;\t]')
_HEADING = re.compile(r"(?i)\b(?:urls?|domaine?s?|sites?|hosts?|adresses?|seeds?|liens?|sep=)")

Line = tuple[int, str]


class Entry(NamedTuple):
    line: int
    address: str | None  # None for a line that should have held one
    is_ranked: bool = False


def entries(path: Path) -> Iterator[Entry]:
    lines = _uncommented(path)
    head = list(islice(lines, 100))
    delimiter = _delimiter(head)
    named: set[int] = set()  # the columns whose heading says that they hold addresses
    is_past_header = False
    for number, text in chain(head, lines):
        cells = next(csv.reader([text], delimiter=delimiter)) if delimiter else [text]
        if found := _addresses(_likely(cells, named)) or _addresses(cells):
            is_past_header, is_ranked = True, bool(_RANK.match(text))
            for address in found[:1] if is_ranked else found:
                yield Entry(number, address, is_ranked)
        elif is_past_header or not _HEADING.search(text):
            yield Entry(number, None)
        else:
            named = {at for at, cell in enumerate(cells) if _HEADING.search(cell)}


def _uncommented(path: Path) -> Iterator[Line]:
    for number, line in read_lines(path, longest=MAX_LINE):
        if (text := _COMMENT.sub("", _INVISIBLE.sub("", line)).strip()).strip(',;|"\t '):
            yield number, text


def _delimiter(head: list[Line]) -> str | None:
    """A comma is part of an address if few lines have one, or if the one column has a heading."""
    if head and _HEADING.fullmatch(head[0][1]):
        return None
    most = max(1, len(head) / 2)
    return next((d for d in "\t;,|" if sum(d in text for _, text in head) > most), None)


def _likely(cells: list[str], named: set[int]) -> list[str]:
    """In another column, what looks like a domain may be a name, such as J.Martin."""
    return [cell for at, cell in enumerate(cells) if not named or at in named or "://" in cell]


def _addresses(cells: list[str]) -> list[str]:
    return [
        address if address == cell else _without_punctuation(address)
        for cell in map(str.strip, cells)
        for address in ([cell] if _SPACED.fullmatch(cell) else ADDRESS.findall(cell))
    ]


def _without_punctuation(address: str) -> str:
    """That of the sentence around it. An address may end with a bracket that it opened."""
    address = address.rstrip(".'’")
    return address.removesuffix(")") if address.count(")") > address.count("(") else address
