"""Batches: shuffling, bucketing by length, and padding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from motvec.evaluation.flue.embeddings import UNKNOWN
from motvec.evaluation.flue.encoding import Ids, Sample
from motvec.evaluation.flue.settings import Settings
from motvec.vectors.arrays import slices

_BUCKET = 32  # batches whose samples are sorted together: little padding, and still well shuffled
_LENGTH_STEP = 4  # pairs whose first texts are this close in length are sorted by their second

Samples = list[Sample]


class Texts(NamedTuple):
    ids: Tensor  # (texts, tokens), padded on the right
    mask: Tensor  # true where there is a word


class Batch(NamedTuple):
    texts: list[Texts]  # one, or both sides of the pairs
    positions: Tensor  # of the targets, in the flattened ids of the first
    targets: Ids  # their indices in the split


def collate(samples: Samples, device: str) -> Batch:
    texts = [_pad(side, device) for side in zip(*(s.texts for s in samples), strict=True)]
    tokens = texts[0].ids.shape[1]
    positions = [row * tokens + at for row, s in enumerate(samples) for at in s.positions]
    targets = [s.first_target + index for s in samples for index in range(len(s.positions))]
    return Batch(texts, torch.tensor(positions, device=device), np.array(targets))


def _pad(texts: Sequence[Ids], device: str) -> Texts:
    lengths = np.array([len(text) for text in texts])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, UNKNOWN, np.int64)
    ids[mask] = np.concatenate(texts)
    return Texts(torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device))


def batch_by_length(samples: Samples, size: int) -> list[Samples]:
    """The last batch may be short, and is kept."""
    ordered = sorted(samples, key=lambda s: (len(s.texts[0]) // _LENGTH_STEP, len(s.texts[-1])))
    return [ordered[part] for part in slices(len(ordered), size)]


def epoch_batches(samples: Samples, settings: Settings, seed: int, epoch: int) -> list[Samples]:
    """Shuffled by the seed and the epoch alone, so that resumed training keeps the same order."""
    count = len(samples)
    size = min(count, settings.epoch_size or count)
    indices = range(epoch * size, (epoch + 1) * size)  # in successive passes over the samples
    orders = {
        number: np.random.default_rng([seed, 0, number]).permutation(count)
        for number in {indices[0] // count, indices[-1] // count}
    }
    drawn = [samples[orders[index // count][index % count]] for index in indices]
    buckets = (drawn[part] for part in slices(size, _BUCKET * settings.batch))
    batches = [batch for bucket in buckets for batch in batch_by_length(bucket, settings.batch)]
    return [batches[n] for n in np.random.default_rng([seed, 1, epoch]).permutation(len(batches))]
