"""A file of the catalogue or of a URL, on this disk and checked, wherever it had to come from."""

import hashlib
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from motvec import progress
from motvec.errors import FileError
from motvec.files.downloads import cache_folder
from motvec.files.downloads.catalogue import Remote
from motvec.files.downloads.transfer import discard, fetch
from motvec.files.paths import AnyPath, is_url, user_path

_WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)

log = logging.getLogger(__name__)


class Obtained(NamedTuple):
    path: Path
    sha256: str
    is_fetched: bool  # and so ours to move or delete


def by_hand(remote: Remote) -> Path:
    """Where a user may put the file."""
    return cache_folder() / "downloads" / remote.name


def address_key(url: str) -> str:
    """Stands for a URL on the disk, since one may hold a secret."""
    return hashlib.sha256(url.encode(errors="surrogatepass")).hexdigest()[:16]


@contextmanager
def obtained(remote: Remote, mirror: AnyPath | None, *, is_listed: bool) -> Iterator[Obtained]:
    """A file that was fetched is deleted once it has been used, or found to be bad."""
    where = remote.url if mirror is None else f"{os.fspath(mirror).rstrip('/')}/{remote.name}"
    if is_listed and by_hand(remote).exists():
        where = str(by_hand(remote))
    log.info("%s %s", "Fetching" if is_url(where) else "Using", where.partition("?")[0])
    if not is_url(where):
        yield _checked(user_path(where), remote, is_fetched=False)
        return
    partial = cache_folder() / "downloads" / ".partial" / f"{address_key(where)}-{remote.name}"
    try:
        fetch(where, partial, remote.size)
    except FileError as error:
        advice = f"\nA copy of the file works too, placed at {by_hand(remote)}" if is_listed else ""
        raise FileError(where, error.cause + advice) from None
    try:
        yield _checked(partial, remote, is_fetched=True)
    except FileError as error:
        if error.path != partial:  # the fault lies elsewhere, and the file may serve yet
            raise
        discard(partial)
        raise FileError(where, error.cause, error.line) from None
    discard(partial)


def _checked(path: Path, remote: Remote, *, is_fetched: bool) -> Obtained:
    if not path.is_file():
        raise FileError(path, "no such file.")
    digest = hashlib.sha256()
    with path.open("rb") as file, progress.task("Checking", path.stat().st_size, "B") as advance:
        if _WEB_PAGE.match(file.peek()):
            raise FileError(path, "this is a web page, not the file. It may ask you to sign in.")
        while block := file.read(1 << 20):
            digest.update(block)
            advance(len(block))
    if remote.sha256 not in (None, found := digest.hexdigest()):
        raise FileError(
            path,
            f"its SHA-256 digest is {found}, not {remote.sha256}. "
            "It is damaged or is another file, and was not used.",
        )
    return Obtained(path, found, is_fetched)
