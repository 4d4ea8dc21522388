from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.flags.corpus import ReadingFlags
from motvec.cli.output import show_json
from motvec.cli.task_views import show_index


def index(
    model: flags.Model,
    sources: Annotated[
        list[str], Argument(metavar="SOURCE...", help="Any files or folders that `corpus` reads.")
    ],
    output: flags.OutputFolder,
    reading: ReadingFlags,
    id_field: Annotated[
        str | None,
        Option(metavar="NAME", help="The column or key of the rows' ids.", show_default="id, _id…"),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an index of other sources or of another model.")
    ] = False,
    json: flags.Json = False,
) -> None:
    """Index documents for `search`.

    Run it again to take in new, changed and removed documents.
    """
    made = motvec.build_index(
        model, sources, output, id_field=id_field, overwrite=overwrite, **reading
    )
    (show_json if json else show_index)(made.info())
