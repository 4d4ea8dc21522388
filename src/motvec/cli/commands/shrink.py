from pathlib import Path
from typing import Annotated, Any

from typer import Option

import motvec
from motvec.cli import flags
from motvec.cli.flags.evaluate import EvaluationFlags
from motvec.cli.output import show, show_json, show_table
from motvec.cli.views import show_scores
from motvec.vectors.defaults import Dtype


def shrink(
    model: flags.Model,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="MODEL", help="The folder to make, or a .motvec pack."),
    ],
    words: Annotated[
        int | None,
        Option(metavar="N", help="Keep this many words: your terms, then the most frequent."),
    ] = None,
    dim: Annotated[
        int | None, Option(metavar="N", help="Keep this many dimensions, the main axes.")
    ] = None,
    dtype: Annotated[Dtype | None, Option(help="The type of the numbers.")] = None,
    ngram_rows: Annotated[
        int | None,
        Option(
            metavar="N", help="Keep this many n-gram vectors.", show_default="a fifth of --words"
        ),
    ] = None,
    *,
    evaluation: EvaluationFlags,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Make a model smaller, and give its size and scores before and after.

    With none of --words, --dim, --dtype and --ngram-rows, the numbers become int8.
    """
    report = motvec.shrink(
        model,
        output,
        words=words,
        dim=dim,
        dtype=dtype,
        ngram_rows=ngram_rows,
        overwrite=overwrite,
        **evaluation,
    )
    (show_json if json else _show_report)(report)


def _show_report(report: dict[str, Any]) -> None:
    both = [report["before"], report["after"]]
    show_table(
        [
            ["", "before", "after"],
            ["Size", *(f"{side['bytes'] / 1e6:,.1f} MB" for side in both)],
            ["Words", *(f"{side['words']:,}" for side in both)],
            ["N-gram vectors", *(f"{side['ngram_rows']:,}" for side in both)],
            ["Dimensions", *(f"{side['dim']} ({side['dtype']})" for side in both)],
        ]
    )
    show()
    show_scores({"models": both})
