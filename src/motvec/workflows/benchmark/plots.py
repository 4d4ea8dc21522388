"""Where the report's drawings put things."""

import math
from cmath import rect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from motvec.evaluation.flue.settings import ANALOGY
from motvec.workflows.benchmark.leaderboard import Standing
from motvec.workflows.benchmark.results import Result
from motvec.workflows.benchmark.tables import Table

_STEPS = (1, 2, 5, 10, 20, 25)  # between ticks, in points
_MOST_STEPS = 5
_ACROSS, _UP = (56, 368), (228, 22)  # the ends of a plot's axes, in the template's pixels
_LABEL_ROOM = 13  # pixels between a number and any dot or other number
_LABEL_PLACES = [
    rect(lap * _LABEL_ROOM, turn * math.pi / 4) for lap in (1, 2) for turn in (0, 4, 7, 5, 1, 3)
]


@dataclass(frozen=True)
class Axis:
    ticks: range  # in points
    start: float
    end: float

    @classmethod
    def around(cls, shares: Iterable[float], start: float, end: float) -> Self:
        values = [100 * share for share in shares]
        for step in _STEPS:
            low, high = math.floor(min(values) / step), math.ceil(max(values) / step)
            if high - low <= _MOST_STEPS:
                break
        return cls(range(low * step, max(high, low + 1) * step + 1, step), start, end)

    def place(self, share: float) -> float:
        along = (100 * share - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + along * (self.end - self.start), 1)


class Point(NamedTuple):
    number: int  # of the model, in the order given
    name: str
    analogies: Result
    task: Result
    dot: complex
    label: complex


class Scatter(NamedTuple):
    title: str
    correlation: Result
    points: list[Point]
    x: Axis
    y: Axis


def interval_axis(table: Table) -> Axis | None:
    """Its places are percentages of a cell's width."""
    scores = [row.score for row in table.rows if row.score and not row.is_aside]
    return Axis.around(_extent(scores), 0, 100) if scores else None


def scatters(results: Result) -> Iterator[Scatter]:
    """Analogies against each task."""
    numbers = {model["name"]: number for number, model in enumerate(results["models"], 1)}
    across = {name: row for name, row in Standing(results, ANALOGY).rows.items() if row["answered"]}
    if len(across) < 2:
        return
    x = Axis.around((row["accuracy"] for row in across.values()), *_ACROSS)
    for correlation in results["correlations"]:
        standing = Standing(results, correlation["task"])
        up = standing.rows
        y = Axis.around(_extent(up[name] for name in across), *_UP)
        dots = [complex(x.place(across[n]["accuracy"]), y.place(up[n]["accuracy"])) for n in across]
        points = [
            Point(numbers[name], name, across[name], up[name], dot, label)
            for name, dot, label in zip(across, dots, _labels(dots), strict=True)
        ]
        yield Scatter(standing.title, correlation, points, x, y)


def _extent(scores: Iterable[Result]) -> list[float]:
    return [share for score in scores for share in (score["accuracy"], *(score["interval"] or ()))]


def _labels(dots: list[complex]) -> list[complex]:
    """Each number takes the first free place beside its dot, as alike models' dots lie together."""
    labels: list[complex] = []

    def room(place: complex) -> int:
        return min(_LABEL_ROOM, *(round(abs(place - other)) for other in (*dots, *labels)))

    for dot in dots:
        labels.append(max((dot + offset for offset in _LABEL_PLACES), key=room))
    return labels
