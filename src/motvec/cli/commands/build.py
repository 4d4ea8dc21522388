from typer import Context

import motvec
from motvec.cli import flags
from motvec.cli.output import show, show_json
from motvec.cli.views import show_funnel, show_scores
from motvec.evaluation.defaults import RESTRICT


def build(
    context: Context,
    sources: flags.RawSources,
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
    analogy: flags.Analogy = None,
    pairs: flags.Pairs = None,
    classify: flags.Classify = None,
    text_column: flags.TextColumn = None,
    label_column: flags.LabelColumn = None,
    restrict: flags.Restrict = RESTRICT,
    workers: flags.Workers = None,
    threads: flags.Threads = None,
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
        threads=threads,
        analogy=analogy,
        pairs=pairs or (),
        classify=classify,
        text_column=text_column,
        label_column=label_column,
        restrict=restrict,
        overwrite=overwrite,
        **flags.training_options(context),
    )
    summary, info = made.corpus.summary, made.vectors.info()
    if json:
        show_json({"corpus": summary, "model": info, **made.scores, "report": str(made.report)})
        return
    show_funnel(summary)
    show()
    show_scores(made.scores)
    show(f"\nModel: {output / 'model'} ({info['words']:,} words)\nReport: {made.report}")
