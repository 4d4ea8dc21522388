"""Tables 2 to 6: what was measured on a task, and what the paper prints for it."""

from motvec.evaluation.flue.settings import ANALOGY, RANDOM
from motvec.workflows.benchmark import notes, paper
from motvec.workflows.benchmark.leaderboard import Leaderboard
from motvec.workflows.benchmark.results import MEAN, Result
from motvec.workflows.benchmark.tables import MISSING, Row, Table, bounds, p_value, percent, signed

_CAPTIONS = {
    ANALOGY: (2, "Analogies: accuracy on the questions that a model answers"),
    "cls": (3, "CLS: accuracy on the sentiment of reviews"),
    "pawsx": (4, "PAWS-X: accuracy on paraphrases"),
    "xnli": (5, "XNLI: accuracy on inference"),
    "nsd": (6, "NSD: F1 on the senses of nouns"),
}
_SUBSETS = {"books": "Books", "dvd": "DVD", "music": "Music", MEAN: "Mean"}
_AGAINST = "Against the best"
_ON_STAND_IN = ", on stand-in data"


def measured(results: Result, board: Leaderboard) -> Table:
    task, stand_in = board.task, board.stand_in
    runs = results["settings"].get(task, {}).get("runs", 1)
    first = next(iter(board.subsets.values()))
    header = list(_figures(task, first, runs))

    def row(name: str, cells: dict[str, str], score: Result) -> Row:
        shown = dict.fromkeys(header, "") | cells | {_AGAINST: _against_best(board, name)}
        bold = frozenset({len(first)} if board.is_among_best(name) else ())
        return Row([name, *shown.values()], bold, score, is_reference=score is board.baseline)

    rows = [row(name, _figures(task, own, runs), own[-1]) for name, own in board.subsets.items()]
    if baseline := board.baseline:
        scores = (percent(subset["baseline"]["accuracy"]) for subset in first)
        rows.append(row(baseline["name"], dict(zip(header, scores, strict=False)), baseline))
    if task != ANALOGY and not stand_in:
        rows.append(_best_quoted(task, header))
    number, caption = _CAPTIONS[task]
    return Table(
        caption=f"Table {number}. {caption}{_ON_STAND_IN if stand_in else ''}",
        header=["Model", *header],
        rows=rows,
        notes=notes.task_notes(task, first, results),
        warning=f"{stand_in} {notes.NOT_COMPARABLE}" if stand_in else None,
    )


def unseen(board: Leaderboard) -> Table:
    first = next(iter(board.subsets.values()))
    rows = []
    for name, own in board.subsets.items():
        scores = [percent(subset["unseen"]["accuracy"]) for subset in own]
        rows.append(Row([name, *scores, bounds(own[-1]["unseen"]["interval"])]))
    left_out = [f"{subset['targets'] - subset['unseen']['targets']:,}" for subset in first]
    caption = "Table 3b. CLS without the test reviews that also stand in train"
    return Table(
        caption=caption + (_ON_STAND_IN if board.stand_in else ""),
        header=["Model", *map(_title, first), "95% interval"],
        rows=[*rows, Row(["reviews left out", *left_out, ""], is_reference=True)],
    )


def quoted(board: Leaderboard) -> Table:
    task = board.task
    rows = [
        Row([f"{name} ({RANDOM})" if name == "w2v_0" else name, *(f"{f:.2f}" for f in figures)])
        for name, figures in paper.scores(task).items()
    ]
    caveat = ": not comparable with the figures above" if board.stand_in else ""
    return Table(
        caption=f"Table {_CAPTIONS[task][0]} of the paper, quoted{caveat}",
        header=["Model", *paper.COLUMNS[task]],
        rows=rows,
        notes=[paper.NOTES[task]] if task in paper.NOTES else [],
        is_quoted=True,
    )


def _figures(task: str, subsets: list[Result], runs: int) -> dict[str, str]:
    """A model's columns, by their titles."""
    last = subsets[-1]
    if task == "cls":
        cells = {_title(subset): percent(subset["accuracy"]) for subset in subsets}
    else:
        cells = {"F1" if task == "nsd" else "Accuracy": percent(last["accuracy"])}
    if runs > 1:
        cells["Deviation"] = percent(last["deviation"])
    if task == "nsd":
        cells["Ensemble"] = percent(last["ensemble"])
    cells |= {"95% interval": bounds(last["interval"]), _AGAINST: ""}
    cells["Coverage"] = percent(last["coverage"])
    return cells | ({"Of all questions": percent(last["accuracy_all"])} if task == ANALOGY else {})


def _against_best(board: Leaderboard, name: str) -> str:
    if name == board.ranked[0]:
        return "best"
    if (found := board.gap(name, board.ranked[0])) is None:
        return MISSING
    size, pair = found
    return f"{signed(size)}, {'noise' if pair['noise'] else p_value(pair['p_holm'])}"


def _best_quoted(task: str, header: list[str]) -> Row:
    counted = len(paper.COLUMNS[task]) if task == "cls" else 1
    name, figures = max(paper.scores(task).items(), key=lambda row: sum(row[1][:counted]))
    cells = dict(zip(paper.COLUMNS[task], figures, strict=True))
    cells[_SUBSETS[MEAN]] = sum(figures[:counted]) / counted
    shown = [f"{cells[title]:.1f}" if title in cells else "" for title in header]
    return Row([f"the paper's best, quoted: {name}", *shown], is_reference=True)


def _title(subset: Result) -> str:
    name: str = subset["subset"]
    return _SUBSETS.get(name, name)
