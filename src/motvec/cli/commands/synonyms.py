from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.status import tell
from motvec.tasks.defaults import SynonymFormat


def synonyms(
    sheet: Annotated[Path, Argument(metavar="SHEET", help="That of `expand`, once reviewed.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to make.")],
    format: Annotated[SynonymFormat, Option(help="Elasticsearch reads Solr's.")] = "solr",
    json: flags.Json = False,
) -> None:
    """Export a reviewed lexicon for Solr, Elasticsearch or Meilisearch."""
    groups = motvec.export_synonyms(sheet, output, format=format)
    if json:
        show_json({"path": str(output), "groups": groups})
    else:
        tell(f"Wrote {sum(map(len, groups)):,} words in {len(groups):,} groups to {output}.")
