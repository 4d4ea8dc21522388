"""Tables 2 to 6: what was measured on a task, and what the paper prints for it."""

from motvec.evaluation.flue.settings import ANALOGY, RANDOM
from motvec.workflows.benchmark import notes, paper
from motvec.workflows.benchmark.leaderboard import Standing
from motvec.workflows.benchmark.results import MEAN, Result
from motvec.workflows.benchmark.tables import NOTHING, Row, Table, p_value, points, signed, span

_CAPTIONS = {
    ANALOGY: (2, "Analogies: accuracy on the questions that a model answers"),
    "cls": (3, "CLS: accuracy on the sentiment of reviews"),
    "pawsx": (4, "PAWS-X: accuracy on paraphrases"),
    "xnli": (5, "XNLI: accuracy on inference"),
    "nsd": (6, "NSD: F1 on the senses of nouns"),
}
_SUBSETS = {"books": "Books", "dvd": "DVD", "music": "Music", MEAN: "Mean"}
_AGAINST = "Against the best"


def measured(results: Result, standing: Standing) -> Table:
    task, stand_in = standing.task, standing.stand_in
    runs = results["settings"].get(task, {}).get("runs", 1)
    first = next(iter(standing.subsets.values()))
    header = list(_figures(task, first, runs))

    def row(name: str, cells: dict[str, str], score: Result) -> Row:
        shown = dict.fromkeys(header, "") | cells | {_AGAINST: _against_best(standing, name)}
        bold = frozenset({len(first)} if standing.is_among_best(name) else ())
        return Row([name, *shown.values()], bold, score, is_aside=score is standing.baseline)

    rows = [row(name, _figures(task, own, runs), own[-1]) for name, own in standing.subsets.items()]
    if baseline := standing.baseline:
        scores = (points(subset["baseline"]["accuracy"]) for subset in first)
        rows.append(row(baseline["name"], dict(zip(header, scores, strict=False)), baseline))
    if task != ANALOGY and not stand_in:
        rows.append(_best_quoted(task, header))
    number, caption = _CAPTIONS[task]
    return Table(
        caption=f"Table {number}. {caption}{_on_stand_in(standing)}",
        header=["Model", *header],
        rows=rows,
        notes=notes.notes_on(task, first, results),
        warning=f"{stand_in} {notes.NOT_COMPARABLE}" if stand_in else None,
    )


def unseen(standing: Standing) -> Table:
    first = next(iter(standing.subsets.values()))
    rows = []
    for name, own in standing.subsets.items():
        scores = [points(subset["unseen"]["accuracy"]) for subset in own]
        rows.append(Row([name, *scores, span(own[-1]["unseen"]["interval"])]))
    left_out = [f"{subset['targets'] - subset['unseen']['targets']:,}" for subset in first]
    caption = "Table 3b. CLS without the test reviews that also stand in train"
    return Table(
        caption=caption + _on_stand_in(standing),
        header=["Model", *map(_title, first), "95% interval"],
        rows=[*rows, Row(["reviews left out", *left_out, ""], is_aside=True)],
    )


def quoted(standing: Standing) -> Table:
    printed = paper.QUOTED[standing.task]
    rows = [
        Row([f"{name} ({RANDOM})" if name == "w2v_0" else name, *(f"{f:.2f}" for f in figures)])
        for name, figures in printed.rows.items()
    ]
    caveat = ": not comparable with the figures above" if standing.stand_in else ""
    return Table(
        caption=f"Table {_CAPTIONS[standing.task][0]} of the paper, quoted{caveat}",
        header=["Model", *printed.columns],
        rows=rows,
        notes=[printed.note] if printed.note else [],
        is_quoted=True,
    )


def _figures(task: str, subsets: list[Result], runs: int) -> dict[str, str]:
    """A model's columns, by their titles."""
    last = subsets[-1]
    if task == "cls":
        cells = {_title(subset): points(subset["accuracy"]) for subset in subsets}
    else:
        cells = {"F1" if task == "nsd" else "Accuracy": points(last["accuracy"])}
    if runs > 1:
        cells["Deviation"] = points(last["deviation"])
    if task == "nsd":
        cells["Ensemble"] = points(last["ensemble"])
    cells |= {"95% interval": span(last["interval"]), _AGAINST: ""}
    cells["Coverage"] = points(last["coverage"])
    return cells | ({"Of all questions": points(last["accuracy_all"])} if task == ANALOGY else {})


def _against_best(standing: Standing, name: str) -> str:
    if name == standing.ranked[0]:
        return "best"
    if (found := standing.gap(name, standing.ranked[0])) is None:
        return NOTHING
    size, pair = found
    return f"{signed(size)}, {'noise' if pair['noise'] else p_value(pair['p_holm'])}"


def _best_quoted(task: str, header: list[str]) -> Row:
    printed = paper.QUOTED[task]
    counted = len(printed.columns) if task == "cls" else 1
    name, figures = max(printed.rows.items(), key=lambda row: sum(row[1][:counted]))
    cells = dict(zip(printed.columns, figures, strict=True))
    cells[_SUBSETS[MEAN]] = sum(figures[:counted]) / counted
    shown = [f"{cells[title]:.1f}" if title in cells else "" for title in header]
    return Row([f"the paper's best, quoted: {name}", *shown], is_aside=True)


def _title(subset: Result) -> str:
    name: str = subset["subset"]
    return _SUBSETS.get(name, name)


def _on_stand_in(standing: Standing) -> str:
    return ", on stand-in data" if standing.stand_in else ""
