"""PAWS-X and XNLI: pairs of sentences, and how the second stands to the first."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from motvec import progress
from motvec.corpus.readers.parquet import read_columns
from motvec.errors import FileError
from motvec.evaluation.flue.data.examples import (
    Dataset,
    Example,
    hold_out,
    joined,
    labelled,
    unlike_official,
)
from motvec.evaluation.flue.data.files import Place
from motvec.files.lines import read_lines
from motvec.files.tables import Table

PARAPHRASES = {"0": "different", "1": "paraphrase"}
INFERENCES = {
    **dict.fromkeys(("entailment", "0"), "entailment"),
    **dict.fromkeys(("neutral", "1"), "neutral"),
    **dict.fromkeys(("contradiction", "contradictory", "2"), "contradiction"),
}
_COLUMNS = (("sentence1", "premise"), ("sentence2", "hypothesis", "hypo"), ("gold_label", "label"))
_UNTRANSLATED = "NS"
_MALFORMED_SHARE = 0.01  # of the rows; with more, the file is not what it should be

PAWSX_PAIRS = {"train": 49_401, "dev": 1_992, "test": 1_986}
XNLI_PAIRS = {"train": 392_702, "dev": 2_490, "test": 5_010}
_PAWSX_FILES = {  # as Hugging Face has them, then as the authors' archive did
    "train": ("paws-x/fr/train-00000-of-00001.parquet", "x-final/fr/translated_train.tsv"),
    "dev": ("paws-x/fr/validation-00000-of-00001.parquet", "x-final/fr/dev_2k.tsv"),
    "test": ("paws-x/fr/test-00000-of-00001.parquet", "x-final/fr/test_2k.tsv"),
}
_XNLI_FILES = {  # the official file, then the French part alone
    "train": ("XNLI-MT-1.0/multinli/multinli.train.fr.tsv", "xnli-fr/train.jsonl"),
    "dev": ("XNLI-1.0/xnli.dev.tsv", "xnli-fr/dev-fr.tsv"),
    "test": ("XNLI-1.0/xnli.test.tsv", "xnli-fr/test.jsonl"),
}

Row = tuple[int, list[str]]  # its line, and two sentences and a label, or nothing if malformed


def read_pawsx(place: Place) -> list[Dataset]:
    files = {part: place.need("pawsx", *_PAWSX_FILES[part]) for part in ("dev", "test")}
    if train_file := place.find(*_PAWSX_FILES["train"]):
        files["train"] = train_file
    parts, dropped, notes = _read(files, PARAPHRASES, PAWSX_PAIRS)
    if not train_file:
        parts["train"], parts["dev"] = hold_out(parts["dev"], len(parts["dev"]) // 5)
        notes.append(
            f"Trained on {len(parts['train']):,} pairs of the dev file, "
            f"in place of the {PAWSX_PAIRS['train']:,} of the training file."
        )
    return [_dataset("pawsx", parts, dropped, notes)]


def read_xnli(place: Place) -> list[Dataset]:
    files = {part: place.need("xnli", *names) for part, names in _XNLI_FILES.items()}
    return [_dataset("xnli", *_read(files, INFERENCES, XNLI_PAIRS))]


def _dataset(
    subset: str, parts: dict[str, list[Example]], dropped: Counter[str], notes: list[str | None]
) -> Dataset:
    train, dev, test = parts["train"], parts["dev"], parts["test"]
    return Dataset(
        subset=subset,
        train=train,
        dev=dev,
        test=test,
        dropped=dict(+dropped),
        stand_in=joined(notes),
    )


def _read(
    files: dict[str, Path], labels: Mapping[str, str], official: dict[str, int]
) -> tuple[dict[str, list[Example]], Counter[str], list[str | None]]:
    dropped: Counter[str] = Counter()
    parts = {part: read_examples(path, labels, dropped) for part, path in files.items()}
    notes = [
        unlike_official(f"The {part} set", len(examples), official[part], "pairs")
        for part, examples in parts.items()
    ]
    return parts, dropped, notes


def read_examples(path: Path, labels: Mapping[str, str], dropped: Counter[str]) -> list[Example]:
    examples, malformed = [], []
    with progress.task(f"Reading {path.name}", path.stat().st_size, "B") as advance:
        lines = read_lines(path, advance)
        is_json = path.suffix == ".jsonl"
        rows = _json_rows(lines) if is_json else _tab_rows(lines)
        for number, fields in _parquet_rows(path) if path.suffix == ".parquet" else rows:
            if fields and (_UNTRANSLATED in fields[:2] or not all(fields[:2])):
                dropped["sentence not translated"] += 1
            elif not fields or (label := labels.get(fields[2].lower())) is None:
                malformed.append(number)
            else:
                examples.append(labelled(label, *fields[:2]))
        if len(malformed) > _MALFORMED_SHARE * len(examples):
            form = "as a JSON object" if is_json else "between tabs"
            cause = (
                f"expected two sentences and a label among {', '.join(labels)}, {form}. "
                f"Rows that have not: {len(malformed):,}."
            )
            raise FileError(path, cause, malformed[0])
    if not examples:
        raise FileError(path, "the file holds no French pairs.")
    dropped["malformed row"] += len(malformed)
    return examples


def _tab_rows(lines: Iterator[str]) -> Iterator[Row]:
    """The files have no quoting, and many an unclosed quote, so only tabs separate."""
    table = Table(lines, lambda row: bool(_named_columns(row)), delimiters="\t", quoting=False)
    if not (first := table.header or next(iter(table.sample), None)):
        return
    header = [name.lower() for name in _unquoted(first.fields)]
    places = _named_columns(header) or range(first.width)[-3:]  # with no header, they come last
    language = header.index("language") if "language" in header else None
    for row in table.body():
        fields = _unquoted(row.fields) + [""] * (row.width - len(row.fields))
        if row.width != first.width or row.width < len(_COLUMNS):
            yield row.line, []
        elif language is None or fields[language] == "fr":
            yield row.line, [fields[place] for place in places]


def _named_columns(fields: list[str]) -> list[int]:
    header = [name.lower() for name in _unquoted(fields)]
    places = [header.index(name) for names in _COLUMNS for name in names if name in header]
    return places if len(places) == len(_COLUMNS) else []


def _unquoted(fields: list[str]) -> list[str]:
    return [field.strip(' "') for field in fields]


def _parquet_rows(path: Path) -> Iterator[Row]:
    for number, row in enumerate(read_columns(path, ("sentence1", "sentence2", "label")), 1):
        yield number, ["" if value is None else str(value).strip() for value in row]


def _json_rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            fields = [row["premise"].strip(), row["hypothesis"].strip(), str(row["label"])]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            fields = []
        yield number, fields
