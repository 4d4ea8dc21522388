"""The flags that `corpus` and `build` share."""

from typing import Annotated

from typer import Option

from motvec.corpus.settings import CorpusSettings
from motvec.pages.defaults import Extractor as ExtractorName

Extractor = Annotated[
    ExtractorName | None,
    Option(help="How to find a page's main text.", show_default=CorpusSettings.extractor),
]
TextField = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="The key or column of the text in JSON Lines, Parquet and CSV. May be repeated.",
        show_default="text, content, texte...",
    ),
]
AssumeFrench = Annotated[bool | None, Option("--assume-french", help="Skip the language filter.")]
KeepLowQuality = Annotated[
    bool | None,
    Option("--keep-low-quality", help="Keep keyword lists, figures and repetitive text."),
]
KeepNearDuplicates = Annotated[
    bool | None,
    Option("--keep-near-duplicates", help="Keep documents that resemble an earlier one."),
]
KeepContacts = Annotated[
    bool | None,
    Option("--keep-contacts", help="Do not mask e-mail addresses and telephone numbers."),
]
Workers = Annotated[
    int | None, Option(metavar="N", help="Processes that extract.", show_default="all cores")
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Work on this Dask cluster, such as tcp://127.0.0.1:8786."),
]
