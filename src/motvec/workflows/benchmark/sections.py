"""The sections of a report, in order: an overview, the models, each task, the correlations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from motvec.evaluation.flue.settings import BASELINES, TITLES
from motvec.workflows.benchmark import notes, paper, task_tables
from motvec.workflows.benchmark.leaderboard import Leaderboard
from motvec.workflows.benchmark.results import Result
from motvec.workflows.benchmark.tables import MISSING, Row, Table, coefficient, percent


@dataclass(frozen=True)
class Section:
    title: str
    tables: list[Table]
    skipped: Result | None = None
    board: Leaderboard | None = None


def overview(results: Result) -> Table:
    boards = [board for task in TITLES if (board := Leaderboard(results, task)).rows]

    def row(label: str, names: list[str], is_reference: bool = False) -> Row:
        """`names` has the row's name on each leaderboard."""
        pairs = list(zip(boards, names, strict=True))
        cells = [percent(board.accuracies.get(name)) for board, name in pairs]
        bold = {n for n, (board, name) in enumerate(pairs, 1) if board.is_among_best(name)}
        return Row([label, *cells], frozenset(bold), is_reference=is_reference)

    rows = [row(model["name"], [model["name"]] * len(boards)) for model in results["models"]]
    if any(baselines := [BASELINES.get(board.task, "") for board in boards]):
        rows.append(row("most frequent label", baselines, is_reference=True))
    unequal = [notes.UNEQUAL_COVERAGE for board in boards if board.has_unequal_coverage]
    return Table(
        caption="Scores, in percent",
        header=["Model", *(board.title for board in boards)],
        rows=rows,
        notes=[notes.BOLD, *unequal, *_stand_in_note(boards)],
    )


def sections(results: Result) -> Iterator[Section]:
    yield Section("Models", _models(results))
    skipped = {skip["task"]: skip for skip in results["skipped"]}
    for task, title in TITLES.items():
        board = Leaderboard(results, task)
        if task in skipped:
            yield Section(title, [task_tables.quoted(board)], skipped=skipped[task])
        elif board.rows:
            tables = [task_tables.measured(results, board)]
            tables += [task_tables.unseen(board)] if task == "cls" else []
            yield Section(title, [*tables, task_tables.quoted(board)], board=board)


def correlations(results: Result) -> Table | None:
    """None where no model has both kinds of score."""
    found = [correlation for correlation in results["correlations"] if correlation["models"]]
    if not found:
        return None
    boards = [Leaderboard(results, correlation["task"]) for correlation in found]
    return Table(
        caption="Rank correlation of analogies with each task",
        header=["Task", "Models", "Spearman", "Reading"],
        rows=[
            Row([board.title, str(c["models"]), coefficient(c["spearman"]), notes.interpret(c)])
            for board, c in zip(boards, found, strict=True)
        ],
        notes=[notes.CORRELATION, *_stand_in_note(boards)],
        text_columns=frozenset({0, 3}),
    )


def _models(results: Result) -> list[Table]:
    def cells(model: Result) -> list[str]:
        sizes = [f"{model['words']:,}" if model["words"] else MISSING, str(model["dim"])]
        return [model["name"], *sizes, *(model[k] or MISSING for k in ("tool", "method", "corpus"))]

    is_unknown = any(model["method"] is None for model in results["models"])
    table = Table(
        caption="Table 1. The models",
        header=["Model", "Words", "Dimensions", "Tool", "Method", "Corpus"],
        rows=[Row(cells(model)) for model in results["models"]],
        notes=["Another tool's file does not say how it was trained."] * is_unknown,
        text_columns=frozenset({0, 3, 4, 5}),
    )
    caption, rows = "Table 1 of the paper, quoted", [Row(list(model)) for model in paper.MODELS]
    quoted = replace(table, caption=caption, rows=rows, notes=[paper.MODELS_NOTE], is_quoted=True)
    return [table, quoted]


def _stand_in_note(boards: list[Leaderboard]) -> list[str]:
    return [notes.STAND_IN] if any(board.stand_in for board in boards) else []
