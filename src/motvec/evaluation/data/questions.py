"""Analogy questions: a user's file, or the built-in probes."""

import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from motvec.errors import FileError
from motvec.evaluation.data.tables import read_word_rows
from motvec.files.paths import last_name

PROBES = "built-in probes"

_HEADER = re.compile(r"(?i)a b c d|(?:(?:word|mot|terme?|w)[ _]?[1-4a-d] ?){4}")
_PARTNERS = 10  # how many other pairs of its section each probe pair is set against

Question = tuple[str, str, str, str]  # A is to B as C is to D


@dataclass(frozen=True)
class Questions:
    name: str
    questions: list[Question]
    sections: list[str]  # of each question


def read_questions(path: Path) -> Questions:
    """Four words a line, under lines such as `: section`."""
    questions: list[Question] = []
    sections, section = [], "all"
    for line, fields, *_ in read_word_rows(path, 4):
        row = " ".join(filter(None, fields))
        if _is_comment(fields) or (not questions and _HEADER.fullmatch(row)):
            continue
        if row.startswith(":"):
            section = row.lstrip(": ") or section
        elif len(fields) == 4 and all(fields):
            questions.append((fields[0], fields[1], fields[2], fields[3]))
            sections.append(section)
        else:
            found = f"{sum(map(bool, fields))}: {' | '.join(fields)[:80]!r}"
            raise FileError(path, f"expected 4 words or `: section`, found {found}.", line)
    if not questions:
        raise FileError(path, "the file holds no questions.")
    return Questions(last_name(path), questions, sections)


def _is_comment(fields: list[str]) -> bool:
    """A question may start with a hashtag."""
    return fields[0].startswith("#") and (len(fields) != 4 or not fields[0][1:2].isalnum())


def probe_pairs() -> dict[str, list[tuple[str, str]]]:
    text = files(__package__).joinpath("probes.txt").read_text("utf-8")
    sections = re.findall(r"^: (\S+)\n([^:]+)", text, re.MULTILINE)
    return {name: re.findall(r"(\S+)/(\S+)", body) for name, body in sections}


def probe_questions() -> Questions:
    questions, sections = [], []
    for section, pairs in probe_pairs().items():
        for place, pair in enumerate(pairs):
            # Partners are spread over the list, since its neighbours are often alike.
            for step in range(1, _PARTNERS + 1):
                partner = pairs[(place + step * len(pairs) // (_PARTNERS + 1)) % len(pairs)]
                questions.append((*pair, *partner))
                sections.append(section)
    return Questions(PROBES, questions, sections)
