"""The results as they come in, and what can be said of them together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import mean
from typing import Any

import numpy as np

from motvec.evaluation import analogies, bootstrap
from motvec.evaluation.bootstrap import Marks
from motvec.evaluation.correlation import permutation_p_value, spearman
from motvec.evaluation.data.questions import Questions
from motvec.evaluation.flue.data.examples import Dataset
from motvec.evaluation.flue.metrics import Scored, baseline_marks, summary, unseen_summary
from motvec.evaluation.flue.settings import ANALOGY, BASELINES

MEAN = "mean"  # the subset that is all of CLS's domains

Result = dict[str, Any]


class Scoreboard:
    def __init__(self) -> None:
        self.rows: dict[str, list[Result]] = defaultdict(list)  # by model
        self._marks: dict[tuple[str, str], dict[str, Marks]] = defaultdict(dict)

    def add_analogies(
        self, questions: Questions, verdicts: dict[str, analogies.Verdicts], stand_in: str | None
    ) -> None:
        common = np.logical_and.reduce([verdict.answered for verdict in verdicts.values()])
        pairs = [(f"{a} {b}".upper(), f"{c} {d}".upper()) for a, b, c, d in questions.questions]
        for name, verdict in verdicts.items():
            marks = Marks.of([verdict.correct], pairs).among(verdict.answered)
            row = {"subset": ANALOGY, **analogies.scores(questions, verdict, common)}
            row |= {"interval": bootstrap.interval(marks), "stand_in": stand_in}
            self._add(name, ANALOGY, row, marks)

    def add_task(self, name: str, task: str, datasets: list[Dataset], done: list[Scored]) -> None:
        baselines = [baseline_marks(dataset) for dataset in datasets]
        if len(done) > 1:
            baselines.append(Marks.pooled(baselines))
            done = [*done, _pooled(datasets, done, baselines[-1])]
        for (row, marks), baseline in zip(done, baselines, strict=True):
            self._add(name, task, row, marks)
            self._marks[task, row["subset"]][BASELINES[task]] = baseline

    def _add(self, name: str, task: str, row: Result, marks: Marks) -> None:
        self.rows[name].append({"task": task, **row})
        self._marks[task, row["subset"]][name] = marks

    def comparisons(self) -> Iterator[Result]:
        """Every pair on every subset, the better one first."""
        for (task, subset), marks in self._marks.items():
            pairs = {
                (a, b): tested
                for a, b in combinations(marks, 2)
                if (tested := bootstrap.difference(marks[a], marks[b]))
            }
            corrected = bootstrap.holm([tested.p for tested in pairs.values()])
            for ((a, b), (size, (low, high), p)), holm in zip(
                pairs.items(), corrected, strict=True
            ):
                yield {
                    "task": task,
                    "subset": subset,
                    "better": a if size >= 0 else b,
                    "worse": b if size >= 0 else a,
                    "difference": abs(size),
                    "interval": [low, high] if size >= 0 else [-high, -low],
                    "p": p,
                    "p_holm": holm,
                    "noise": holm > bootstrap.LEVEL,
                }

    def correlations(self, tasks: list[str]) -> Iterator[Result]:
        """Of analogies with each task, over the models that answer some analogies."""
        for task in tasks:
            points = [
                (x["accuracy"], y["accuracy"])
                for rows in self.rows.values()
                if (x := _last(rows, ANALOGY)) and x["answered"] and (y := _last(rows, task))
            ]
            xs, ys = [x for x, _ in points], [y for _, y in points]
            rho = spearman(xs, ys) if len(points) >= 3 else None
            p = None if rho is None else permutation_p_value(xs, ys)
            yield {"task": task, "models": len(points), "spearman": rho, "p": p}


def _last(rows: list[Result], task: str) -> Result | None:
    """The one row of a model that stands for a task: for CLS, the mean."""
    return next((row for row in reversed(rows) if row["task"] == task), None)


def _pooled(datasets: list[Dataset], done: list[Scored], baseline: Marks) -> Scored:
    marks, rows = Marks.pooled([one.marks for one in done]), [one.row for one in done]
    repeated = np.array([flag for dataset in datasets for flag in dataset.repeated or ()])
    row = {
        "subset": MEAN,
        **summary(marks),
        "unseen": unseen_summary(marks, ~repeated),
        "baseline": rows[0]["baseline"] | {"accuracy": baseline.accuracy},
        **{key: mean(row[key] for row in rows) for key in ("coverage", "composed")},
        "stand_in": " ".join(row["stand_in"] for row in rows if row["stand_in"]) or None,
        "targets": sum(row["targets"] for row in rows),
    }
    return Scored(row, marks)
