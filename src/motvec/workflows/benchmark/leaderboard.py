"""The models' scores on one task, ranked, with the paired tests between them."""

from motvec.evaluation.flue.settings import ANALOGY, TITLES
from motvec.workflows.benchmark.results import Result


class Leaderboard:
    def __init__(self, results: Result, task: str) -> None:
        self.task = task
        self.subsets: dict[str, list[Result]] = {  # each model's rows
            model["name"]: rows
            for model in results["models"]
            if (rows := [row for row in model["results"] if row["task"] == task])
        }
        self.rows = {name: rows[-1] for name, rows in self.subsets.items()}  # for CLS, the mean
        any_row: Result = next(iter(self.rows.values()), {})
        self.stand_in: str | None = any_row.get("stand_in")
        self.baseline: Result | None = any_row.get("baseline")
        self.accuracies = {name: row["accuracy"] for name, row in self.rows.items()}
        if self.baseline:
            self.accuracies[self.baseline["name"]] = self.baseline["accuracy"]
        scores = self.accuracies
        if task == ANALOGY:  # accuracy would favour a model that answers a few easy questions
            scores = {name: row["accuracy_all"] for name, row in self.rows.items()}
        self.ranked = sorted(scores, key=lambda name: -scores[name])
        self.pairs = {
            (pair["better"], pair["worse"]): pair
            for pair in results["comparisons"]
            if (pair["task"], pair["subset"]) == (task, any_row.get("subset"))
        }
        self.title = TITLES[task] + "†" * bool(self.stand_in)
        self.has_unequal_coverage = len({row.get("answered") for row in self.rows.values()}) > 1

    def gap(self, a: str, b: str) -> tuple[float, Result] | None:
        """A's score minus B's, and their paired test."""
        if pair := self.pairs.get((a, b)):
            return pair["difference"], pair
        return (-pair["difference"], pair) if (pair := self.pairs.get((b, a))) else None

    def is_among_best(self, name: str) -> bool:
        found = self.gap(name, self.ranked[0])
        return name == self.ranked[0] or bool(found and (found[1]["noise"] or found[0] > 0))
