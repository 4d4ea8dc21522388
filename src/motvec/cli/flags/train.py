"""The flags that `train`, `adapt` and `build` share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from motvec.training.settings import Algorithm as AlgorithmName
from motvec.training.settings import Preset as PresetName
from motvec.training.settings import TrainingSettings

Texts = Annotated[
    list[str], Argument(metavar="SOURCE...", help="A corpus, text files, or folders of them.")
]
Memory = Annotated[
    float | None, Option(metavar="GB", help="What training may take.", show_default="what is free")
]
CheckpointEvery = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Time between checkpoints.", show_default="scaled to the model"),
]
Tokenized = Annotated[
    bool | None, Option("--tokenized", help="Split on white space, and change nothing.")
]


def _setting(help: str, metavar: str = "N") -> Any:
    """None leaves the setting to the preset."""
    return Option(metavar=metavar, help=help)


Preset = Annotated[
    PresetName | None,
    Option(help="Chooses the method and its settings; flags override it.", show_default="best"),
]
Algorithm = Annotated[
    AlgorithmName | None,
    Option(help="With no --preset, the plain method with its authors' defaults."),
]
Dim = Annotated[int | None, _setting(f"Dimensions of a vector.  [default: {TrainingSettings.dim}]")]
Window = Annotated[int | None, _setting("Words of context on each side, at most.")]
MinCount = Annotated[int | None, _setting("Rarer words get no vector of their own.")]
Epochs = Annotated[int | None, _setting("Passes over the text.")]
Negative = Annotated[int | None, _setting("Noise words set against each word.")]
Ngrams = Annotated[
    str | None, _setting("Lengths of character n-grams, such as 3-6, or none.", "MIN-MAX")
]
Positions = Annotated[bool | None, Option(help="Learn a weight for each place of CBOW's window.")]
Refine = Annotated[
    bool | None, Option(help="Blend both layers at the end, and fit the n-grams only then.")
]
LearningRate = Annotated[float | None, _setting("The rate at the start.", "X")]
Sample = Annotated[
    float | None, _setting("Thin out words more frequent than this; 0 keeps all.", "X")
]
NoisePower = Annotated[float | None, _setting("Draw noise by counts raised to this power.", "X")]
Phrases = Annotated[
    bool | None, Option("--phrases", help="Learn collocations, such as carte grise.")
]
Terms = Annotated[Path | None, _setting("Terms that must get a vector, one a line.", "FILE")]
Seed = Annotated[int | None, _setting("With --threads 1, fixes the vectors exactly.")]
MaxWords = Annotated[
    int | None, Option(metavar="N", help="Train on a shuffled portion of this many words.")
]


def means(context: Context) -> dict[str, Any]:
    """Those that say how a run uses the machine and its folder."""
    return {k: context.params[k] for k in ("threads", "memory", "checkpoint_every", "overwrite")}
