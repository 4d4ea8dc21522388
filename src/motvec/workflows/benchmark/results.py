"""Each model's rows of results, the paired tests between models, and the correlations."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import mean
from typing import Any

from motvec.evaluation.analogies import Answers, score_answers
from motvec.evaluation.bootstrap import ALPHA, ItemScores, confidence_interval, holm, paired_test
from motvec.evaluation.correlation import permutation_p_value, spearman
from motvec.evaluation.data.questions import Questions
from motvec.evaluation.flue.data.examples import Dataset, unlike_official
from motvec.evaluation.flue.metrics import SubsetScores, summarize
from motvec.evaluation.flue.settings import ANALOGY, BASELINES

MEAN = "mean"  # the subset that is all of CLS's domains

_OFFICIAL_SIZE = 31_688  # of the analogy file

Result = dict[str, Any]


class ResultSet:
    def __init__(self) -> None:
        self.rows: dict[str, list[Result]] = defaultdict(list)  # by model
        # By task and subset, then by model or baseline.
        self._items: dict[tuple[str, str], dict[str, ItemScores]] = defaultdict(dict)

    def add_analogies(self, questions: Questions, answers: dict[str, Answers]) -> None:
        pairs = [(f"{a} {b}".upper(), f"{c} {d}".upper()) for a, b, c, d in questions.questions]
        note = unlike_official("The file of analogies", len(pairs), _OFFICIAL_SIZE, "questions")
        for name, row in zip(answers, score_answers(questions, [*answers.values()]), strict=True):
            items = ItemScores.of([answers[name].correct], pairs).subset(answers[name].answered)
            row |= {"interval": confidence_interval(items), "stand_in": note}
            self.rows[name].append({"task": ANALOGY, "subset": ANALOGY, **row})
            self._items[ANALOGY, ANALOGY][name] = items

    def add_task(
        self, name: str, task: str, datasets: list[Dataset], subsets: list[SubsetScores]
    ) -> None:
        if len(subsets) > 1:
            subsets = [*subsets, _mean_of_domains(datasets, subsets)]
        for row, items, baseline in subsets:
            self.rows[name].append({"task": task, **row})
            self._items[task, row["subset"]] |= {name: items, BASELINES[task]: baseline}

    def comparisons(self) -> Iterator[Result]:
        """Every pair on every subset, the better one first."""
        for (task, subset), items in self._items.items():
            pairs = combinations(items, 2)
            tests = {(a, b): test for a, b in pairs if (test := paired_test(items[a], items[b]))}
            corrected = holm([test.p for test in tests.values()])
            for (a, b), p_holm in zip(tests, corrected, strict=True):
                difference, (low, high), p = tests[a, b]
                yield {
                    "task": task,
                    "subset": subset,
                    "better": a if difference >= 0 else b,
                    "worse": b if difference >= 0 else a,
                    "difference": abs(difference),
                    "interval": [low, high] if difference >= 0 else [-high, -low],
                    "p": p,
                    "p_holm": p_holm,
                    "noise": p_holm > ALPHA,
                }

    def correlation(self, task: str) -> Result:
        """Of analogies with a task, over the models that answer some analogies."""
        xs, ys = [], []
        for rows in self.rows.values():
            last = {row["task"]: row for row in rows}  # for CLS, the mean
            if ANALOGY in last and last[ANALOGY]["answered"]:
                xs.append(last[ANALOGY]["accuracy"])
                ys.append(last[task]["accuracy"])
        rho = spearman(xs, ys) if len(xs) >= 3 else None
        p = None if rho is None else permutation_p_value(xs, ys)
        return {"task": task, "models": len(xs), "spearman": rho, "p": p}


def _mean_of_domains(datasets: list[Dataset], domains: list[SubsetScores]) -> SubsetScores:
    rows = [domain.row for domain in domains]
    items = ItemScores.concatenate([domain.items for domain in domains])
    baseline = ItemScores.concatenate([domain.baseline for domain in domains])
    row = {
        "subset": MEAN,
        **summarize(items, [flag for dataset in datasets for flag in dataset.repeated or ()]),
        "baseline": rows[0]["baseline"] | {"accuracy": baseline.accuracy},
        **{key: mean(row[key] for row in rows) for key in ("coverage", "composed")},
        "stand_in": " ".join(row["stand_in"] for row in rows if row["stand_in"]) or None,
        "targets": sum(row["targets"] for row in rows),
    }
    return SubsetScores(row, items, baseline)
