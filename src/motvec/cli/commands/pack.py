from pathlib import Path
from typing import Annotated

from typer import Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show, show_json
from motvec.cli.status import tell
from motvec.files.paths import user_path


def pack(
    model: flags.Model,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Such as droit.motvec.")],
    description: Annotated[
        str | None, Option(metavar="TEXT", help="What the model is, for its card.")
    ] = None,
    credit: Annotated[str | None, Option(metavar="TEXT", help="Whom to credit.")] = None,
    licence: Annotated[
        str | None, Option("--licence", "--license", metavar="TEXT", help="Such as 'CC BY 4.0'.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a file that is not a pack.")
    ] = False,
    json: flags.Json = False,
) -> None:
    """Make one file to publish, with its card, and print its SHA-256 digest.

    The file stands as MODEL in every command, and `motvec download URL` fetches it.
    """
    digest = motvec.pack(
        model, output, description=description, credit=credit, licence=licence, overwrite=overwrite
    )
    size = user_path(output).stat().st_size
    if json:
        show_json({"path": str(output), "bytes": size, "sha256": digest})
    else:
        tell(f"Packed {size / 1e6:,.1f} MB. To fetch it: motvec download URL --sha256 DIGEST")
        show(f"{digest}  {output}")
