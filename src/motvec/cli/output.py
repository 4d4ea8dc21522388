"""Results on standard output, as JSON or as plain columns."""

import json
import re
from collections.abc import Iterable, Sequence

import typer

# Words and file names come from strangers, and must not steer the terminal.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def show(text: str = "") -> None:
    typer.echo(harmless(text))


def show_json(result: object) -> None:
    text = json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False)
    typer.echo(harmless(text).encode(errors="backslashreplace"))  # both escapes are JSON's too


def show_table(rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """The first `left` columns are aligned left, and the others right."""
    cells = [[harmless(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        show("  ".join(padded).rstrip())
