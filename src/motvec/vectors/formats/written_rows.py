"""What the writers share: a matrix taken in steps, and its rows as bytes."""

from collections.abc import Iterator
from pathlib import Path

from motvec import progress
from motvec.vectors.contents import Floats, slices


def steps(count: int, path: Path) -> Iterator[slice]:
    with progress.task(f"Writing {path.name}", count, "rows") as advance:
        for part in slices(count, 1024):
            yield part
            advance(part.stop - part.start)


def as_binary(rows: Floats) -> list[bytes]:
    return [row.tobytes() for row in rows.astype("<f4")]


def as_text(rows: Floats, gap: bytes = b" ") -> list[bytes]:
    pattern = gap.join([b"%.9g"] * rows.shape[1])  # nine digits give back the same float32
    return [pattern % tuple(row) for row in rows.tolist()]
