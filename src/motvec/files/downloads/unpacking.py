"""Take known members out of a zip or tar archive.

Only the caller's names become paths, and only plain files are read, so that no archive can write
outside the folder or leave a link in it. A bomb does not come this far: the catalogue has the
digest of every archive, and that is checked first.
"""

import errno
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from motvec import progress
from motvec.errors import FileError
from motvec.files.atomic import atomic_write

MAX_MEMBER_BYTES = 1 << 30

_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),  # the two modules let these through too
)

Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # its name, its size, how to open it


def unpack(archive: Path, names: Collection[str], folder: Path) -> None:
    missing = set(names)
    with progress.task("Unpacking", len(names), "files") as advance:
        try:
            members = _zip_members if zipfile.is_zipfile(archive) else _tar_members
            for name, size, open_member in members(archive):
                if (name := name.removeprefix("./")) not in missing:
                    continue
                if size > MAX_MEMBER_BYTES:
                    raise FileError(archive, f"{name} is over {MAX_MEMBER_BYTES:,} bytes.")
                if source := open_member():
                    with source, atomic_write(folder / name) as file:
                        shutil.copyfileobj(source, file)
                    missing.remove(name)
                    advance(1)
                if not missing:
                    return
        except _DAMAGE as error:
            if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
                raise  # the disk's fault, not the archive's
            raise FileError(archive, "not an archive, or a damaged one.") from error
    raise FileError(archive, f"the archive has no file {min(missing)}.")


def _zip_members(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            yield member.filename, member.file_size, partial(archive.open, member)


def _tar_members(path: Path) -> Iterator[Member]:
    with tarfile.open(path, "r|*") as archive:
        for member in archive:
            if member.isfile():
                yield member.name, member.size, partial(archive.extractfile, member)
