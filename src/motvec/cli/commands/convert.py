from pathlib import Path
from typing import Annotated

from typer import Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.status import tell
from motvec.vectors.defaults import Format


def convert(
    model: flags.Model,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, compressed if it ends in .gz, .bz2, .xz or .zst; or a folder.",
        ),
    ],
    format: Annotated[Format, Option(help="`motvec`, `model2vec` and `projector` make a folder.")],
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Write a model in another format.

    Convert a large vector file to `motvec` once, and it opens at once from then on, with
    better sentence vectors.
    """
    vectors = motvec.convert(model, output, format=format, overwrite=overwrite)
    if json:
        show_json(
            {"path": str(output), "format": format, "words": len(vectors), "dim": vectors.dim}
        )
    else:
        tell(f"Wrote {len(vectors):,} words to {output}.")
