"""The paper's three networks. Each gives a row of logits for each target of a batch."""

import math

import torch
from torch import Tensor, nn

from motvec.evaluation.flue.batches import Batch
from motvec.evaluation.flue.embeddings import UNKNOWN
from motvec.evaluation.flue.encoding import Problem
from motvec.evaluation.flue.layers import (
    BiLSTM,
    WordVectors,
    head,
    last_states,
    mean_and_max,
    sinusoids,
)
from motvec.evaluation.flue.settings import RANDOM_DIM, Settings

_TRANSFORMER_LAYERS = 6


class Classifier(nn.Module):
    """CLS: two layers of BiLSTM."""

    def __init__(self, table: Tensor, trainable: bool, classes: int, settings: Settings) -> None:
        super().__init__()
        width, hidden = settings.width or table.shape[1], settings.hidden
        self.words = WordVectors(table, trainable, width, settings)
        self.lower, self.upper = BiLSTM(width, hidden), BiLSTM(2 * hidden, hidden)
        is_last = settings.pooling == "last"
        self._pool = last_states if is_last else mean_and_max
        self.head = head((2 if is_last else 4) * hidden, 2 * hidden, classes, settings.dropout)

    def forward(self, batch: Batch) -> Tensor:
        [(ids, mask)] = batch.texts
        states = self.upper(self.lower(self.words(ids), mask), mask)
        logits: Tensor = self.head(self._pool(states, mask))
        return logits


class Esim(nn.Module):
    """PAWS-X and XNLI: the Enhanced Sequential Inference Model of Chen et al. (2017)."""

    def __init__(self, table: Tensor, trainable: bool, classes: int, settings: Settings) -> None:
        super().__init__()
        width, hidden = settings.width or table.shape[1], settings.hidden
        self.words = WordVectors(table, trainable, width, settings)
        self.encoder = BiLSTM(width, hidden)
        self.projection = nn.Sequential(
            nn.Linear(8 * hidden, hidden), nn.ReLU(), nn.Dropout(settings.dropout)
        )
        self.composer = BiLSTM(hidden, hidden)
        self.head = head(8 * hidden, hidden, classes, settings.dropout)

    def forward(self, batch: Batch) -> Tensor:
        a, b = (self.encoder(self.words(ids), mask) for ids, mask in batch.texts)
        a_mask, b_mask = (side.mask for side in batch.texts)
        likeness = a @ b.mT  # (pairs, tokens of a, tokens of b)
        pooled = [
            self._composed(a, _attended(likeness, b, b_mask), a_mask),
            self._composed(b, _attended(likeness.mT, a, a_mask), b_mask),
        ]
        logits: Tensor = self.head(torch.cat(pooled, dim=1))
        return logits

    def _composed(self, own: Tensor, other: Tensor, mask: Tensor) -> Tensor:
        enhanced = torch.cat([own, other, own - other, own * other], dim=2)
        return mean_and_max(self.composer(self.projection(enhanced), mask), mask)


def _attended(likeness: Tensor, states: Tensor, mask: Tensor) -> Tensor:
    """For each word of one sentence, the other's states, weighted by their likeness to it."""
    return likeness.masked_fill(~mask[:, None], -torch.inf).softmax(dim=2) @ states


class Tagger(nn.Module):
    """NSD: the transformer of Vial et al. (2019), with positions, which static vectors lack."""

    def __init__(self, table: Tensor, trainable: bool, classes: int, settings: Settings) -> None:
        super().__init__()
        heads = settings.heads or 1
        width = heads * math.ceil((settings.width or table.shape[1]) / heads)
        self.words = WordVectors(table, trainable, width, settings)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, heads, settings.hidden, settings.dropout, batch_first=True, norm_first=True
            )
            for _ in range(_TRANSFORMER_LAYERS)
        )
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, classes))

    def forward(self, batch: Batch) -> Tensor:
        [(ids, mask)] = batch.texts
        states = self.words(ids)
        states = states + sinusoids(states.shape[1], states.shape[2], states.device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        logits: Tensor = self.head(states.flatten(0, 1)[batch.places])
        return logits


Network = Classifier | Esim | Tagger

_NETWORKS: dict[str, type[Network]] = {
    "cls": Classifier,
    "pawsx": Esim,
    "xnli": Esim,
    "nsd": Tagger,
}


def network_for(problem: Problem) -> Network:
    """Its weights, and the baseline's vectors, are drawn from PyTorch's generator."""
    lexicon, settings = problem.lexicon, problem.settings
    if lexicon.table is None:
        rows = max(lexicon.rows.values(), default=UNKNOWN) + 1
        table = settings.random_scale * torch.randn(rows, RANDOM_DIM)
        table[UNKNOWN] = 0
    else:
        table = torch.from_numpy(lexicon.table)
    return _NETWORKS[problem.task](table, problem.trainable, problem.classes, settings)
