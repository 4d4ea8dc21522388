"""A checkpoint: JSON metadata and groups of named arrays in one `.npz` file, with no pickle."""

import json
import logging
import time
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from motvec.files.atomic import atomic_write

Arrays = dict[str, NDArray[Any]]

_MIN_INTERVAL = 10.0  # seconds between two checkpoints
_WORK_PER_WRITE = 50  # so that checkpoints take about 2% of the time
_METADATA = "facts"

log = logging.getLogger(__name__)


class Checkpoint:
    """Without a path, nothing is saved."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._due = time.monotonic() + _MIN_INTERVAL

    @property
    def is_due(self) -> bool:
        return self._path is not None and time.monotonic() >= self._due

    def load(self) -> dict[str, Any]:
        """The metadata and the groups in one dict, which is empty if there is nothing usable."""
        if self._path is None or not self._path.exists():
            return {}
        try:
            with self._path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                saved: dict[str, Any] = json.loads(archive[_METADATA].item())
                for key in set(archive.files) - {_METADATA}:
                    group, _, name = key.partition("/")
                    saved.setdefault(group, {})[name] = archive[key]
                return saved
        except (BadZipFile, zlib.error, ValueError, KeyError, EOFError) as error:
            log.warning("%s is damaged (%s), so that network is trained again.", self._path, error)
            return {}

    def save(self, metadata: dict[str, Any], *, compress: bool = False, **groups: Arrays) -> None:
        if self._path is None:
            return
        start = time.monotonic()
        members: dict[str, Any] = {_METADATA: np.array(json.dumps(metadata))}
        for group, arrays in groups.items():
            members |= {f"{group}/{name}": array for name, array in arrays.items()}
        try:
            with atomic_write(self._path) as file:
                (np.savez_compressed if compress else np.savez)(file, **members)
        except OSError as error:
            log.warning("Training goes on, but no checkpoint could be written: %s.", error.strerror)
        now = time.monotonic()
        self._due = now + max(_MIN_INTERVAL, _WORK_PER_WRITE * (now - start))
