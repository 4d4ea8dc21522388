"""Named members of a zip or tar archive. Its digest is checked first, so it is no bomb."""

import shutil
import tarfile
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from motvec.errors import FileError
from motvec.files.atomic import atomic_write


def unpack(archive: Path, names: Collection[str], folder: Path) -> None:
    """Only `names` become paths, so no archive can write elsewhere or leave a link."""
    missing = set(names)
    for name, source in _members(archive):
        if name in missing and source:
            with atomic_write(folder / name) as file:
                shutil.copyfileobj(source, file)
            missing.remove(name)
        if not missing:
            return
    raise FileError(archive, f"the archive has no file {min(missing)}.")


def _members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            yield from ((name, zipped.open(name)) for name in zipped.namelist())
    else:
        with tarfile.open(path, "r|*") as tar:
            yield from ((m.name.removeprefix("./"), tar.extractfile(m)) for m in tar if m.isfile())
