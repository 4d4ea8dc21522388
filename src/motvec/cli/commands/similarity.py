from typing import Annotated

from typer import Argument

import motvec
from motvec.cli import flags
from motvec.cli.output import show, show_json
from motvec.cli.views import query_used


def similarity(
    model: flags.Model,
    a: Annotated[str, Argument(metavar="A")],
    b: Annotated[str, Argument(metavar="B")],
    exact: flags.Exact = False,
    json: flags.Json = False,
) -> None:
    """Give the cosine of two words, from -1 to 1."""
    vectors = motvec.load(model)
    score = vectors.similarity(a, b, exact=exact)
    query = query_used(vectors, a, b, exact=exact)
    if json:
        show_json(query | {"score": score})
    else:
        show(f"{score:.3f}")
