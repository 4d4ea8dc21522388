from typing import Annotated

from typer import Argument

import motvec
from motvec.cli import flags
from motvec.cli.views import query_used, show_neighbours
from motvec.vectors.defaults import TOP


def analogy(
    model: flags.Model,
    a: Annotated[str, Argument(metavar="A")],
    b: Annotated[str, Argument(metavar="B")],
    c: Annotated[str, Argument(metavar="C")],
    top: flags.Top = TOP,
    exact: flags.Exact = False,
    json: flags.Json = False,
) -> None:
    """Complete an analogy: A is to B as C is to what?

    Lists the words nearest to B - A + C. For example, `homme roi femme` should give reine.
    """
    vectors = motvec.load(model)
    neighbours = vectors.analogy(a, b, c, top, exact=exact)
    show_neighbours(query_used(vectors, a, b, c, exact=exact), neighbours, json)
