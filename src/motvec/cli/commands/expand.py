from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json, show_table
from motvec.cli.status import tell
from motvec.cli.views import query_used
from motvec.tasks.defaults import EXPAND_TOP


def expand(
    model: flags.Model,
    words: Annotated[list[str], Argument(metavar="WORD...", help="The seeds.")],
    avoid: Annotated[
        list[str] | None, Option(metavar="WORD", help="A word to steer away from. May be repeated.")
    ] = None,
    top: flags.Top = EXPAND_TOP,
    output: flags.OutputTable = None,
    overwrite: flags.ReplaceFile = False,
    json: flags.Json = False,
) -> None:
    """Grow a lexicon from seed words, with inflections under one entry."""
    vectors = motvec.load(model)
    lexicon = motvec.expand(vectors, words, avoid=avoid or (), top=top)
    query_used(vectors, *words, *avoid or (), exact=False)
    if output:
        lexicon.save(output, overwrite=overwrite)
        tell(f"Wrote {len(lexicon.entries):,} entries to {output}. Review its `keep` column.")
    if json:
        parts = {"seeds": lexicon.seeds, "results": lexicon.entries}
        show_json({key: [entry._asdict() for entry in own] for key, own in parts.items()})
    elif not output:
        rows = ([e.word, f"{e.score:.3f}", ", ".join(e.forms)] for e in lexicon.entries)
        show_table(rows, left=3)
