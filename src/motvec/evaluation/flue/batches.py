"""Which items go together at each step, and their tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from motvec.evaluation.flue.embeddings import UNKNOWN
from motvec.evaluation.flue.encoding import Ids, Item
from motvec.evaluation.flue.settings import Settings
from motvec.vectors.contents import slices

_POOL = 32  # batches whose items are sorted together: little padding, and still much chance
_LENGTH_STEP = 4  # pairs whose first texts are this close in length are sorted by their second


class Texts(NamedTuple):
    ids: Tensor  # (texts, tokens), padded on the right
    mask: Tensor  # true where there is a word


class Batch(NamedTuple):
    texts: list[Texts]  # one, or both sides of the pairs
    places: Tensor  # of the targets, among all the tokens of the first
    targets: Ids  # their numbers in the split


def collate(items: Sequence[Item], device: torch.device) -> Batch:
    texts = [_padded(side, device) for side in zip(*(item.texts for item in items), strict=True)]
    tokens = texts[0].ids.shape[1]
    places = [row * tokens + place for row, item in enumerate(items) for place in item.positions]
    targets = [item.first + number for item in items for number in range(len(item.positions))]
    return Batch(texts, torch.tensor(places, device=device), np.array(targets))


def _padded(texts: Sequence[Ids], device: torch.device) -> Texts:
    lengths = np.array([len(text) for text in texts])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, UNKNOWN, np.int64)
    ids[mask] = np.concatenate(texts)
    return Texts(torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device))


def by_length(items: Sequence[Item], size: int) -> list[list[Item]]:
    """Batches of items of about one length. The last may be short, and is kept."""
    ordered = sorted(items, key=lambda i: (len(i.texts[0]) // _LENGTH_STEP, len(i.texts[-1])))
    return [ordered[part] for part in slices(len(ordered), size)]


def epoch_batches(items: list[Item], settings: Settings, seed: int, epoch: int) -> list[list[Item]]:
    """Shuffled by the seed and the epoch alone, so that a resumed fit goes on in the same order."""
    size = min(len(items), settings.epoch_size or len(items))
    places = range(epoch * size, (epoch + 1) * size)  # in pass after pass over the items
    orders = {
        turn: np.random.default_rng([seed, 0, turn]).permutation(len(items))
        for turn in {places[0] // len(items), places[-1] // len(items)}
    }
    drawn = [items[orders[place // len(items)][place % len(items)]] for place in places]
    pools = (drawn[part] for part in slices(size, _POOL * settings.batch))
    batches = [batch for pool in pools for batch in by_length(pool, settings.batch)]
    return [batches[n] for n in np.random.default_rng([seed, 1, epoch]).permutation(len(batches))]
