"""Analogy questions: a user's file, or the built-in probes."""

import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from motvec.errors import FileError
from motvec.evaluation.tables import read_rows

PROBES = "built-in probes"

_PARTNERS = 10  # how many other pairs of its section each probe pair is set against

Question = tuple[str, str, str, str]  # A is to B as C is to D


@dataclass(frozen=True)
class Questions:
    name: str
    questions: list[Question]
    sections: list[str]  # of each question


def read_questions(path: Path) -> Questions:
    """Four words a line, under lines such as `: section`."""
    questions, sections, section = [], [], "all"
    for line, fields in read_rows(path):
        if fields[0].startswith(":"):
            section = " ".join(fields).lstrip(": ") or section
        elif len(fields) == 4 and all(fields):
            questions.append((fields[0], fields[1], fields[2], fields[3]))
            sections.append(section)
        else:
            found = sum(map(bool, fields))
            raise FileError(path, f"expected 4 words or `: section`, found {found} words.", line)
    if not questions:
        raise FileError(path, "the file holds no questions.")
    return Questions(path.name, questions, sections)


def probe_pairs() -> dict[str, list[tuple[str, str]]]:
    text = files("motvec.evaluation").joinpath("probes.txt").read_text("utf-8")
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
