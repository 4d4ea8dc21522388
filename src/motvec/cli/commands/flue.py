from typing import Annotated, Any

from typer import Argument

import motvec
from motvec.cli import flags
from motvec.cli.flags.flue import FlueFlags
from motvec.cli.output import show, show_json, show_table
from motvec.errors import format_counts
from motvec.evaluation.flue.settings import TITLES, TaskName

Result = dict[str, Any]


def flue(
    task: Annotated[TaskName, Argument(metavar="TASK", help="cls, pawsx, xnli or nsd.")],
    model: Annotated[
        str, Argument(metavar="MODEL", help="Any model, or `random` for the paper's baseline.")
    ],
    training: FlueFlags,
    json: flags.Json = False,
) -> None:
    """Score a model on a FLUE task, by training the paper's network on its vectors.

    The tasks are sentiment (cls), paraphrases (pawsx), inference (xnli) and noun senses (nsd).
    If it is stopped, the same command goes on from where it was.
    """
    scores = motvec.flue(task, model, **training)
    (show_json if json else _show)(scores)


def _show(scores: Result) -> None:
    """A column for each subset."""
    rows = scores["results"]
    vectors = "trained" if scores["finetune"] else "frozen"
    show(f"{TITLES[scores['task']]}: {scores['model']}, {vectors}, preset {scores['preset']}")
    columns = [_figures(row, scores["settings"]) for row in rows]
    show_table([title, *(column[title] for column in columns)] for title in columns[0])
    if len(rows) > 1:
        show(f"Mean accuracy: {scores['accuracy']:.1%}")
    for row in rows:
        if row["dropped"]:
            show(f"Left out of {row['subset']}: {format_counts(row['dropped'])}.")
        if row["stand_in"]:
            show(f"Stand-in data, not comparable with the paper's figures. {row['stand_in']}")


def _figures(row: Result, settings: Result) -> dict[str, str]:
    runs = row["runs"]
    figures = {
        "": row["subset"],
        "F1" if "f1" in row else "Accuracy": f"{row['accuracy']:.1%}",
        "  95% interval": "{:.1%} to {:.1%}".format(*row["interval"]),
    }
    if len(runs) > 1:
        figures[f"  Deviation over {len(runs)} runs"] = f"{row['deviation']:.1%}"
        figures["  Ensemble"] = f"{row['ensemble']:.1%}"
    if unseen := row.get("unseen"):
        figures["  Without the reviews that train has"] = (
            f"{unseen['accuracy']:.1%} of {unseen['targets']:,}" if unseen["targets"] else "-"
        )
    return figures | {
        row["baseline"]["name"].capitalize(): f"{row['baseline']['accuracy']:.1%}",
        "Coverage of words": f"{row['coverage']:.1%}",
        "Trained on": _trained_on(row["examples"]["train"], settings),
        "Tested on": f"{row['targets']:,}",
    }


def _trained_on(examples: int, settings: Result) -> str:
    """Short epochs may end before a large training set has been read."""
    read = settings["epochs"] * (settings["epoch_size"] or examples)
    return f"{read:,} of {examples:,}" if read < examples else f"{examples:,}"
