from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.flags.evaluate import Restrict
from motvec.cli.flags.flue import FlueFlags
from motvec.cli.output import show, show_json, show_table
from motvec.evaluation.defaults import RESTRICT
from motvec.evaluation.flue.settings import TITLES


def benchmark(
    models: Annotated[
        list[str], Argument(metavar="MODEL...", help="Any models, and `random` for the baseline.")
    ],
    output: flags.OutputFolder,
    tasks: Annotated[
        str | None, Option(metavar="LIST", help=f"Of {','.join(TITLES)}.", show_default="all")
    ] = None,
    analogy: Annotated[
        Path | None,
        Option(metavar="FILE", help="Analogy questions.", show_default="those under --data"),
    ] = None,
    restrict: Restrict = RESTRICT,
    *,
    flue: FlueFlags,
    overwrite: flags.AmongOthers = False,
    json: flags.Json = False,
) -> None:
    """Compare models on analogies and FLUE's tasks, and write the paper's tables for them.

    The folder gets JSON, CSV, Markdown, LaTeX and an HTML report. Run again, the command trains
    only what is new or unfinished.
    """
    results = motvec.benchmark(
        models,
        output,
        tasks=tasks,
        analogy=analogy,
        restrict=restrict,
        overwrite=overwrite,
        **flue,
    )
    if json:
        show_json(results)
    else:
        _show(results, output)


def _show(results: dict[str, Any], output: Path) -> None:
    from motvec.workflows.benchmark.notes import BOLD
    from motvec.workflows.benchmark.sections import overview
    from motvec.workflows.benchmark.writers import REPORT

    table = overview(results)
    if len(table.header) > 1:
        starred = (
            [row.cells[0], *(c + " *"[n in row.bold] for n, c in enumerate(row.cells[1:], 1))]
            for row in table.rows
        )
        show_table([[f"{title} " for title in table.header], *starred])
        show("* The best, or within noise of it.")
        for note in table.notes:
            if note != BOLD:
                show(note)
    for skip in results["skipped"]:
        show(f"{TITLES[skip['task']]}: skipped. To fetch the data, run `{skip['command']}`.")
    show(f"Report: {output / REPORT}")
