"""A remote file's verified copy on this disk: downloaded, mirrored or placed by hand."""

import hashlib
import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from motvec.errors import FileError
from motvec.files.downloads import cache_folder
from motvec.files.downloads.catalogue import Remote
from motvec.files.downloads.transfer import MAX_BYTES, fetch
from motvec.files.paths import AnyPath, is_url, user_path

log = logging.getLogger(__name__)


class LocalCopy(NamedTuple):
    path: Path
    sha256: str
    is_temporary: bool  # downloaded, and so ours to move


def url_key(url: str) -> str:
    """Stands for a URL on the disk, since one may hold a secret."""
    return hashlib.sha256(url.encode(errors="surrogatepass")).hexdigest()[:16]


@contextmanager
def local_copy(remote: Remote, mirror: AnyPath | None, *, is_listed: bool) -> Iterator[LocalCopy]:
    """A download is deleted once it has been used, or found to be bad."""
    source = remote.url if mirror is None else f"{os.fspath(mirror).rstrip('/')}/{remote.name}"
    by_hand = cache_folder() / "downloads" / remote.name
    source = str(by_hand) if is_listed and by_hand.exists() else source
    log.info("%s %s", "Fetching" if is_url(source) else "Using", source.partition("?")[0])
    if not is_url(source):
        yield LocalCopy(user_path(source), _verify(user_path(source), remote.sha256), False)
        return
    partial = by_hand.parent / ".partial" / url_key(source) / remote.name
    try:
        fetch(source, partial, remote.size or MAX_BYTES)
        yield LocalCopy(partial, _verify(partial, remote.sha256), True)
    except FileError as error:
        if error.path not in (source, partial):
            raise
        if error.path == partial or not partial.stat().st_size:  # nothing worth resuming
            shutil.rmtree(partial.parent)
        advice = f"\nA copy of the file works too, placed at {by_hand}" if is_listed else ""
        raise FileError(source, error.cause + advice, error.line) from None
    shutil.rmtree(partial.parent)


def _verify(path: Path, expected: str | None) -> str:
    if not path.is_file():
        raise FileError(path, "no such file.")
    with path.open("rb") as file:
        if re.match(rb"(?i)\s*<(?:!doctype html|html)", file.peek()):
            raise FileError(path, "this is a web page, not the file. It may ask you to sign in.")
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if expected not in (None, found):
        raise FileError(path, f"its SHA-256 digest is {found}, not {expected}, so it was not used.")
    return found
