"""Labelled texts for cross-validation, which needs an example of each class for each fold."""

import logging
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from motvec.errors import FileError
from motvec.tasks.classify.examples import Examples, distinct
from motvec.tasks.classify.labelled import read_labelled

MIN_PER_CLASS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    name: str
    texts: list[str]
    labels: list[str]
    dropped: dict[str, int]
    rare: dict[str, int]  # the classes that were left out, and their sizes


def read_tasks(path: Path, text_column: str | None, label_column: str | None) -> list[Task]:
    """One task, or one for each domain of CLS."""
    parts = read_labelled(path, text_column, label_column)
    return [_task(path, name, distinct(examples, path)) for name, examples in parts]


def _task(path: Path, name: str, examples: Examples[str]) -> Task:
    sizes = Counter(examples.labels)
    rare = {label: size for label, size in sizes.items() if size < MIN_PER_CLASS}
    if len(sizes) - len(rare) < 2:
        raise FileError(
            path,
            f"classifying needs two classes of {MIN_PER_CLASS} distinct texts; found "
            f"{len(sizes) - len(rare)}. Check the label column, or merge the rare classes.",
        )
    if rare:
        names = ", ".join(f"{label[:60]!r} ({size})" for label, size in list(rare.items())[:10])
        log.warning("%s: classes of under %d texts are left out: %s.", path, MIN_PER_CLASS, names)
    dropped = examples.dropped | ({"rare class": sum(rare.values())} if rare else {})
    is_kept = [label not in rare for label in examples.labels]
    texts, labels = (list(compress(column, is_kept)) for column in examples[:2])
    return Task(name, texts, labels, dropped, rare)
