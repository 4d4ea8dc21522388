from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.web.defaults import HOST, PORT


def serve(
    models: Annotated[
        list[str] | None,
        Argument(metavar="MODEL...", help="Model folders, builds, vector files or indexes."),
    ] = None,
    index: Annotated[
        list[Path] | None,
        Option("--index", metavar="INDEX", help="An index to search. May be repeated."),
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in, with no password.")
    ] = HOST,
    port: Annotated[int, Option(metavar="N", help="0 takes any free port.")] = PORT,
    corpus: Annotated[
        list[Path] | None,
        Option(
            metavar="DIR",
            help="A corpus to take example sentences from. May be repeated.",
            show_default="that of the model's build",
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        Option(metavar="ORIGIN", help="A site whose pages may call the API. May be repeated."),
    ] = None,
    open_browser: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Explore models in a browser, or query them over HTTP.

    Give two models to compare them, or an index to search it.
    Clients of OpenAI's API get sentence vectors from /v1/embeddings.
    """
    motvec.serve(
        models or (),
        index=index or (),
        host=host,
        port=port,
        corpus=corpus,
        allow_origin=allow_origin or (),
        open_browser=open_browser,
    )
