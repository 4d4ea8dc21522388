"""Paths as callers of the public API give them."""

import os
from collections.abc import Iterable
from pathlib import Path

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Iterable[AnyPath]


def user_path(path: AnyPath) -> Path:
    """With `~` expanded, as a shell would have done."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own refuses names such as ~$a.txt)


def one_or_several(given: Paths | None) -> list[AnyPath]:
    if given is None:
        return []
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def as_text(path: AnyPath) -> str:
    """For a manifest or a report: a file's name may hold bytes that are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")


def last_name(path: Path) -> str:
    """That of the folder for `.`, and a link's own."""
    return as_text(Path(os.path.abspath(path)).name)  # noqa: PTH100


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))
