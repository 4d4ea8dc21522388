"""The flags that `crawl` and `build` share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from motvec.crawler.settings import CrawlSettings


def _setting(name: str, metavar: str, help: str) -> Any:
    """None leaves the setting to its default."""
    default = getattr(CrawlSettings, name)
    shown = f"{default:g}" if isinstance(default, float) else default
    return Option(metavar=metavar, help=f"{help}  [default: {shown}]")


Seeds = Annotated[
    Path | None,
    Option(metavar="FILE", help="Addresses or domains to crawl, or a Tranco or Majestic ranking."),
]
Scope = Annotated[
    str | None, _setting("scope", "seeds|.fr", "The seeds' hosts, or domains such as .fr,.be.")
]
MaxPages = Annotated[
    int | None, Option(metavar="N", help="Stop when the crawl holds this many pages.")
]
Delay = Annotated[float | None, _setting("delay", "SECONDS", "Between two requests to a host.")]
Contact = Annotated[
    str | None, Option(metavar="TEXT", help="Your e-mail or web address, for the user agent.")
]
Hosts = Annotated[int | None, _setting("hosts", "N", "Hosts crawled at once.")]
MaxHostPages = Annotated[int | None, _setting("max_host_pages", "N", "Pages asked of one host.")]
MaxDepth = Annotated[int | None, _setting("max_depth", "N", "Links from a seed.")]
Patience = Annotated[
    int | None, _setting("patience", "N", "Pages with no new French before a path is given up.")
]
Timeout = Annotated[float | None, _setting("timeout", "SECONDS", "For one whole answer.")]
ArchiveSize = Annotated[float | None, _setting("archive_size", "MB", "Of each WARC file.")]
