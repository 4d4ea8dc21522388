"""Batches of texts, for work that must not hold them all."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_BATCH_CHARACTERS = 1 << 20


def batched(
    items: Iterable[Item], length: Callable[[Item], int], most: int | None = None
) -> Iterator[list[Item]]:
    """About a million characters each, and at `most` so many items. The last may be empty."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        if (size := size + length(item) + 1) >= _BATCH_CHARACTERS or len(batch) == most:
            yield batch
            batch, size = [], 0
    yield batch


def text_length(text: str) -> int:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {type(text).__name__}")
    return len(text)
