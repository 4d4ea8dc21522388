import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.views import show_funnel


def corpus(
    sources: flags.RawSources,
    output: flags.OutputFolder,
    workers: flags.Workers = None,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Make a clean French corpus from archives, pages and text.

    Extracts the main text, keeps the French, and drops repeated lines.
    """
    made = motvec.build_corpus(sources, output, workers=workers, overwrite=overwrite)
    (show_json if json else show_funnel)(made.summary)
