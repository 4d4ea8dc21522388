"""A table of the reports, in plain text that each format escapes in its own way."""

from dataclasses import dataclass, field

from motvec.workflows.benchmark.results import Result

MISSING = "–"


@dataclass(frozen=True)
class Row:
    cells: list[str]  # the first is a name
    bold: frozenset[int] = frozenset()  # the cells that are the best, or within noise of it
    score: Result | None = None  # an accuracy and its interval, to be drawn
    is_reference: bool = False  # a baseline or a figure of the paper, and not one of the models


@dataclass(frozen=True, kw_only=True)
class Table:
    caption: str
    header: list[str]
    rows: list[Row]
    notes: list[str] = field(default_factory=list)
    warning: str | None = None
    text_columns: frozenset[int] = frozenset({0})  # aligned left
    is_quoted: bool = False


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{100 * share:.1f}"


def bounds(ends: list[float] | None) -> str:
    return f"{percent(ends[0])} to {percent(ends[1])}" if ends else MISSING


def signed(share: float) -> str:
    return f"{100 * share:+.1f}".replace("-", "−") if round(100 * share, 1) else "0.0"


def coefficient(value: float | None) -> str:
    return MISSING if value is None else f"{value:z.2f}".replace("-", "−")


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"
