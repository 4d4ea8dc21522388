from typing import Annotated

from typer import Argument

import motvec
from motvec.cli import flags
from motvec.cli.flags.evaluate import EvaluationFlags
from motvec.cli.output import show_json
from motvec.cli.views import show_scores


def evaluate(
    models: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="Model folders, packs, vector files or downloads."),
    ],
    evaluation: EvaluationFlags,
    json: flags.Json = False,
) -> None:
    """Score models on analogies, similarity, retrieval and your own task."""
    scores = motvec.evaluate(models, **evaluation)
    (show_json if json else show_scores)(scores)
