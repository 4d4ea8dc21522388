"""A data set as token ids and class ids, with one model's embedding table."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from motvec.evaluation.flue.data.examples import Dataset, Example, targets_of
from motvec.evaluation.flue.embeddings import UNKNOWN, Embeddings, build_embeddings
from motvec.evaluation.flue.settings import Settings
from motvec.vectors.arrays import Floats, unit
from motvec.vectors.queries import Vectors
from motvec.version import __version__

Ids = NDArray[np.int64]
Inputs = tuple[tuple[Ids, ...], tuple[int, ...]]  # a sample's texts and positions

_NO_CLASS = -1  # pads, and stands for a label that training never shows


class Sample(NamedTuple):
    texts: tuple[Ids, ...]  # one, or a pair; none is empty
    positions: tuple[int, ...]  # of its targets, in the first text
    first_target: int  # the index of its first target in the split


class Split(NamedTuple):
    samples: list[Sample]
    labels: Ids  # (targets, any): each of these classes is correct, and the first is trained on

    def is_correct(self, predicted: Ids) -> NDArray[np.bool_]:
        return np.asarray((self.labels == predicted[:, None]).any(axis=1))


@dataclass(frozen=True, eq=False)
class EncodedDataset:
    task: str
    settings: Settings
    embeddings: Embeddings
    trainable: bool  # whether the embeddings are
    classes: int
    train: Split
    dev: Split
    test: Split

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that training depends on, except the seed and the learning rate."""
        settings = asdict(replace(self.settings, runs=1, learning_rates=()))
        digest = xxh3_64(json.dumps([__version__, self.task, self.trainable, settings]).encode())
        if self.embeddings.table is not None:
            digest.update(self.embeddings.table.tobytes())
        for split in (self.train, self.dev, self.test):
            digest.update(split.labels.tobytes())
            for texts, positions, _ in split.samples:
                digest.update(b"|".join([*map(bytes, texts), str(positions).encode()]))
        return digest.hexdigest()


def encode(
    task: str, dataset: Dataset, vectors: Vectors | None, settings: Settings, finetune: bool
) -> EncodedDataset:
    """Without `vectors`, this is the random baseline."""
    embeddings = build_embeddings(dataset.words, vectors, settings.lowercase)
    labels = sorted({target.labels[0] for target in targets_of(dataset.train)})
    classes = {label: index for index, label in enumerate(labels)}
    to_inputs = _chunk if task == "nsd" else _truncate

    def split(examples: list[Example]) -> Split:
        samples, first_target = [], 0
        for example in examples:
            for texts, positions in to_inputs(example, embeddings.ids, settings.tokens):
                samples.append(Sample(texts, positions, first_target))
                first_target += len(positions)
        return Split(samples, _label_ids(examples, classes))

    train, dev, test = map(split, (dataset.train, dataset.dev, dataset.test))
    if settings.standardize and embeddings.table is not None:
        embeddings = embeddings._replace(table=_standardize(embeddings.table, train))
    trainable = finetune or vectors is None
    return EncodedDataset(task, settings, embeddings, trainable, len(classes), train, dev, test)


def _truncate(example: Example, ids: dict[str, int], length: int) -> Iterator[Inputs]:
    """Words without a vector are left out, as in the paper."""
    texts = ([ids[word] for word in words if word in ids] for words in example.texts)
    yield tuple(np.array(text[:length] or [UNKNOWN], np.int64) for text in texts), (0,)


def _chunk(example: Example, ids: dict[str, int], length: int) -> Iterator[Inputs]:
    """Every target is kept, even on an unknown word or far into a long sentence."""
    text = np.array([ids.get(word, UNKNOWN) for word in example.texts[0]], np.int64)
    for start in range(0, len(text), length):
        offsets = (target.position - start for target in example.targets)
        if positions := tuple(offset for offset in offsets if 0 <= offset < length):
            yield (text[start : start + length],), positions


def _label_ids(examples: list[Example], classes: dict[str, int]) -> Ids:
    targets = targets_of(examples)
    ids = np.full((len(targets), max(len(t.labels) for t in targets)), _NO_CLASS, np.int64)
    for row, target in zip(ids, targets, strict=True):
        row[: len(target.labels)] = [classes.get(label, _NO_CLASS) for label in target.labels]
    return ids


def _standardize(table: Floats, train: Split) -> Floats:
    """Tools' vectors differ a hundredfold in scale; after this, one learning rate suits all."""
    seen = np.unique(np.concatenate([text for sample in train.samples for text in sample.texts]))
    scaled: Floats = unit(table - table[seen].mean(axis=0)) * np.float32(table.shape[1] ** 0.5)
    scaled[UNKNOWN] = 0
    return scaled
