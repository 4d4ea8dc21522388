from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.views import query_used, show_neighbours
from motvec.vectors.defaults import TOP


def similar(
    model: flags.Model,
    words: Annotated[list[str], Argument(metavar="WORD...")],
    top: flags.Top = TOP,
    exact: flags.Exact = False,
    no_inflections: Annotated[
        bool, Option("--no-inflections", help="Leave out plurals, feminines and conjugations.")
    ] = False,
    json: flags.Json = False,
) -> None:
    """List the words nearest to a word, or to the mean of several."""
    vectors = motvec.load(model)
    neighbours = vectors.similar(words, top, exact=exact, inflections=not no_inflections)
    show_neighbours(query_used(vectors, *words, exact=exact), neighbours, json)
