"""From the chosen fit of each run to a row of results, beside a baseline that reads no text."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from motvec.evaluation.bootstrap import Flags, Marks, interval
from motvec.evaluation.flue.data.examples import Dataset, targets_of
from motvec.evaluation.flue.encoding import Problem
from motvec.evaluation.flue.outcomes import Fit
from motvec.evaluation.flue.settings import BASELINES


class Scored(NamedTuple):
    row: dict[str, Any]
    marks: Marks


def scored(dataset: Dataset, problem: Problem, fits: list[Fit]) -> Scored:
    marks = _marks(dataset, [problem.test.right(fit.predicted) for fit in fits])
    row = {"subset": dataset.subset, **summary(marks)}
    if problem.task == "nsd":  # every target gets one answer, so precision and recall are equal
        row["f1"] = row["accuracy"]
    if dataset.repeated is not None:
        row["unseen"] = unseen_summary(marks, ~np.array(dataset.repeated))
    parts = {"train": dataset.train, "dev": dataset.dev, "test": dataset.test}
    row |= {
        "ensemble": _ensemble(problem, fits),
        "baseline": {"name": BASELINES[problem.task], "accuracy": baseline_marks(dataset).accuracy},
        "coverage": problem.lexicon.coverage,
        "composed": problem.lexicon.composed,
        "stand_in": dataset.stand_in,
        "examples": {part: len(examples) for part, examples in parts.items()},
        "targets": len(problem.test.gold),
        "dropped": dataset.dropped,
        "parameters": fits[0].parameters,
        "runs": [_run(fit, right) for fit, right in zip(fits, marks.right, strict=True)],
    }
    return Scored(row, marks)


def summary(marks: Marks) -> dict[str, Any]:
    by_run = marks.right.mean(axis=1)
    deviation = float(by_run.std(ddof=1)) if len(by_run) > 1 else None
    return {"accuracy": marks.accuracy, "deviation": deviation, "interval": interval(marks)}


def unseen_summary(marks: Marks, is_unseen: Flags) -> dict[str, Any]:
    among = marks.among(is_unseen)
    count = int(is_unseen.sum())
    return {"targets": count, "accuracy": among.accuracy, "interval": interval(among)}


def baseline_marks(dataset: Dataset) -> Marks:
    """Training's most frequent label: for the lemma, if it has one that training shows."""
    by_lemma: dict[str, Counter[str]] = defaultdict(Counter)
    for target in targets_of(dataset.train):
        by_lemma[target.lemma][target.labels[0]] += 1
    overall = Counter(target.labels[0] for target in targets_of(dataset.train))
    usual = overall.most_common(1)[0][0]
    answers = {
        lemma: max(counts, key=lambda label: (counts[label], overall[label]))
        for lemma, counts in by_lemma.items()
    }
    right = [answers.get(t.lemma, usual) in t.labels for t in targets_of(dataset.test)]
    return _marks(dataset, [np.array(right)])


def _marks(dataset: Dataset, right: list[Flags]) -> Marks:
    return Marks.of(right, [[example.group] for example in dataset.test for _ in example.targets])


def _ensemble(problem: Problem, fits: list[Fit]) -> float:
    """The accuracy of the runs' mean softmax."""
    total = np.zeros(fits[0].probabilities.shape, np.float32)
    for fit in fits:
        total += fit.probabilities
    predicted = total.argmax(axis=1) if len(fits) > 1 else fits[0].predicted  # with no rounding
    return float(problem.test.right(predicted).mean())


def _run(fit: Fit, right: Flags) -> dict[str, Any]:
    return {
        "seed": fit.seed,
        "accuracy": float(right.mean()),
        "dev_accuracy": fit.dev_accuracy,
        "learning_rate": fit.learning_rate,
        "epoch": fit.history.best_epoch,
        "seconds": round(fit.history.seconds, 1),
    }
