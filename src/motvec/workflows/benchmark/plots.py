"""Axes and coordinates for the SVG plots of the HTML report."""

import math
from cmath import rect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from motvec.evaluation.flue.settings import ANALOGY
from motvec.workflows.benchmark.leaderboard import Leaderboard
from motvec.workflows.benchmark.results import Result
from motvec.workflows.benchmark.tables import Table

_TICK_STEPS = (1, 2, 5, 10, 20, 25)  # in percent
_MAX_STEPS = 5
_X_RANGE, _Y_RANGE = (56, 368), (228, 22)  # the ends of a plot's axes, in the template's pixels
_LABEL_GAP = 13  # pixels between a number and any dot or other number
_LABEL_OFFSETS = [
    rect(ring * _LABEL_GAP, turn * math.pi / 4) for ring in (1, 2) for turn in (0, 4, 7, 5, 1, 3)
]


@dataclass(frozen=True)
class Axis:
    ticks: range  # in percent
    start: float
    end: float

    @classmethod
    def around(cls, shares: Iterable[float], start: float, end: float) -> Self:
        values = [100 * share for share in shares]
        for step in _TICK_STEPS:
            low, high = math.floor(min(values) / step), math.ceil(max(values) / step)
            if high - low <= _MAX_STEPS:
                break
        return cls(range(low * step, max(high, low + 1) * step + 1, step), start, end)

    def position(self, share: float) -> float:
        along = (100 * share - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + along * (self.end - self.start), 1)


class Point(NamedTuple):
    name: str
    analogies: Result
    task: Result
    dot: complex  # x + yj, in pixels
    label: complex


class Scatter(NamedTuple):
    title: str
    correlation: Result
    points: list[Point]
    x: Axis
    y: Axis


def interval_axis(table: Table) -> Axis | None:
    """Its positions are percentages of a cell's width."""
    scores = [row.score for row in table.rows if row.score and not row.is_reference]
    return Axis.around(_extent(scores), 0, 100) if scores else None


def scatters(results: Result) -> Iterator[Scatter]:
    """Analogies against each task."""
    xs = {name: row for name, row in Leaderboard(results, ANALOGY).rows.items() if row["answered"]}
    if len(xs) < 2:
        return
    x = Axis.around((row["accuracy"] for row in xs.values()), *_X_RANGE)
    for correlation in results["correlations"]:
        board = Leaderboard(results, correlation["task"])
        ys = board.rows
        y = Axis.around(_extent(ys[name] for name in xs), *_Y_RANGE)
        dots = [complex(x.position(xs[n]["accuracy"]), y.position(ys[n]["accuracy"])) for n in xs]
        points = [
            Point(name, xs[name], ys[name], dot, label)
            for name, dot, label in zip(xs, dots, _labels(dots), strict=True)
        ]
        yield Scatter(board.title, correlation, points, x, y)


def _extent(scores: Iterable[Result]) -> list[float]:
    return [share for score in scores for share in (score["accuracy"], *(score["interval"] or ()))]


def _labels(dots: list[complex]) -> list[complex]:
    """Put each label at the first free offset from its dot, since similar models overlap."""
    labels: list[complex] = []

    def clearance(spot: complex) -> int:
        return min(_LABEL_GAP, *(round(abs(spot - other)) for other in (*dots, *labels)))

    for dot in dots:
        labels.append(max((dot + offset for offset in _LABEL_OFFSETS), key=clearance))
    return labels
