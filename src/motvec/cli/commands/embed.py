import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import motvec
from motvec.cli import flags
from motvec.cli.output import show_json
from motvec.cli.status import tell
from motvec.errors import MotvecError
from motvec.files.atomic import require_other_file


def embed(
    model: flags.Model,
    texts: Annotated[
        Path,
        Argument(metavar="FILE", help="A text a line, a table or JSON Lines; - is standard input."),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .npy or .jsonl file.",
            show_default="JSON Lines on standard output",
        ),
    ] = Path("-"),
    text_column: flags.TextColumn = None,
    json: flags.Json = False,
) -> None:
    """Write a vector for each line of a file or a pipe, or for each row of a table."""
    from motvec.corpus.rows import read_rows
    from motvec.workflows.embed import Embedded, save, write_json_lines

    if (is_piped := output == Path("-")) and json:
        raise MotvecError("--json tells of a file. Name one with -o, or leave --json out.")
    require_other_file(output, texts)
    _, column, rows = read_rows(texts, text_column)
    embedded = Embedded(motvec.load(model), (row[column] for row in rows))
    if is_piped:
        write_json_lines(embedded, sys.stdout.buffer)
    else:
        save(embedded, output)
    if embedded.empty:
        tell(f"Texts with no word, whose vectors are zeros: {embedded.empty:,}.")
    if json:
        counts = {"texts": embedded.texts, "empty": embedded.empty, "dim": embedded.dim}
        show_json({"path": str(output), **counts})
    elif not is_piped:
        tell(f"Wrote {embedded.texts:,} vectors of {embedded.dim} dimensions to {output}.")
