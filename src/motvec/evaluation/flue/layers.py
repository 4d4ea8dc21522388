"""The layers that the networks share. In none does padding affect a word's output."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from motvec.evaluation.flue.embeddings import UNKNOWN
from motvec.evaluation.flue.encoding import EncodedDataset
from motvec.evaluation.flue.settings import RANDOM_DIM


class Embedding(nn.Module):
    """Ids to vectors, with word and input dropout, and a projection if the size must change."""

    def __init__(self, data: EncodedDataset, multiple_of: int = 1) -> None:
        super().__init__()
        self._settings = settings = data.settings
        if data.embeddings.table is None:
            rows = max(data.embeddings.ids.values(), default=UNKNOWN) + 1
            table = settings.random_scale * torch.randn(rows, RANDOM_DIM)
            table[UNKNOWN] = 0
        else:
            table = torch.from_numpy(data.embeddings.table)
        self.table: Tensor
        if data.trainable:
            self.table = nn.Parameter(table.clone())
        else:  # and no checkpoint needs it
            self.register_buffer("table", table, persistent=False)
        dim = table.shape[1]
        self.width = multiple_of * math.ceil((settings.width or dim) / multiple_of)
        is_projected = self.width != dim or settings.width is not None
        self.projection = nn.Linear(dim, self.width) if is_projected else nn.Identity()

    def forward(self, ids: Tensor) -> Tensor:
        if self.training and self._settings.word_dropout:
            is_dropped = torch.rand(ids.shape, device=ids.device) < self._settings.word_dropout
            ids = ids.masked_fill(is_dropped, UNKNOWN)
        vectors = functional.embedding(ids, self.table, padding_idx=UNKNOWN, sparse=True)
        if self.training and self._settings.input_dropout:
            kept = vectors.new_ones(len(ids), 1, vectors.shape[2])
            vectors = vectors * functional.dropout(kept, self._settings.input_dropout)
        projected: Tensor = self.projection(vectors)
        return projected


class BiLSTM(nn.Module):
    """One layer, equal to PyTorch's on packed sequences.

    Packing takes a path that is several times slower on a CPU. Here each direction reads a dense
    batch in which the padding comes last, so that no word's state depends on it.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(inputs, hidden, batch_first=True)
        self.backwards = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """(texts, tokens, inputs) to (texts, tokens, 2 * hidden)."""
        indices = torch.arange(mask.numel(), device=mask.device).view(mask.shape)
        ends = indices[:, :1] + mask.sum(dim=1, keepdim=True) - 1
        mirrored = torch.where(mask, ends - (indices - indices[:, :1]), indices).flatten()

        def mirror(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, mirrored).view(states.shape)

        backward_states = mirror(self.backwards(mirror(inputs))[0])
        return torch.cat([self.forwards(inputs)[0], backward_states], dim=2)


def last_states(states: Tensor, mask: Tensor) -> Tensor:
    """Each direction's state once it has read the whole text."""
    forwards, backwards = states.chunk(2, dim=2)
    texts = torch.arange(len(states), device=states.device)
    return torch.cat([forwards[texts, mask.sum(dim=1) - 1], backwards[:, 0]], dim=1)


def mean_and_max(states: Tensor, mask: Tensor) -> Tensor:
    is_padding = ~mask[:, :, None]
    mean = states.masked_fill(is_padding, 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)
    return torch.cat([mean, states.masked_fill(is_padding, -torch.inf).max(dim=1).values], dim=1)


def classification_head(inputs: int, hidden: int, data: EncodedDataset) -> nn.Sequential:
    """As in the paper, which follows BERT."""
    return nn.Sequential(
        nn.Dropout(data.settings.dropout),
        nn.Linear(inputs, hidden),
        nn.Tanh(),
        nn.Dropout(data.settings.dropout),
        nn.Linear(hidden, data.classes),
    )


def positional_encoding(tokens: int, width: int, device: torch.device) -> Tensor:
    """(tokens, width): the sinusoids of Vaswani et al. (2017)."""
    frequencies = 10_000 ** -(torch.arange(0, width, 2, device=device) / width)
    angles = torch.arange(tokens, device=device)[:, None] * frequencies
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]
