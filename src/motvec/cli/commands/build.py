from typing import Annotated

from typer import Argument, Context, Option

import motvec
from motvec.cli.flags import common, corpus, crawl, evaluate, train
from motvec.cli.output import show, show_json
from motvec.cli.views import show_crawl, show_funnel, show_moved, show_scores
from motvec.corpus.settings import CorpusOptions
from motvec.crawler.settings import CrawlOptions
from motvec.evaluation.defaults import RESTRICT
from motvec.training.settings import TrainingOptions


def build(
    context: Context,
    output: common.OutputFolder,
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="URLs to crawl, or whatever `corpus` reads."),
    ] = None,
    base: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Adapt this model to the text.")
    ] = None,
    seeds: crawl.Seeds = None,
    scope: crawl.Scope = None,
    max_pages: crawl.MaxPages = None,
    delay: crawl.Delay = None,
    contact: crawl.Contact = None,
    hosts: crawl.Hosts = None,
    max_host_pages: crawl.MaxHostPages = None,
    max_depth: crawl.MaxDepth = None,
    patience: crawl.Patience = None,
    timeout: crawl.Timeout = None,
    archive_size: crawl.ArchiveSize = None,
    extractor: corpus.Extractor = None,
    text_field: corpus.TextField = None,
    assume_french: corpus.AssumeFrench = None,
    keep_low_quality: corpus.KeepLowQuality = None,
    keep_near_duplicates: corpus.KeepNearDuplicates = None,
    keep_contacts: corpus.KeepContacts = None,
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
    analogy: evaluate.Analogy = None,
    pairs: evaluate.Pairs = None,
    classify: evaluate.Classify = None,
    text_column: evaluate.TextColumn = None,
    label_column: evaluate.LabelColumn = None,
    restrict: evaluate.Restrict = RESTRICT,
    workers: corpus.Workers = None,
    scheduler: corpus.Scheduler = None,
    threads: common.Threads = None,
    memory: train.Memory = None,
    checkpoint_every: train.CheckpointEvery = None,
    overwrite: common.Overwrite = False,
    json: common.Json = False,
) -> None:
    """Crawl, make a corpus, train, score, and write a report.

    Makes DIR/crawl, DIR/corpus, DIR/model and DIR/report.html. Run again, it skips what is done.
    """
    made = motvec.build(
        sources or (),
        output,
        seeds=seeds,
        workers=workers,
        scheduler=scheduler,
        base=base,
        **evaluate.chosen(context),
        **train.means(context),
        **common.chosen(context, CrawlOptions),
        **common.chosen(context, CorpusOptions),
        **common.chosen(context, TrainingOptions),
    )
    summary, info = made.corpus.summary, made.vectors.info()
    if json:
        stages = {"crawl": made.crawl and made.crawl.summary, "corpus": summary, "model": info}
        show_json({**stages, "scores": made.scores, "report": str(made.report)})
        return
    if made.crawl:
        show_crawl(made.crawl.summary)
        show()
    show_funnel(summary)
    show_moved(info)
    show()
    show_scores(made.scores)
    show(f"\nModel: {output / 'model'} ({info['words']:,} words)\nReport: {made.report}")
