from typing import Annotated

from typer import Context, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show, show_json
from motvec.cli.views import show_funnel, show_moved, show_scores
from motvec.evaluation.defaults import RESTRICT


def build(
    context: Context,
    sources: flags.RawSources,
    output: flags.OutputFolder,
    base: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Adapt this model to the text.")
    ] = None,
    preset: flags.Preset = None,
    algorithm: flags.Algorithm = None,
    dim: flags.Dim = None,
    window: flags.Window = None,
    min_count: flags.MinCount = None,
    epochs: flags.Epochs = None,
    negative: flags.Negative = None,
    ngrams: flags.Ngrams = None,
    positions: flags.Positions = None,
    refine: flags.Refine = None,
    learning_rate: flags.LearningRate = None,
    sample: flags.Sample = None,
    noise_power: flags.NoisePower = None,
    phrases: flags.Phrases = None,
    terms: flags.Terms = None,
    max_words: flags.MaxWords = None,
    seed: flags.Seed = None,
    keep_case: flags.KeepCase = None,
    tokenized: flags.Tokenized = None,
    analogy: flags.Analogy = None,
    pairs: flags.Pairs = None,
    classify: flags.Classify = None,
    text_column: flags.TextColumn = None,
    label_column: flags.LabelColumn = None,
    restrict: flags.Restrict = RESTRICT,
    workers: flags.Workers = None,
    threads: flags.Threads = None,
    memory: flags.Memory = None,
    checkpoint_every: flags.CheckpointEvery = None,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Make a corpus, train, score, and write a report.

    Makes DIR/corpus, DIR/model and DIR/report.html. Run again, it skips what is done.
    """
    made = motvec.build(
        sources,
        output,
        workers=workers,
        base=base,
        analogy=analogy,
        pairs=pairs or (),
        classify=classify,
        text_column=text_column,
        label_column=label_column,
        restrict=restrict,
        **flags.means(context),
        **flags.training_options(context),
    )
    summary, info = made.corpus.summary, made.vectors.info()
    if json:
        show_json({"corpus": summary, "model": info, **made.scores, "report": str(made.report)})
        return
    show_funnel(summary)
    show_moved(info)
    show()
    show_scores(made.scores)
    show(f"\nModel: {output / 'model'} ({info['words']:,} words)\nReport: {made.report}")
