"""The paper's three networks. Each gives a row of logits for each target of a batch."""

import torch
from torch import Tensor, nn

from motvec.evaluation.flue import layers
from motvec.evaluation.flue.batches import Batch
from motvec.evaluation.flue.encoding import EncodedDataset

_TRANSFORMER_LAYERS = 6


class LstmClassifier(nn.Module):
    """CLS: two layers of BiLSTM."""

    def __init__(self, data: EncodedDataset) -> None:
        super().__init__()
        hidden, is_last = data.settings.hidden, data.settings.pooling == "last"
        self.words = layers.Embedding(data)
        self.lower = layers.BiLSTM(self.words.width, hidden)
        self.upper = layers.BiLSTM(2 * hidden, hidden)
        self._pool = layers.last_states if is_last else layers.mean_and_max
        self.head = layers.classification_head((2 if is_last else 4) * hidden, 2 * hidden, data)

    def forward(self, batch: Batch) -> Tensor:
        [(ids, mask)] = batch.texts
        states = self.upper(self.lower(self.words(ids), mask), mask)
        logits: Tensor = self.head(self._pool(states, mask))
        return logits


class Esim(nn.Module):
    """PAWS-X and XNLI: the Enhanced Sequential Inference Model of Chen et al. (2017)."""

    def __init__(self, data: EncodedDataset) -> None:
        super().__init__()
        hidden, dropout = data.settings.hidden, nn.Dropout(data.settings.dropout)
        self.words = layers.Embedding(data)
        self.encoder = layers.BiLSTM(self.words.width, hidden)
        self.projection = nn.Sequential(nn.Linear(8 * hidden, hidden), nn.ReLU(), dropout)
        self.composer = layers.BiLSTM(hidden, hidden)
        self.head = layers.classification_head(8 * hidden, hidden, data)

    def forward(self, batch: Batch) -> Tensor:
        a, b = (self.encoder(self.words(ids), mask) for ids, mask in batch.texts)
        a_mask, b_mask = (side.mask for side in batch.texts)
        scores = a @ b.mT  # (pairs, tokens of a, tokens of b)
        pooled = [
            self._compose(a, _attend(scores, b, b_mask), a_mask),
            self._compose(b, _attend(scores.mT, a, a_mask), b_mask),
        ]
        logits: Tensor = self.head(torch.cat(pooled, dim=1))
        return logits

    def _compose(self, own: Tensor, aligned: Tensor, mask: Tensor) -> Tensor:
        enhanced = torch.cat([own, aligned, own - aligned, own * aligned], dim=2)
        return layers.mean_and_max(self.composer(self.projection(enhanced), mask), mask)


def _attend(scores: Tensor, states: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask[:, None], -torch.inf).softmax(dim=2) @ states


class TransformerTagger(nn.Module):
    """NSD: the transformer of Vial et al. (2019), with positions, which static vectors lack."""

    def __init__(self, data: EncodedDataset) -> None:
        super().__init__()
        settings, heads = data.settings, data.settings.heads or 1
        self.words = layers.Embedding(data, multiple_of=heads)
        width = self.words.width
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, heads, settings.hidden, settings.dropout, batch_first=True, norm_first=True
            )
            for _ in range(_TRANSFORMER_LAYERS)
        )
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, data.classes))

    def forward(self, batch: Batch) -> Tensor:
        [(ids, mask)] = batch.texts
        states = self.words(ids)
        states = states + layers.positional_encoding(ids.shape[1], self.words.width, ids.device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        logits: Tensor = self.head(states.flatten(0, 1)[batch.positions])
        return logits


NETWORKS: dict[str, type[LstmClassifier | Esim | TransformerTagger]] = {
    "cls": LstmClassifier,
    "pawsx": Esim,
    "xnli": Esim,
    "nsd": TransformerTagger,
}
