"""The addresses in a list, a table or a ranking, among whatever else people write there."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from motvec.files.lines import read_lines
from motvec.files.tables import Table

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
_HEADING = re.compile(r"(?i)\b(?:urls?|domaine?s?|sites?|hosts?|adresses?|seeds?|liens?)")


class Entry(NamedTuple):
    line: int
    address: str | None  # None for a line that should have held one
    is_ranked: bool = False


def entries(path: Path) -> Iterator[Entry]:
    lines = read_lines(path, max_length=MAX_LINE)
    table = Table((_COMMENT.sub("", _INVISIBLE.sub("", line)) for line in lines), _is_header)
    named = _address_columns(table)
    is_past_header = False
    for row in table:
        cells = row.fields if len(table.sample) > 1 else [row.text]  # one line shows no columns
        # In another column, what looks like a domain may be a name, such as J.Martin.
        kept = (cell for at, cell in enumerate(cells) if not named or at in named or "://" in cell)
        if found := _addresses(kept):
            is_past_header, is_ranked = True, bool(_RANK.match(row.text.lstrip()))
            for address in found[:1] if is_ranked else found:
                yield Entry(row.line, address, is_ranked)
        elif (is_past_header or not _is_header(cells)) and row.text.strip(',;|"\t '):
            yield Entry(row.line, None)


def _is_header(cells: list[str]) -> bool:
    return any(map(_HEADING.search, cells)) and not _addresses(cells)


def _address_columns(table: Table) -> set[int]:
    """Those whose heading says so, unless none holds one: `adresse` may be a postal address."""
    headings = table.header.fields if table.header else []
    named = {at for at, heading in enumerate(headings) if _HEADING.search(heading)}
    cells = [cell for row in table.sample for at, cell in enumerate(row.fields) if at in named]
    return named if _addresses(cells) else set()


def _addresses(cells: Iterable[str]) -> list[str]:
    return [
        address if address == cell else _without_punctuation(address)
        for cell in map(str.strip, cells)
        for address in ([cell] if _SPACED.fullmatch(cell) else ADDRESS.findall(cell))
    ]


def _without_punctuation(address: str) -> str:
    """That of the sentence around it. An address may end with a bracket that it opened."""
    address = address.rstrip(".'’")
    return address.removesuffix(")") if address.count(")") > address.count("(") else address
