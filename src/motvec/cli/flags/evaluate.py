"""The flags that `evaluate`, `shrink` and `build` share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

Analogy = Annotated[
    Path | None,
    Option(metavar="FILE", help="Analogy questions.", show_default="the built-in probes"),
]
Pairs = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Word pairs with scores. May be repeated.")
]
Classify = Annotated[
    Path | None,
    Option(metavar="PATH", help="Labelled texts: a CSV file, a folder per class, or CLS's files."),
]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="The CSV column of the texts.")]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="The CSV column of the labels.")]
Restrict = Annotated[
    int, Option(metavar="N", help="Score analogies among this many of the most frequent words.")
]


def chosen(context: Context) -> dict[str, Any]:
    names = ("analogy", "pairs", "classify", "text_column", "label_column", "restrict")
    return {name: context.params[name] for name in names}
