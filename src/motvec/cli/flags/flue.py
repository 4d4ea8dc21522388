"""The flags that `flue` and `benchmark` share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from motvec.evaluation.flue.settings import Preset as PresetName

Data = Annotated[
    Path | None,
    Option(
        metavar="DIR|FILE",
        help="The folder that holds the data sets' folders, or one set's own folder or file.",
        show_default="where `motvec download` puts them",
    ),
]
Preset = Annotated[
    PresetName, Option(help="Small networks that take minutes, or the paper's, which need a GPU.")
]
Finetune = Annotated[bool, Option("--finetune", help="Train the vectors with the network.")]
Runs = Annotated[
    int | None,
    Option(metavar="N", help="Times that each network is trained.", show_default="the preset's"),
]
Seed = Annotated[int, Option(metavar="N", help="Of the first run; the others take the next ones.")]
