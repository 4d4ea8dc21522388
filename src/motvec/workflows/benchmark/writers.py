"""The results as CSV, Markdown, LaTeX and HTML, with the models' names escaped for each."""

import csv
import io
import re

from motvec.evaluation.flue.settings import TITLES
from motvec.files.table_writing import defused
from motvec.workflows.benchmark import notes, plots, sections, tables
from motvec.workflows.benchmark.results import Result
from motvec.workflows.rendering import Filters, template

REPORT = "report.html"

_COLUMNS = (
    *("model", "task", "subset", "accuracy", "low", "high", "deviation", "ensemble", "unseen"),
    *("baseline", "coverage", "runs", "stand_in"),
)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*-`"},  # after \\, or as a ligature
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "−": "$-$",
    "±": r"$\pm$",
    "†": r"\dag{}",
}
_FILTERS: Filters = {
    "markdown": lambda text: _MARKDOWN.sub(r"\\\g<0>", text),
    "latex": lambda text: text.translate(str.maketrans(_LATEX)),
    "percent": tables.percent,
    "signed": tables.signed,
    "coefficient": tables.coefficient,
    "p_value": tables.p_value,
    "interval_axis": plots.interval_axis,
}


def render_reports(results: Result) -> dict[str, str]:
    """The text of each file, by its name."""
    content = {
        "title": "French word vectors, compared",
        "models": [model["name"] for model in results["models"]],
        "overview": sections.overview(results),
        "skipped": [skip | {"title": TITLES[skip["task"]]} for skip in results["skipped"]],
        "sections": list(sections.sections(results)),
        "correlations": sections.correlations(results),
        "scatters": list(plots.scatters(results)),
        "method": notes.method(results),
    }
    return {
        "results.csv": _csv(results),
        "report.md": template("benchmark.md.jinja", _FILTERS).render(content),
        "tables.tex": template("benchmark.tex.jinja", _FILTERS).render(content),
        REPORT: template("benchmark.html.jinja", _FILTERS).render(content),
    }


def _csv(results: Result) -> str:
    """A row for each model and subset. The byte-order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for model in results["models"]:
        for row in model["results"]:
            cells = row | dict(zip(("low", "high"), row["interval"] or (), strict=False))
            cells |= {key: row[key]["accuracy"] for key in ("unseen", "baseline") if key in row}
            cells["runs"] = results["settings"].get(row["task"], {}).get("runs")
            writer.writerow({k: _cell(v) for k, v in (cells | {"model": model["name"]}).items()})
    return "\ufeff" + text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return defused(value)
    return round(value, 6) if isinstance(value, float) else value
