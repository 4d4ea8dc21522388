import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import motvec
from motvec.cli import flags
from motvec.cli.output import harmless, show_json, show_table
from motvec.cli.status import tell
from motvec.cli.task_views import show_classifier
from motvec.errors import MotvecError
from motvec.files.atomic import require_other_file
from motvec.files.table_writing import Cells, write_csv, write_table

if TYPE_CHECKING:
    from motvec.corpus.rows import Rows
    from motvec.tasks.classify.classifier import Classifier

classify = Typer(help="Learn from labelled texts, and label new ones.", no_args_is_help=True)

_BATCH = 2048


@classify.command()
def train(
    model: flags.Model,
    labelled: Annotated[
        Path, Argument(metavar="LABELLED", help="A table, JSON Lines, or a folder for each class.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to make.")],
    text_column: flags.TextColumn = None,
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of the labels.")
    ] = None,
    overwrite: flags.ReplaceFile = False,
    json: flags.Json = False,
) -> None:
    """Learn a classifier, and tell its cross-validated accuracy."""
    require_other_file(output, labelled)
    made = motvec.train_classifier(
        model, labelled, text_column=text_column, label_column=label_column
    )
    made.save(output, overwrite=overwrite)
    (show_json if json else show_classifier)(made.info())


@classify.command()
def predict(
    file: Annotated[str, Argument(metavar="FILE", help="What `classify train` made.")],
    texts: Annotated[list[str] | None, Argument(metavar="TEXT...")] = None,
    table: Annotated[
        Path | None,
        Option("--input", metavar="TABLE", help="A table, or a text a line; - is standard input."),
    ] = None,
    output: flags.OutputTable = None,
    text_column: flags.TextColumn = None,
    json: flags.Json = False,
) -> None:
    """Label texts or a table's rows, with a confidence."""
    from motvec.corpus.rows import Rows, read_rows

    if bool(texts) == bool(table):
        raise MotvecError("Give either texts, or a file with --input.")
    if output:
        require_other_file(output, Path(file))
        require_other_file(output, table or Path(file))
    classifier = motvec.load_classifier(file)
    given = read_rows(table, text_column) if table else Rows.of_texts(texts or [])
    rows = _labelled(classifier, given)
    if json:
        rows = iter(kept := list(rows))
    added = ["predicted" if "label" in map(str.lower, given.header) else "label", "confidence"]
    if output:
        write_table(output, chain([given.header + added], rows), overwrite=True)
        tell(f"Wrote {output}.")
    if json:
        show_json({"results": [{"label": row[-2], "confidence": row[-1]} for row in kept]})
    elif table and not output:
        cells = chain([given.header + added], rows)
        write_csv(sys.stdout, ([harmless(str(cell)) for cell in row] for row in cells))
    elif not output:
        lines = ([str(label), f"{sure:.2f}", f"{text!s:.70}"] for text, label, sure in rows)
        show_table(lines, left=3)


def _labelled(classifier: "Classifier", given: "Rows") -> Iterator[Cells]:
    while batch := list(islice(given.rows, _BATCH)):
        answers = classifier.predict(row[given.column] for row in batch)
        for row, (label, confidence) in zip(batch, answers, strict=True):
            yield [*row, label, round(confidence, 4)]
