"""The parts of a report, in their order: an overview, the models, each task, the correlations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from motvec.evaluation.flue.settings import TITLES
from motvec.workflows.benchmark import notes, paper, task_tables
from motvec.workflows.benchmark.leaderboard import Standing
from motvec.workflows.benchmark.results import Result
from motvec.workflows.benchmark.tables import NOTHING, Row, Table, coefficient, points


@dataclass(frozen=True)
class Section:
    title: str
    tables: list[Table]
    skipped: Result | None = None
    standing: Standing | None = None


def overview(results: Result) -> Table:
    standings = [standing for task in TITLES if (standing := Standing(results, task)).rows]

    def row(label: str, entries: list[Result | None], is_aside: bool = False) -> Row:
        """An entry has a name and an accuracy, or is None where there is no score."""
        cells = [points(entry["accuracy"]) if entry else NOTHING for entry in entries]
        scored = enumerate(zip(standings, entries, strict=True), 1)
        best = (n for n, (s, entry) in scored if entry and s.is_among_best(entry["name"]))
        return Row([label, *cells], frozenset(best), is_aside=is_aside)

    rows = [
        row(name, [s.rows[name] | {"name": name} if name in s.rows else None for s in standings])
        for name in (model["name"] for model in results["models"])
    ]
    if any(baselines := [standing.baseline for standing in standings]):
        rows.append(row("most frequent label", baselines, is_aside=True))
    return Table(
        caption="Scores, in percent",
        header=["Model", *(standing.title for standing in standings)],
        rows=rows,
        notes=[notes.BOLD, *(notes.UNEVEN for s in standings if s.is_uneven), *_dagger(standings)],
    )


def sections(results: Result) -> Iterator[Section]:
    yield Section("Models", list(_models(results)))
    skipped = {skip["task"]: skip for skip in results["skipped"]}
    for task, title in TITLES.items():
        standing = Standing(results, task)
        if task in skipped:
            yield Section(title, [task_tables.quoted(standing)], skipped=skipped[task])
        elif standing.rows:
            tables = [task_tables.measured(results, standing)]
            tables += [task_tables.unseen(standing)] if task == "cls" else []
            yield Section(title, [*tables, task_tables.quoted(standing)], standing=standing)


def correlations(results: Result) -> Table | None:
    """None where no model has both kinds of score."""
    found = [correlation for correlation in results["correlations"] if correlation["models"]]
    if not found:
        return None
    standings = [Standing(results, correlation["task"]) for correlation in found]
    return Table(
        caption="Rank correlation of analogies with each task",
        header=["Task", "Models", "Spearman", "Reading"],
        rows=[
            Row([standing.title, str(c["models"]), coefficient(c["spearman"]), notes.reading_of(c)])
            for standing, c in zip(standings, found, strict=True)
        ],
        notes=[notes.CORRELATION, *_dagger(standings)],
        text_columns=frozenset({0, 3}),
    )


def _models(results: Result) -> Iterator[Table]:
    def cells(model: Result) -> list[str]:
        sizes = [f"{model['words']:,}" if model["words"] else NOTHING, str(model["dim"])]
        return [model["name"], *sizes, *(model[k] or NOTHING for k in ("tool", "method", "corpus"))]

    shared: dict[str, Any] = {
        "header": ["Model", "Words", "Dimensions", "Tool", "Method", "Corpus"],
        "text_columns": frozenset({0, 3, 4, 5}),
    }
    is_unknown = any(model["method"] is None for model in results["models"])
    yield Table(
        caption="Table 1. The models",
        rows=[Row(cells(model)) for model in results["models"]],
        notes=["Another tool's file does not say how it was trained."] * is_unknown,
        **shared,
    )
    yield Table(
        caption="Table 1 of the paper, quoted",
        rows=[Row(list(model)) for model in paper.MODELS],
        notes=[paper.MODELS_NOTE],
        is_quoted=True,
        **shared,
    )


def _dagger(standings: list[Standing]) -> list[str]:
    return [notes.DAGGER] if any(standing.stand_in for standing in standings) else []
