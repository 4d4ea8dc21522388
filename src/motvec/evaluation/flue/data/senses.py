"""NSD: the WordNet senses of nouns, or FrSemCor's coarse senses in their place."""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from motvec import progress
from motvec.errors import FileError
from motvec.evaluation.flue.data.examples import (
    Dataset,
    Example,
    Target,
    hold_out,
    joined,
    targets_of,
    unlike_official,
)
from motvec.evaluation.flue.data.files import Place
from motvec.files.lines import read_chunks, read_lines

_TRAIN_BYTES = {"nsd/semcor.fr.xml": 86_041_023, "nsd/wngt.fr.xml": 184_687_997}
_TEST = "nsd/semeval2013task12.fr.xml"
_INDEX = "WordNet-3.0/dict/index.sense"
_FRSEMCOR = "frsemcor/sequoia-9.1.frsemcor"
_TEST_TARGETS = 1445
_DEV_SENTENCES = 4000
_PARTS_OF_SPEECH = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}  # 5: a satellite adjective
_FRSEMCOR_COLUMNS = 6


def read_nsd(place: Place) -> list[Dataset]:
    if place.file and place.file.suffix != ".xml":
        place.found.add(place.file)
        return [read_frsemcor(place.file)]
    if not any(map(place.find, _TRAIN_BYTES)) and (stand_in := place.find(_FRSEMCOR)):
        return [read_frsemcor(stand_in)]
    return [_official(place)]


def _official(place: Place) -> Dataset:
    train_files = {place.need("nsd", name): size for name, size in _TRAIN_BYTES.items()}
    test_file, synsets = place.need("nsd", _TEST), read_synsets(place.need("nsd", _INDEX))
    dropped: Counter[str] = Counter()
    taught = [example for path in train_files for example in read_ufsac(path, synsets, dropped)]
    train, dev = hold_out(taught, min(_DEV_SENTENCES, len(taught) // 5))
    test = read_ufsac(test_file, synsets, dropped)
    notes = [
        *(unlike_official(p.name, p.stat().st_size, n, "bytes") for p, n in train_files.items()),
        unlike_official(test_file.name, len(targets_of(test)), _TEST_TARGETS, "targets"),
    ]
    return Dataset(
        subset="nsd", train=train, dev=dev, test=test, dropped=dict(dropped), stand_in=joined(notes)
    )


def read_synsets(path: Path) -> dict[str, str]:
    """Each sense key's synset. An offset is unique only within a part of speech."""
    synsets = {}
    for number, line in enumerate(read_lines(path), 1):
        if not (fields := line.split()):
            continue
        kind = _PARTS_OF_SPEECH.get(fields[0].partition("%")[2][:1])
        if kind is None or len(fields) < 2 or not fields[1].isdigit():
            raise FileError(path, "expected a WordNet sense key and an offset.", number)
        synsets[fields[0]] = f"{fields[1]}-{kind}"
    return synsets


def read_ufsac(path: Path, synsets: dict[str, str], dropped: Counter[str]) -> list[Example]:
    examples = []
    for words in _xml_sentences(path):
        forms = tuple(sys.intern(word.get("surface_form", "")) for word in words)
        targets = []
        for position, word in enumerate(words):
            keys = word.get("wn30_key", "").lower().replace(";", " ").split()
            if labels := tuple(dict.fromkeys(synsets[key] for key in keys if key in synsets)):
                # Training words have no lemma, so the baseline goes by the form.
                targets.append(Target(labels, position, forms[position].lower()))
            elif keys:
                dropped["sense not in WordNet 3.0"] += 1
        if targets:
            examples.append(Example((forms,), tuple(targets), " ".join(forms)))
        else:
            dropped["sentence with no target"] += 1
    if not examples:
        raise FileError(path, "no word has a wn30_key that is in WordNet 3.0's index.sense.")
    return examples


def _xml_sentences(path: Path) -> Iterator[list[ElementTree.Element]]:
    parser: Any = ElementTree.XMLPullParser()
    with progress.task(f"Reading {path.name}", path.stat().st_size, "B") as advance:
        try:
            for chunk in read_chunks(path, advance):
                parser.feed(chunk)
                yield from _ended_sentences(parser)
            parser.close()
            yield from _ended_sentences(parser)
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise FileError(path, f"not a whole UFSAC file ({error}).") from error


def _ended_sentences(parser: Any) -> Iterator[list[ElementTree.Element]]:
    for _, element in parser.read_events():
        if element.tag == "sentence":
            yield list(element.iter("word"))
            element.clear()


def read_frsemcor(path: Path) -> Dataset:
    sentences = [_tagged(rows) for rows in _column_sentences(path)]
    examples = [example for example in sentences if example.targets]
    rest, test = hold_out(examples, len(examples) // 10)
    train, dev = hold_out(rest, len(examples) // 10)
    untagged = len(sentences) - len(examples)
    return Dataset(
        subset="frsemcor",
        train=train,
        dev=dev,
        test=test,
        dropped={"sentence with no target": untagged} if untagged else {},
        stand_in="Trained and scored on a split of FrSemCor, whose senses are coarse classes, "
        "in place of WordNet's senses on SemEval 2013.",
    )


def _column_sentences(path: Path) -> Iterator[list[list[str]]]:
    lines = enumerate(read_lines(path), 1)
    for is_word, block in groupby(lines, lambda line: line[1].strip()[:1] not in "#"):
        if is_word:
            yield [_columns(path, number, line) for number, line in block]


def _columns(path: Path, number: int, line: str) -> list[str]:
    fields = [field.strip() for field in line.strip().split("\t")]
    if len(fields) != _FRSEMCOR_COLUMNS or not fields[0].isdigit():
        cause = "expected FrSemCor's id, form, lemma, pos, features and sense, between tabs."
        raise FileError(path, cause, number)
    return fields


def _tagged(rows: list[list[str]]) -> Example:
    forms = tuple(row[1] for row in rows)
    targets = tuple(
        Target((sense,), position, row[2].lower())
        for position, row in enumerate(rows)
        if (sense := _coarse_sense(row[5]))
    )
    return Example((forms,), targets, " ".join(forms))


def _coarse_sense(field: str) -> str | None:
    """The word's own sense, or else that of an expression that it starts.

    In `2:Institution;Act`, the word is an Act and starts expression 2; a bare `2` continues it.
    """
    senses = [part for part in field.split(";") if part.strip("*_ ") and not part.isdigit()]
    return min(senses, key=lambda sense: ":" in sense).rpartition(":")[2] if senses else None
