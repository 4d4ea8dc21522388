"""An index and a classifier, laid out for reading."""

from typing import Any

from motvec.cli.output import show, show_table
from motvec.errors import format_counts

_CLASSES_SHOWN = 30


def show_index(summary: dict[str, Any]) -> None:
    show(
        "Documents: {documents:,}. Passages: {passages:,}. Model: {model[name]}.".format(**summary)
    )
    show("Added: {added:,}. Changed: {changed:,}. Removed: {removed:,}.".format_map(summary))
    if summary["renamed"]:
        show(f"Ids that were taken, and end in a number after #: {summary['renamed']:,}.")
    if any((fields := summary["fields"]).values()):
        read, passed = (", ".join(fields[key]) or "none" for key in ("read", "passed_over"))
        show(f"Fields read: {read}. Passed over: {passed}.")
    _show_dropped(summary)


def show_classifier(summary: dict[str, Any]) -> None:
    classes = sorted(summary["labels"], key=lambda each: -each["texts"])
    show(f"{summary['texts']:,} texts in {len(classes):,} classes, by {summary['model']['name']}.")
    _show_dropped(summary)
    accuracy, majority = _share(summary["accuracy"]), _share(summary["majority"])
    show(f"Cross-validated accuracy: {accuracy}. The largest class has {majority}.\n")
    rows = [[str(c["label"]), f"{c['texts']:,}", _share(c["recall"])] for c in classes]
    show_table([["Class", "Texts", "Found"], *rows[:_CLASSES_SHOWN]])
    if more := len(rows[_CLASSES_SHOWN:]):
        show(f"And {more:,} more, which --json lists.")
    if confusions := summary["confusions"]:
        show()
        rows = [[str(c["label"]), str(c["predicted"]), f"{c['texts']:,}"] for c in confusions]
        show_table([["Commonest confusions", "Taken for", "Texts"], *rows], left=2)


def _show_dropped(summary: dict[str, Any]) -> None:
    if summary["dropped"]:
        show(f"Left out: {format_counts(summary['dropped'])}.")


def _share(share: float | None) -> str:
    return "not tested" if share is None else f"{share:.1%}"
