from typing import Annotated

from typer import Argument

import motvec
from motvec.cli import flags
from motvec.cli.views import query_used, show_neighbours
from motvec.vectors.defaults import TOP


def similar(
    model: flags.Model,
    word: Annotated[str, Argument(metavar="WORD")],
    top: flags.Top = TOP,
    exact: flags.Exact = False,
    json: flags.Json = False,
) -> None:
    """List the words nearest to a word."""
    vectors = motvec.load(model)
    neighbours = vectors.similar(word, top, exact=exact)
    show_neighbours(query_used(vectors, word, exact=exact), neighbours, json)
