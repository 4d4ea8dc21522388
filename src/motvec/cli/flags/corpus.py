"""The flags that `corpus` and `build` share."""

from typing import Annotated, TypedDict

from typer import Option

from motvec.corpus.settings import CorpusSettings
from motvec.pages.defaults import Extractor


class CorpusFlags(TypedDict, total=False):
    extractor: Annotated[
        Extractor,
        Option(help="How to find a page's main text.", show_default=CorpusSettings.extractor),
    ]
    text_field: Annotated[
        list[str],
        Option(
            metavar="NAME",
            help="The key or column of the text in JSON Lines, Parquet and CSV. May be repeated.",
            show_default="text, content, texte...",
        ),
    ]
    assume_french: Annotated[bool, Option("--assume-french", help="Skip the language filter.")]
    keep_low_quality: Annotated[
        bool, Option("--keep-low-quality", help="Keep keyword lists, figures and repetitive text.")
    ]
    keep_near_duplicates: Annotated[
        bool, Option("--keep-near-duplicates", help="Keep documents that resemble an earlier one.")
    ]
    keep_contacts: Annotated[
        bool, Option("--keep-contacts", help="Do not mask e-mail addresses and telephone numbers.")
    ]
    workers: Annotated[
        int, Option(metavar="N", help="Processes that extract.", show_default="all cores")
    ]
    scheduler: Annotated[
        str,
        Option(metavar="ADDRESS", help="Work on this Dask cluster, such as tcp://127.0.0.1:8786."),
    ]
