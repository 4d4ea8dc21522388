"""A data set and a model's vectors, as the numbers that a network is trained on."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from motvec.evaluation.flue.data.examples import Dataset, Example, Words, targets_of
from motvec.evaluation.flue.embeddings import UNKNOWN, Lexicon, lexicon_of, random_lexicon
from motvec.evaluation.flue.settings import Settings
from motvec.vectors.contents import Floats, unit
from motvec.vectors.queries import Vectors
from motvec.version import __version__

Ids = NDArray[np.int64]

_NO_CLASS = -1  # pads, and stands for a label that training never shows


class Item(NamedTuple):
    texts: tuple[Ids, ...]  # none is empty
    positions: tuple[int, ...]  # of its targets, in the first text
    first: int  # the number of its first target in the split


@dataclass(frozen=True, eq=False)
class Split:
    items: list[Item]
    gold: Ids  # (targets, any): the classes that are right

    def right(self, predicted: Ids) -> NDArray[np.bool_]:
        return np.asarray((self.gold == predicted[:, None]).any(axis=1))


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    task: str
    settings: Settings
    lexicon: Lexicon
    trainable: bool  # the vectors
    classes: int
    train: Split
    dev: Split
    test: Split

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a fit depends on, but for its seed and its learning rate."""
        settings = asdict(replace(self.settings, runs=1, learning_rates=()))
        digest = xxh3_64(json.dumps([__version__, self.task, self.trainable, settings]).encode())
        if self.lexicon.table is not None:
            digest.update(self.lexicon.table.tobytes())
        for split in (self.train, self.dev, self.test):
            digest.update(split.gold.tobytes())
            for item in split.items:
                digest.update(b"|".join([*map(bytes, item.texts), str(item.positions).encode()]))
        return digest.hexdigest()


def encode(
    task: str, dataset: Dataset, vectors: Vectors | None, settings: Settings, finetune: bool
) -> Problem:
    """Without `vectors`, this is the random baseline."""
    lexicon = _lexicon(dataset.words, vectors, settings.lowercase)
    labels = sorted({target.labels[0] for target in targets_of(dataset.train)})
    classes = {label: number for number, label in enumerate(labels)}
    cut = _pieces if task == "nsd" else _whole

    def split(examples: list[Example]) -> Split:
        items, first = [], 0
        for example in examples:
            for texts, positions in cut(example, lexicon.rows, settings.tokens):
                items.append(Item(texts, positions, first))
                first += len(positions)
        return Split(items, _gold(examples, classes))

    train = split(dataset.train)
    if settings.standardize and lexicon.table is not None:
        lexicon = replace(lexicon, table=_standardized(lexicon.table, train))
    return Problem(
        task=task,
        settings=settings,
        lexicon=lexicon,
        trainable=finetune or vectors is None,
        classes=len(classes),
        train=train,
        dev=split(dataset.dev),
        test=split(dataset.test),
    )


def _lexicon(words: Counter[str], vectors: Vectors | None, lowercase: bool) -> Lexicon:
    if vectors is None:
        return random_lexicon(words)
    if not lowercase:
        return lexicon_of(words, vectors)
    lowered: Counter[str] = Counter()
    for word, count in words.items():
        lowered[word.lower()] += count
    found = lexicon_of(lowered, vectors)
    return replace(found, rows={w: found.rows[w.lower()] for w in words if w.lower() in found.rows})


Pieces = Iterator[tuple[tuple[Ids, ...], tuple[int, ...]]]


def _whole(example: Example, rows: dict[str, int], tokens: int) -> Pieces:
    """Words without a vector are left out, as in the paper."""

    def ids(words: Words) -> Ids:
        known = [rows[word] for word in words if word in rows]
        return np.array(known[:tokens] or [UNKNOWN], np.int64)

    yield tuple(map(ids, example.texts)), (0,)


def _pieces(example: Example, rows: dict[str, int], tokens: int) -> Pieces:
    """Every target is kept: that of an unknown word, and that far into a long sentence."""
    ids = np.array([rows.get(word, UNKNOWN) for word in example.texts[0]], np.int64)
    for start in range(0, len(ids), tokens):
        places = (target.position - start for target in example.targets)
        if positions := tuple(place for place in places if 0 <= place < tokens):
            yield (ids[start : start + tokens],), positions


def _gold(examples: list[Example], classes: dict[str, int]) -> Ids:
    targets = targets_of(examples)
    gold = np.full((len(targets), max(len(t.labels) for t in targets)), _NO_CLASS, np.int64)
    for row, target in zip(gold, targets, strict=True):
        row[: len(target.labels)] = [classes.get(label, _NO_CLASS) for label in target.labels]
    return gold


def _standardized(table: Floats, train: Split) -> Floats:
    """Tools' vectors differ in scale by a hundred times; after this, one rate suits them all."""
    taught = np.unique(np.concatenate([text for item in train.items for text in item.texts]))
    scaled: Floats = unit(table - table[taught].mean(axis=0)) * np.float32(table.shape[1] ** 0.5)
    scaled[UNKNOWN] = 0
    return scaled
