from pathlib import Path
from typing import Annotated

from typer import Argument, Context

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.views import show_info


def train(
    context: Context,
    sources: Annotated[
        list[str], Argument(metavar="SOURCE", help="A corpus, text files, or folders of them.")
    ],
    output: flags.OutputFolder,
    preset: flags.Preset = None,
    algorithm: flags.Algorithm = None,
    dim: flags.Dim = None,
    window: flags.Window = None,
    min_count: flags.MinCount = None,
    epochs: flags.Epochs = None,
    negative: flags.Negative = None,
    learning_rate: flags.LearningRate = None,
    sample: flags.Sample = None,
    max_words: flags.MaxWords = None,
    seed: flags.Seed = None,
    keep_case: flags.KeepCase = False,
    tokenized: flags.Tokenized = False,
    threads: flags.Threads = None,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Train vectors on text as it is, with no filtering."""
    paths, options = map(Path, sources), flags.training_options(context)
    vectors = motvec.train(paths, output, threads=threads, overwrite=overwrite, **options)
    (show_json if json else show_info)(vectors.info())
