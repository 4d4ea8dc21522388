"""Labelled texts, each kept once: a copy in another fold would be scored on what it taught."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from motvec.errors import FileError, format_counts

Label = TypeVar("Label")


class Examples(NamedTuple, Generic[Label]):
    texts: list[str]
    labels: list[Label]
    dropped: dict[str, int]


def distinct(examples: Iterable[tuple[str, Label] | str], source: object) -> Examples[Label]:
    """Each example is a text and its label, or the reason why it was left out."""
    dropped: Counter[str] = Counter()
    labels_of = defaultdict(list)
    for example in examples:
        if isinstance(example, str):
            dropped[example] += 1
        elif not (text := " ".join(example[0].split())) or example[1] == "":
            dropped["no label" if text else "no text"] += 1
        else:
            labels_of[text].append(example[1])
    kept = {}
    for text, labels in labels_of.items():
        if len(set(labels)) == 1:
            kept[text] = labels[0]
            dropped["repeated"] += len(labels) - 1
        else:
            dropped["conflicting labels"] += len(labels)
    if (classes := len(set(kept.values()))) < 2:
        left_out = f" Left out: {format_counts(+dropped)}." if +dropped else ""
        raise FileError(
            source, f"classifying needs two classes or more; found {classes}.{left_out}"
        )
    return Examples(list(kept), list(kept.values()), dict(+dropped))
