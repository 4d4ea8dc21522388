import textwrap
from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show, show_json
from motvec.cli.status import tell
from motvec.vectors.defaults import TOP


def search(
    index: Annotated[str, Argument(metavar="INDEX", help="A folder that `index` made.")],
    query: Annotated[list[str], Argument(metavar="QUERY", help="A question, or some words.")],
    top: Annotated[int, Option(metavar="N", help="How many hits to give.")] = TOP,
    per_document: Annotated[
        int | None,
        Option(
            metavar="N",
            help="How many passages one document may give.",
            show_default="1, unless it is the only one",
        ),
    ] = None,
    json: flags.Json = False,
) -> None:
    """Find the passages that answer a query, by keywords and by meaning."""
    hits = motvec.load_index(index).search(" ".join(query), top, per_document=per_document)
    if json:
        show_json({"results": [hit._asdict() for hit in hits]})
        return
    if not hits:
        tell("The query holds no word to search for.")
    for key, score, text in hits:
        show(f"{score:.3f}  {' '.join(key.split())}")
        show(textwrap.indent(textwrap.fill(" ".join(text.split()), 90), " " * 7) + "\n")
