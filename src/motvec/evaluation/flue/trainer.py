"""A network with its optimisers: a step, a prediction, and its state as plain arrays."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from motvec.errors import MotvecError
from motvec.evaluation.flue.batches import by_length, collate
from motvec.evaluation.flue.encoding import Ids, Item, Problem, Split
from motvec.evaluation.flue.networks import network_for

Arrays = Mapping[str, NDArray[Any]]


def device_used() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@contextmanager
def computing(threads: int) -> Iterator[torch.device]:
    """The caller's own PyTorch settings come back afterwards."""
    device = torch.device(device_used())
    before = torch.get_num_threads()
    # Gradients fade along a text into denormal numbers, on which a CPU is many times slower.
    torch.set_flush_denormal(True)
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count())), torch.enable_grad():
            yield device
    except RuntimeError as error:  # as are a lack of memory, an old driver and an unknown card
        if device.type != "cuda":
            raise
        cause = str(error).partition("\n")[0].rstrip(". ")
        raise MotvecError(
            f"The GPU failed: {cause}.\nTo use the CPU, hide the GPU with CUDA_VISIBLE_DEVICES=. "
            "The same command goes on from where this one stopped."
        ) from error
    finally:
        torch.set_num_threads(before)
        torch.set_flush_denormal(False)


class Learner:
    def __init__(self, problem: Problem, seed: int, device: torch.device) -> None:
        self._problem, self._seed, self._device = problem, seed, device
        self._reseed(0)
        self.network = network_for(problem).to(device)
        table = self.network.words.table
        self._dense = [weights for weights in self.network.parameters() if weights is not table]
        self._optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(self._dense, fused=True)]
        if problem.trainable:  # a step then costs the batch's rows, and not the vocabulary's
            self._optimizers.append(torch.optim.SparseAdam([table]))

    @property
    def parameters(self) -> int:
        """Of the network, without the vectors."""
        return sum(weights.numel() for weights in self._dense)

    def step(self, items: Sequence[Item], rate: float, number: int) -> float:
        """Learn from a batch, and give its loss. `number` counts steps from 1."""
        self._reseed(number)
        self.network.train()
        batch = collate(items, self._device)
        taught = torch.from_numpy(self._problem.train.gold[batch.targets, 0]).to(self._device)
        loss = functional.cross_entropy(self.network(batch), taught)
        torch.autograd.backward(loss)
        if clip := self._problem.settings.clip:
            torch.nn.utils.clip_grad_norm_(self._dense, clip, foreach=True)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    def predictions(self, split: Split, size: int) -> Iterator[tuple[Ids, NDArray[np.float32]]]:
        """Batch by batch, some targets' numbers and the probability of each class."""
        self.network.eval()
        for items in by_length(split.items, size):
            batch = collate(items, self._device)
            with torch.no_grad():
                probabilities = self.network(batch).softmax(dim=1)
            yield batch.targets, probabilities.cpu().numpy()

    def weights(self) -> dict[str, NDArray[Any]]:
        """A copy."""
        return {name: w.cpu().numpy().copy() for name, w in self.network.state_dict().items()}

    def set_weights(self, weights: Arrays) -> None:
        self.network.load_state_dict({name: torch.from_numpy(w) for name, w in weights.items()})

    def moments(self) -> dict[str, NDArray[Any]]:
        return {
            f"{number}/{place}/{name}": torch.as_tensor(value).cpu().numpy()
            for number, optimizer in enumerate(self._optimizers)
            for place, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }

    def set_moments(self, moments: Arrays) -> None:
        states = [optimizer.state_dict() for optimizer in self._optimizers]
        for key, array in moments.items():
            number, place, name = key.split("/")
            value = array.item() if array.dtype.kind == "i" else torch.from_numpy(array)
            states[int(number)]["state"].setdefault(int(place), {})[name] = value
        for optimizer, state in zip(self._optimizers, states, strict=True):
            optimizer.load_state_dict(state)

    def _reseed(self, step: int) -> None:
        """At every step, so that a resumed fit draws the dropout of an unbroken one."""
        seed = int(np.random.SeedSequence([self._seed, step]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self._device.type == "cuda":
            torch.cuda.manual_seed(seed)
