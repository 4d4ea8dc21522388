"""The flags that `flue` and `benchmark` share."""

from pathlib import Path
from typing import Annotated, TypedDict

from typer import Option

from motvec.cli import flags
from motvec.evaluation.flue.settings import PRESET, SEED, Preset


class FlueFlags(TypedDict, total=False):
    data: Annotated[
        Path,
        Option(
            metavar="DIR|FILE",
            help="The folder that holds the data sets' folders, or one set's own folder or file.",
            show_default="where `motvec download` puts them",
        ),
    ]
    preset: Annotated[
        Preset,
        Option(
            help="Small networks that take minutes, or the paper's, which need a GPU.",
            show_default=PRESET,
        ),
    ]
    finetune: Annotated[bool, Option("--finetune", help="Train the vectors with the network.")]
    runs: Annotated[
        int,
        Option(
            metavar="N", help="Times that each network is trained.", show_default="the preset's"
        ),
    ]
    seed: Annotated[
        int,
        Option(
            metavar="N",
            help="Of the first run; the others take the next ones.",
            show_default=str(SEED),
        ),
    ]
    threads: flags.Threads
