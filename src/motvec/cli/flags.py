"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Context, Option

from motvec.training.settings import Algorithm as AlgorithmName
from motvec.training.settings import Options, Settings
from motvec.training.settings import Preset as PresetName

# Paths are taken as text and checked by the library, whose messages say what to do.
Model = Annotated[str, Argument(metavar="MODEL", help="A model folder, or a word2vec file.")]
RawSources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE",
        help="WARC, ARC, WET, HTML, JSON Lines or text files, plain or compressed, or folders.",
    ),
]
OutputFolder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to make.")]
OutputFile = Annotated[
    Path,
    Option("--output", "-o", metavar="FILE", help="Compressed if it ends in .gz, .xz, .zst..."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a finished model, or write among other files.")
]
Top = Annotated[int, Option(metavar="N", help="How many words to give.")]
Workers = Annotated[
    int | None, Option(metavar="N", help="Processes that extract.", show_default="all cores")
]
Threads = Annotated[
    int | None, Option(metavar="N", help="Threads that train.", show_default="all cores")
]
Tokenized = Annotated[bool, Option("--tokenized", help="Split on white space, and change nothing.")]
KeepCase = Annotated[bool, Option("--keep-case", help="Keep Paris and paris apart.")]


def _setting(name: str, help: str, metavar: str = "N") -> Any:
    """None leaves the setting to the preset, and then to its default."""
    return Option(metavar=metavar, help=f"{help}  [default: {getattr(Settings, name)}]")


Preset = Annotated[
    PresetName | None,
    Option(help="The paper's window and minimum count: 5 and 60, or 20 and 5. Flags override it."),
]
Algorithm = Annotated[AlgorithmName | None, Option(help="The training method.")]
Dim = Annotated[int | None, _setting("dim", "Dimensions of a vector.")]
Window = Annotated[int | None, _setting("window", "Words of context on each side, at most.")]
MinCount = Annotated[int | None, _setting("min_count", "Rarer words get no vector.")]
Epochs = Annotated[int | None, _setting("epochs", "Passes over the text.")]
Negative = Annotated[int | None, _setting("negative", "Noise words set against each word.")]
LearningRate = Annotated[float | None, _setting("learning_rate", "The rate at the start.", "X")]
Sample = Annotated[
    float | None, _setting("sample", "Thin out words more frequent than this; 0 keeps all.", "X")
]
Seed = Annotated[int | None, _setting("seed", "With --threads 1, fixes the vectors exactly.")]
MaxWords = Annotated[
    int | None, Option(metavar="N", help="Train on a shuffled portion of this many words.")
]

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


def training_options(context: Context) -> Options:
    """Those of a command's flags that are training settings."""
    return cast(Options, {k: v for k, v in context.params.items() if k in Options.__annotations__})
