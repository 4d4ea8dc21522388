from typing import Annotated

from typer import Argument, Context

import motvec
from motvec.cli.flags import common, crawl
from motvec.cli.output import show_json
from motvec.cli.views import show_crawl
from motvec.crawler.settings import CrawlOptions


def crawl(
    context: Context,
    output: common.OutputFolder,
    urls: Annotated[
        list[str] | None, Argument(metavar="[URL]...", help="Addresses, or bare domains.")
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
    overwrite: common.AmongOthers = False,
    json: common.Json = False,
) -> None:
    """Crawl websites politely, into WARC files.

    Run again, after Ctrl-C or a kill too, it goes on where it stopped.
    """
    options = common.chosen(context, CrawlOptions)
    made = motvec.crawl(urls or (), output, seeds=seeds, overwrite=overwrite, **options)
    (show_json if json else show_crawl)(made.summary)
