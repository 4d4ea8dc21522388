"""The flags that `evaluate`, `shrink` and `build` share."""

from pathlib import Path
from typing import Annotated, TypedDict

from typer import Option

from motvec.evaluation.defaults import RESTRICT

Restrict = Annotated[
    int,
    Option(
        metavar="N",
        help="Score analogies among this many of the most frequent words.",
        show_default=str(RESTRICT),
    ),
]


class EvaluationFlags(TypedDict, total=False):
    analogy: Annotated[
        Path, Option(metavar="FILE", help="Analogy questions.", show_default="the built-in probes")
    ]
    pairs: Annotated[
        list[Path], Option(metavar="FILE", help="Word pairs with scores. May be repeated.")
    ]
    sts: Annotated[
        list[Path], Option(metavar="FILE", help="Sentence pairs with scores. May be repeated.")
    ]
    retrieval: Annotated[
        list[Path],
        Option(metavar="DIR", help="Queries and documents, in BEIR's layout. May be repeated."),
    ]
    classify: Annotated[
        Path,
        Option(
            metavar="PATH", help="Labelled texts: a CSV file, a folder per class, or CLS's files."
        ),
    ]
    text_column: Annotated[str, Option(metavar="NAME", help="The CSV column of the texts.")]
    label_column: Annotated[str, Option(metavar="NAME", help="The CSV column of the labels.")]
    restrict: Restrict
