from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.status import tell


def export(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="A folder made by corpus or build.")],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="FILE", help="Compressed if it ends in .gz, .xz, .zst..."),
    ],
    tokenized: Annotated[
        bool, Option("--tokenized", help="Write tokens, as gensim and fastText take them.")
    ] = False,
    keep_case: flags.KeepCase = False,
    json: flags.Json = False,
) -> None:
    """Write a corpus as plain text."""
    documents = motvec.Corpus(corpus)
    documents.export(output, tokenized=tokenized, keep_case=keep_case)
    if json:
        show_json({"path": str(output), "documents": len(documents)})
    else:
        tell(f"Wrote {len(documents):,} documents to {output}.")
