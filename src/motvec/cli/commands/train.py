from pathlib import Path

from typer import Context

import motvec
from motvec.cli.flags import common, train
from motvec.cli.output import show_json
from motvec.cli.views import show_info
from motvec.training.settings import TrainingOptions


def train(
    context: Context,
    sources: train.Texts,
    output: common.OutputFolder,
    preset: train.Preset = None,
    algorithm: train.Algorithm = None,
    dim: train.Dim = None,
    window: train.Window = None,
    min_count: train.MinCount = None,
    epochs: train.Epochs = None,
    negative: train.Negative = None,
    ngrams: train.Ngrams = None,
    positions: train.Positions = None,
    refine: train.Refine = None,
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
    """Train vectors on text as it is, with no filtering.

    If it is stopped, the same command goes on from the last checkpoint.
    """
    paths, options = map(Path, sources), common.chosen(context, TrainingOptions)
    vectors = motvec.train(paths, output, **train.means(context), **options)
    (show_json if json else show_info)(vectors.info())
