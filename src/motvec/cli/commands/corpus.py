from typing import Annotated

from typer import Argument, Context

import motvec
from motvec.cli.flags import common, corpus
from motvec.cli.output import show, show_json
from motvec.cli.views import show_funnel
from motvec.corpus.settings import CorpusOptions


def corpus(
    context: Context,
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="Web archives, crawls, HTML, text, JSON Lines, Parquet, CSV, PDF, DOCX, "
            "or folders.",
        ),
    ],
    output: common.OutputFolder,
    extractor: corpus.Extractor = None,
    text_field: corpus.TextField = None,
    assume_french: corpus.AssumeFrench = None,
    keep_low_quality: corpus.KeepLowQuality = None,
    keep_near_duplicates: corpus.KeepNearDuplicates = None,
    keep_contacts: corpus.KeepContacts = None,
    workers: corpus.Workers = None,
    scheduler: corpus.Scheduler = None,
    overwrite: common.AmongOthers = False,
    json: common.Json = False,
) -> None:
    """Make a clean French corpus from archives, pages, tables and documents.

    Extracts the main text, keeps the French prose, masks contacts and drops duplicates.
    If it is stopped, the same command goes on from where it was.
    """
    made = motvec.build_corpus(
        sources,
        output,
        workers=workers,
        scheduler=scheduler,
        overwrite=overwrite,
        **common.chosen(context, CorpusOptions),
    )
    if json:
        show_json(made.summary)
    else:
        show_funnel(made.summary)
        show(f"\nSamples of what was dropped: {made.samples}")
