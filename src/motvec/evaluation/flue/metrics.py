"""What training gives, and the row of scores made from it. Needs no PyTorch."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.evaluation.bootstrap import ItemScores, Mask, confidence_interval
from motvec.evaluation.flue.data.examples import Dataset, targets_of
from motvec.evaluation.flue.encoding import EncodedDataset, Ids
from motvec.evaluation.flue.settings import BASELINES, Settings


@dataclass
class History:
    dev_accuracies: list[float] = field(default_factory=list)  # of each finished epoch
    losses: list[float] = field(default_factory=list)
    step: int = 0  # steps done in the current epoch
    loss: float = 0.0  # summed over those
    seconds: float = 0.0

    @property
    def best_epoch(self) -> int:
        """From 1; the earliest of equals."""
        return int(np.argmax(self.dev_accuracies)) + 1

    def end_epoch(self, dev_accuracy: float) -> None:
        self.dev_accuracies.append(dev_accuracy)
        self.losses.append(self.loss / self.step)
        self.step, self.loss = 0, 0.0

    def should_stop(self, settings: Settings) -> bool:
        done = len(self.dev_accuracies)
        is_stale = done and settings.patience and done - self.best_epoch >= settings.patience
        return bool(is_stale) or done >= settings.epochs


class FitResult(NamedTuple):
    title: str
    history: History
    seed: int
    learning_rate: float
    parameters: int  # of the network, without the embeddings
    predicted: Ids  # a class for each target of the test set
    probabilities: NDArray[np.float16]  # (targets, classes), for the ensemble

    @property
    def dev_accuracy(self) -> float:
        return max(self.history.dev_accuracies)


class SubsetScores(NamedTuple):
    row: dict[str, Any]  # as in the JSON
    items: ItemScores
    baseline: ItemScores


def score_subset(dataset: Dataset, data: EncodedDataset, runs: list[FitResult]) -> SubsetScores:
    items = _item_scores(dataset, [data.test.is_correct(run.predicted) for run in runs])
    baseline = score_baseline(dataset)
    row = {"subset": dataset.subset, **summarize(items, dataset.repeated)}
    if data.task == "nsd":  # every target gets one answer, so precision and recall are equal
        row["f1"] = row["accuracy"]
    row |= {
        "ensemble": float(data.test.is_correct(_ensemble(runs)).mean()),
        "baseline": {"name": BASELINES[data.task], "accuracy": baseline.accuracy},
        "coverage": data.embeddings.coverage,
        "composed": data.embeddings.composed,
        "stand_in": dataset.stand_in,
        "examples": {part: len(getattr(dataset, part)) for part in ("train", "dev", "test")},
        "targets": len(data.test.labels),
        "dropped": dataset.dropped,
        "parameters": runs[0].parameters,
        "runs": [
            {
                "seed": run.seed,
                "accuracy": float(correct.mean()),
                "dev_accuracy": run.dev_accuracy,
                "learning_rate": run.learning_rate,
                "epoch": run.history.best_epoch,
                "seconds": round(run.history.seconds, 1),
            }
            for run, correct in zip(runs, items.correct, strict=True)
        ],
    }
    return SubsetScores(row, items, baseline)


def summarize(items: ItemScores, repeated: list[bool] | None) -> dict[str, Any]:
    """`repeated` marks the test items that are in the training set too."""
    by_run = items.correct.mean(axis=1)
    summary: dict[str, Any] = {
        "accuracy": items.accuracy,
        "deviation": float(by_run.std(ddof=1)) if len(by_run) > 1 else None,
        "interval": confidence_interval(items),
    }
    if repeated is not None:
        unseen = items.subset(~np.array(repeated))
        summary["unseen"] = {
            "targets": repeated.count(False),
            "accuracy": unseen.accuracy,
            "interval": confidence_interval(unseen),
        }
    return summary


def score_baseline(dataset: Dataset) -> ItemScores:
    """Predict the lemma's most frequent label in training, or else the majority class."""
    by_lemma: dict[str, Counter[str]] = defaultdict(Counter)
    for target in targets_of(dataset.train):
        by_lemma[target.lemma][target.labels[0]] += 1
    overall = Counter(target.labels[0] for target in targets_of(dataset.train))
    majority = overall.most_common(1)[0][0]
    predicted = {
        lemma: max(counts, key=lambda label: (counts[label], overall[label]))
        for lemma, counts in by_lemma.items()
    }
    correct = [predicted.get(t.lemma, majority) in t.labels for t in targets_of(dataset.test)]
    return _item_scores(dataset, [np.array(correct)])


def _item_scores(dataset: Dataset, correct: list[Mask]) -> ItemScores:
    return ItemScores.of(correct, [[e.group] for e in dataset.test for _ in e.targets])


def _ensemble(runs: list[FitResult]) -> Ids:
    """The predictions of the runs' mean softmax."""
    if len(runs) == 1:  # which float16 could round into a tie
        return runs[0].predicted
    total = np.zeros(runs[0].probabilities.shape, np.float32)
    for run in runs:
        total += run.probabilities
    return np.asarray(total.argmax(axis=1))
