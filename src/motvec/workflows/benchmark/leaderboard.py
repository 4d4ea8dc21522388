"""The models on one task, and how each stands to the others."""

from motvec.evaluation.flue.settings import ANALOGY, TITLES
from motvec.workflows.benchmark.results import Result


class Standing:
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
        # By the analogies that it answers, a model that knows a few easy ones would come first.
        measure = "accuracy_all" if task == ANALOGY else "accuracy"
        scores = {name: row[measure] for name, row in self.rows.items()}
        scores |= {self.baseline["name"]: self.baseline["accuracy"]} if self.baseline else {}
        self.ranked = sorted(scores, key=lambda name: -scores[name])
        self.pairs = {
            (pair["better"], pair["worse"]): pair
            for pair in results["comparisons"]
            if (pair["task"], pair["subset"]) == (task, any_row.get("subset"))
        }

    @property
    def title(self) -> str:
        return TITLES[self.task] + "†" * bool(self.stand_in)

    @property
    def is_uneven(self) -> bool:
        """Whether the models were scored on different questions."""
        return self.task == ANALOGY and len({row["answered"] for row in self.rows.values()}) > 1

    def gap(self, a: str, b: str) -> tuple[float, Result] | None:
        """A's score less B's, and the test of it."""
        if pair := self.pairs.get((a, b)):
            return pair["difference"], pair
        return (-pair["difference"], pair) if (pair := self.pairs.get((b, a))) else None

    def is_among_best(self, name: str) -> bool:
        found = self.gap(name, self.ranked[0])
        return name == self.ranked[0] or bool(found and (found[1]["noise"] or found[0] > 0))
