from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json, show_table
from motvec.cli.views import query_used
from motvec.vectors.defaults import MAP_CLUSTERS, MAP_TOP, MAX_MAP_CLUSTERS, MAX_MAP_TOP
from motvec.vectors.results import map_json


def map(
    model: flags.Model,
    word: Annotated[str, Argument(metavar="WORD")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The picture to write: .svg or .png."),
    ] = None,
    top: Annotated[
        int, Option(metavar="N", help=f"How many neighbours to draw, up to {MAX_MAP_TOP:,}.")
    ] = MAP_TOP,
    clusters: Annotated[
        int | None,
        Option(metavar="K", help=f"Up to {MAX_MAP_CLUSTERS}.", show_default=str(MAP_CLUSTERS)),
    ] = None,
    exact: flags.Exact = False,
    json: flags.Json = False,
) -> None:
    """Draw a word's neighbours, placed by t-SNE and clustered by k-means.

    Lists each cluster's size and central words.
    """
    vectors = motvec.load(model)
    drawn = vectors.map(word, top, clusters, exact=exact)
    query = query_used(vectors, word, exact=exact)
    if output:
        drawn.save(output)
    if json:
        show_json(query | map_json(drawn))
    else:
        sizes = Counter(point.cluster for point in drawn.points)
        show_table([", ".join(words), f"{sizes[n]:,}"] for n, words in enumerate(drawn.clusters))
