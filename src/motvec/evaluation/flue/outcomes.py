"""What training a network gives: its history, and its answers on the test set."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from motvec.evaluation.flue.checkpoints import Record
from motvec.evaluation.flue.encoding import Ids
from motvec.evaluation.flue.settings import Settings


@dataclass
class History:
    dev_accuracies: list[float] = field(default_factory=list)  # of each finished epoch
    losses: list[float] = field(default_factory=list)
    step: int = 0  # that are done, of the next epoch
    loss: float = 0.0  # summed over those
    seconds: float = 0.0

    @property
    def best_epoch(self) -> int:
        """From 1; the earliest of equals."""
        return int(np.argmax(self.dev_accuracies)) + 1

    def is_over(self, settings: Settings) -> bool:
        done = len(self.dev_accuracies)
        is_stale = done and settings.patience and done - self.best_epoch >= settings.patience
        return bool(is_stale) or done >= settings.epochs


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit:
    seed: int
    learning_rate: float
    parameters: int
    history: History
    predicted: Ids  # a class for each target of the test set
    probabilities: NDArray[np.float16]  # (targets, classes), for the ensemble

    @property
    def dev_accuracy(self) -> float:
        return max(self.history.dev_accuracies)

    def record(self) -> Record:
        facts = {"seed": self.seed, "learning_rate": self.learning_rate}
        facts |= {"parameters": self.parameters}
        test: dict[str, NDArray[Any]] = {
            "predicted": self.predicted,
            "probabilities": self.probabilities,
        }
        return Record({"fit": facts, "history": asdict(self.history)}, {"test": test})

    @classmethod
    def of(cls, record: Record) -> Self:
        fields: dict[str, Any] = {**record.facts["fit"], **record.arrays["test"]}
        return cls(history=History(**record.facts["history"]), **fields)
