from typing import Annotated

from typer import Argument, Context

import motvec
from motvec.cli.flags import common, evaluate
from motvec.cli.output import show_json
from motvec.cli.views import show_scores
from motvec.evaluation.defaults import RESTRICT


def evaluate(
    context: Context,
    models: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="Model folders, packs, vector files or downloads."),
    ],
    analogy: evaluate.Analogy = None,
    pairs: evaluate.Pairs = None,
    classify: evaluate.Classify = None,
    text_column: evaluate.TextColumn = None,
    label_column: evaluate.LabelColumn = None,
    restrict: evaluate.Restrict = RESTRICT,
    json: common.Json = False,
) -> None:
    """Score models on analogies, word pairs and your own task."""
    scores = motvec.evaluate(models, **evaluate.chosen(context))
    (show_json if json else show_scores)(scores)
