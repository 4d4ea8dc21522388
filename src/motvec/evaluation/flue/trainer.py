"""A network with its optimisers: a training step, predictions, and their state as NumPy arrays."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from motvec.evaluation.flue.batches import Samples, batch_by_length, collate
from motvec.evaluation.flue.checkpoints import Arrays
from motvec.evaluation.flue.encoding import EncodedDataset, Ids, Split
from motvec.evaluation.flue.networks import NETWORKS


class Trainer:
    def __init__(self, data: EncodedDataset, seed: int, device: str) -> None:
        self._data, self._seed, self._device = data, seed, device
        self._reseed(0)
        self.network = NETWORKS[data.task](data).to(device)
        table = self.network.words.table
        self._dense = [weights for weights in self.network.parameters() if weights is not table]
        self.parameter_count = sum(weights.numel() for weights in self._dense)
        self._optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(self._dense, fused=True)]
        if data.trainable:  # a step then costs the batch's rows, and not the vocabulary's
            self._optimizers.append(torch.optim.SparseAdam([table]))

    def step(self, samples: Samples, learning_rate: float, step: int) -> float:
        """Train on a batch, and give its loss. Steps count from 1."""
        self._reseed(step)
        self.network.train()
        batch = collate(samples, self._device)
        labels = torch.from_numpy(self._data.train.labels[batch.targets, 0]).to(self._device)
        loss = functional.cross_entropy(self.network(batch), labels)
        torch.autograd.backward(loss)
        if clip := self._data.settings.clip:
            torch.nn.utils.clip_grad_norm_(self._dense, clip, foreach=True)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    @torch.no_grad()
    def predict(self, split: Split, probabilities: NDArray[Any] | None = None) -> Ids:
        """Each target's class. Fills `probabilities`, (targets, classes), if it is given."""
        self.network.eval()
        predicted = np.empty(len(split.labels), np.int64)
        for samples in batch_by_length(split.samples, self._data.settings.batch):
            batch = collate(samples, self._device)
            softmax = self.network(batch).softmax(dim=1).cpu().numpy()
            predicted[batch.targets] = softmax.argmax(axis=1)
            if probabilities is not None:
                probabilities[batch.targets] = softmax
        return predicted

    def copy_weights(self) -> Arrays:
        return {name: w.cpu().numpy().copy() for name, w in self.network.state_dict().items()}

    def load_weights(self, weights: Arrays) -> None:
        self.network.load_state_dict({name: torch.from_numpy(w) for name, w in weights.items()})

    def optimizer_state(self) -> Arrays:
        return {
            f"{index}/{parameter}/{name}": torch.as_tensor(value).cpu().numpy()
            for index, optimizer in enumerate(self._optimizers)
            for parameter, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }

    def load_optimizer_state(self, arrays: Arrays) -> None:
        states = [optimizer.state_dict() for optimizer in self._optimizers]
        for key, array in arrays.items():
            index, parameter, name = key.split("/")
            value = array.item() if array.dtype.kind == "i" else torch.from_numpy(array)
            states[int(index)]["state"].setdefault(int(parameter), {})[name] = value
        for optimizer, state in zip(self._optimizers, states, strict=True):
            optimizer.load_state_dict(state)

    def _reseed(self, step: int) -> None:
        """Done at every step, so that resumed training draws the same dropout masks."""
        seed = int(np.random.SeedSequence([self._seed, step]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self._device == "cuda":
            torch.cuda.manual_seed(seed)
