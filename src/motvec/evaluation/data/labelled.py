"""Labelled texts: a table, a folder per class, or the reviews of CLS."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from motvec.corpus.readers.detection import kind_of_input
from motvec.corpus.readers.fields import TEXT_NAMES
from motvec.corpus.readers.plain import Plain, plain_texts
from motvec.corpus.readers.reading import Reading
from motvec.corpus.records import Drop, Dropped
from motvec.corpus.sources import list_inputs, resolve_sources
from motvec.errors import FileError, format_counts
from motvec.evaluation.data.tables import checked_rows
from motvec.files.lines import read_lines, read_text
from motvec.files.paths import as_text
from motvec.files.tables import Table
from motvec.text.spelling import fold_accents, fold_case

MIN_PER_CLASS = 5  # one for each fold

_LABEL_NAMES = ("label", "etiquette", "class", "classe", "category", "categorie", "sentiment")
_SPLITS = {"train", "test", "dev", "val", "valid", "validation"}
_CLS_FILES = ("train.review", "test.review")

Example = tuple[str, str]  # a text, and its label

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
    if path.suffix == ".review":
        return [_task(path, f"{path.resolve().parent.name}/{path.name}", read_reviews(path))]
    if not path.is_dir():
        return [_task(path, path.name, _table(path, text_column, label_column))]
    root = next((p for p in (path / "cls-acl10-unprocessed/fr", path / "fr") if p.is_dir()), path)
    domains = [folder for folder in (root, *sorted(root.iterdir())) if _cls_files(folder)]
    if not domains:
        return [_task(path, path.resolve().name, _class_folders(path))]
    return [
        _task(
            d, d.resolve().name, (review for file in _cls_files(d) for review in read_reviews(file))
        )
        for d in domains
    ]


def _task(path: Path, name: str, examples: Iterable[Example | str]) -> Task:
    """Each text is kept once: a copy in another fold would be scored on what it taught."""
    dropped: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    labels_of = defaultdict(list)
    for example in examples:
        if isinstance(example, str):
            dropped[example] += 1
        elif not (text := " ".join(example[0].split())) or not example[1]:
            dropped["no label" if text else "no text"] += 1
        else:
            labels_of[text].append(spelling.setdefault(fold_case(example[1]), example[1]))
    kept = {}
    for text, labels in labels_of.items():
        if len(set(labels)) == 1:
            kept[text] = labels[0]
            dropped["repeated"] += len(labels) - 1
        else:
            dropped["conflicting labels"] += len(labels)
    sizes = Counter(kept.values())
    if len(sizes) < 2:
        left_out = f" Left out: {format_counts(+dropped)}." if +dropped else ""
        cause = f"classifying needs two classes or more; found {len(sizes)}.{left_out}"
        raise FileError(path, cause)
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
    dropped["rare class"] = sum(rare.values())
    kept = {text: label for text, label in kept.items() if label not in rare}
    return Task(as_text(name), list(kept), list(kept.values()), dict(+dropped), rare)


def _cls_files(folder: Path) -> list[Path]:
    return [folder / name for name in _CLS_FILES if (folder / name).is_file()]


def read_reviews(path: Path) -> Iterator[Example | str]:
    """Each review of a CLS file with its label, or the reason why it has none."""
    try:
        for item in ElementTree.fromstring(read_text(path).lstrip()).iter("item"):
            if not math.isfinite(stars := float(item.findtext("rating", ""))):
                raise ValueError(f"a rating of {stars}")
            label = "positive" if stars > 3 else "negative"
            yield "three stars" if stars == 3 else (item.findtext("text", ""), label)
    except (ElementTree.ParseError, ValueError) as error:
        raise FileError(path, f"not a file of rated CLS reviews ({error}).") from error


def _class_folders(path: Path) -> Iterator[Example | str]:
    listing = list_inputs(resolve_sources(path))
    yield from map(str, listing.skipped.elements())
    for item in listing.inputs:
        label, *rest = item.path.relative_to(path).parts
        if not rest:
            yield "outside any class folder"
        elif len(rest) > 1 and label.lower() in _SPLITS:
            cause = f"{label!r} is a part of a data set, not a class. Give {path / label} itself."
            raise FileError(path, cause)
        else:
            text = _whole_text(item.path)
            yield text.value if isinstance(text, Drop) else (text, as_text(label))


def _whole_text(path: Path) -> str | Drop:
    try:
        found = list(plain_texts(kind_of_input(path), Reading(path)))
    except FileError as error:
        log.warning("%s", error)
        return Drop.DAMAGED
    texts = [each.text for each in found if isinstance(each, Plain)]
    lost = [each.reason for each in found if isinstance(each, Dropped)]
    return lost[0] if lost and not texts else "\n".join(texts)


def _table(path: Path, text_column: str | None, label_column: str | None) -> Iterator[Example]:
    text_names = [fold_accents(text_column)] if text_column else TEXT_NAMES
    label_names = [fold_accents(label_column)] if label_column else _LABEL_NAMES

    def columns(header: list[str]) -> tuple[int, int] | None:
        """The places of the text and of the label, if this row is a header."""
        names = list(map(fold_accents, header))
        text = next((names.index(name) for name in text_names if name in names), None)
        labels = [names.index(name) for name in label_names if name in names]
        if text is not None and len(names) == 2 and not label_column:
            labels.append(1 - text)
        label = next((label for label in labels if label != text), None)
        return None if text is None or label is None else (text, label)

    table = Table(read_lines(path), lambda fields: columns(fields) is not None)
    if not table.header or not (places := columns(table.header.fields)):
        found = max((row.fields for row in table.sample), key=lambda f: len(f) > 1, default=[])
        raise FileError(
            path,
            f"expected a header with the columns {text_column or 'text'!r} and "
            f"{label_column or 'label'!r}, found {[field[:30] for field in found[:12]]}. "
            "Add one, or name yours with --text-column and --label-column.",
        )
    width = table.header.width
    for line, fields, *_ in checked_rows(table, path):
        if len(fields) > width:
            cause = f"expected {width} fields, found {len(fields)}. Put the text in double quotes."
            raise FileError(path, cause, line)
        fields += [""] * (width - len(fields))
        yield fields[places[0]], fields[places[1]]
