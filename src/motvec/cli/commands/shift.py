from typing import Annotated

from typer import Argument

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json, show_table
from motvec.tasks.defaults import SHIFT_TOP


def shift(
    first: flags.Model,
    second: Annotated[str, Argument(metavar="OTHER", help="The model to compare it with.")],
    top: flags.Top = SHIFT_TOP,
    json: flags.Json = False,
) -> None:
    """List the words whose use differs most between two models."""
    found = motvec.shift(first, second, top)
    if json:
        show_json({"results": [each._asdict() for each in found]})
        return
    rows = []
    for word, score, *near in found:
        rows.append([word, f"{score:.1f}", f"{first}:", ", ".join(near[0])])
        rows.append(["", "", f"{second}:", ", ".join(near[1])])
    show_table(rows, left=4)
