from pathlib import Path

from typer import Context

import motvec
from motvec.cli.flags import common, train
from motvec.cli.output import show_json
from motvec.cli.views import show_info, show_moved
from motvec.training.settings import TrainingOptions


def adapt(
    context: Context,
    model: common.Model,
    sources: train.Texts,
    output: common.OutputFolder,
    window: train.Window = None,
    min_count: train.MinCount = None,
    epochs: train.Epochs = None,
    negative: train.Negative = None,
    learning_rate: train.LearningRate = None,
    sample: train.Sample = None,
    noise_power: train.NoisePower = None,
    phrases: train.Phrases = None,
    terms: train.Terms = None,
    max_words: train.MaxWords = None,
    seed: train.Seed = None,
    keep_case: common.KeepCase = None,
    tokenized: train.Tokenized = None,
    threads: common.Threads = None,
    memory: train.Memory = None,
    checkpoint_every: train.CheckpointEvery = None,
    overwrite: common.Overwrite = False,
    json: common.Json = False,
) -> None:
    """Go on training a model on a domain's text, and list the words that moved most.

    New words join. The model itself stays as it is.
    """
    paths, options = map(Path, sources), common.chosen(context, TrainingOptions)
    vectors = motvec.adapt(model, paths, output, **train.means(context), **options)
    for view in [show_json] if json else [show_info, show_moved]:
        view(vectors.info())
