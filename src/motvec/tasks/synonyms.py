"""A reviewed sheet of `expand`, as a search engine's file of synonyms."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import get_args

from motvec.errors import FileError, require_one_of
from motvec.files.atomic import atomic_write, require_other_file
from motvec.files.lines import read_lines
from motvec.files.paths import AnyPath, user_path
from motvec.files.table_writing import restored
from motvec.files.tables import Table, checked_rows
from motvec.tasks.defaults import SynonymFormat

_YES = {"yes", "y", "oui", "o", "x", "ok", "1", "true", "vrai"}
_NO = {"no", "n", "non", "", "0", "false", "faux"}
_SOLR_SYNTAX = re.compile(r"[\\,=#]")
_JOINER = re.compile(r"(?<=')_|(_)")


def export_synonyms(
    sheet: AnyPath, output: AnyPath, *, format: SynonymFormat = "solr"
) -> list[list[str]]:
    """Each seed and the words kept for it are synonyms of one another. Returns those groups."""
    require_one_of("format", format, get_args(SynonymFormat))
    require_other_file(user_path(output), user_path(sheet))
    groups = _read_groups(user_path(sheet))
    with atomic_write(user_path(output)) as file:
        file.write((_meilisearch if format == "meilisearch" else _solr)(groups).encode())
    return groups


def _solr(groups: list[list[str]]) -> str:
    escaped = ([_SOLR_SYNTAX.sub(r"\\\g<0>", word) for word in group] for group in groups)
    return "".join(f"{', '.join(group)}\n" for group in escaped)


def _meilisearch(groups: list[list[str]]) -> str:
    """Its synonyms go one way, so each word lists the others."""
    others = defaultdict[str, list[str]](list)
    for group in groups:
        for word in group:
            others[word] += (each for each in group if each not in (word, *others[word]))
    return json.dumps(others, indent=2, ensure_ascii=False) + "\n"


def _read_groups(path: Path) -> list[list[str]]:
    table = Table(read_lines(path), lambda cells: {"word", "seed"} <= set(map(str.lower, cells)))
    if not table.header:
        raise FileError(path, "expected a sheet of `motvec expand`, with columns word and seed.")
    names, groups = list(map(str.lower, table.header.fields)), dict[str, dict[str, None]]()
    for line, cells, *_ in checked_rows(table, path):
        row = dict.fromkeys(names, "") | dict(zip(names, map(restored, cells), strict=False))
        if (keep := row.get("keep", "yes").lower()) not in _YES | _NO:
            raise FileError(path, f"`keep` must be yes or no, not {keep!r:.40}.", line)
        if keep in _YES:
            if not (row["word"] and row["seed"]):
                raise FileError(path, "a row that is kept needs a word and a seed.", line)
            forms = row.get("forms", "").replace(", ", " ").split()
            words = map(_as_typed, [row["seed"], row["word"], *forms])
            groups.setdefault(_as_typed(row["seed"]), {}).update(dict.fromkeys(words))
    if not (found := [list(group) for group in groups.values() if len(group) > 1]):
        raise FileError(path, "no word is kept. Write yes under `keep` for those that you want.")
    return found


def _as_typed(word: str) -> str:
    """Such as mise à l'écart for mise_à_l'_écart."""
    return " ".join(_JOINER.sub(lambda joiner: " " if joiner[1] else "", word).split())
