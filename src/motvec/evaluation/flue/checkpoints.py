"""What is kept of a fit, finished or not: JSON and named arrays in one `.npz`, with no pickle."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile
from zlib import error as ZlibError  # noqa: N812

import numpy as np
from numpy.typing import NDArray

from motvec.files.atomic import atomic_write

LEAST_SECONDS = 10.0  # between two checkpoints

_WORK_PER_WRITE = 50  # so that checkpoints take about 2% of the time
_FACTS = "facts"

log = logging.getLogger(__name__)


class Record(NamedTuple):
    facts: dict[str, Any]
    arrays: Mapping[str, Mapping[str, NDArray[Any]]]  # by group, then by name


class RecordFile:
    """Without a path, nothing is kept."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._due = time.monotonic() + LEAST_SECONDS

    @property
    def is_due(self) -> bool:
        return self._path is not None and time.monotonic() >= self._due

    def read(self) -> Record | None:
        if self._path is None or not self._path.exists():
            return None
        arrays: dict[str, dict[str, NDArray[Any]]] = defaultdict(dict)
        try:
            with self._path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                for key in set(archive.files) - {_FACTS}:
                    group, _, name = key.partition("/")
                    arrays[group][name] = archive[key]
                return Record(json.loads(archive[_FACTS].item()), arrays)
        except (BadZipFile, ZlibError, ValueError, KeyError, EOFError) as error:
            log.warning("%s is damaged (%s), so that network is trained again.", self._path, error)
            return None

    def write(self, record: Record, *, compress: bool = False) -> None:
        if self._path is None:
            return
        start = time.monotonic()
        members: dict[str, Any] = {_FACTS: np.array(json.dumps(record.facts))}
        for group, arrays in record.arrays.items():
            members |= {f"{group}/{name}": array for name, array in arrays.items()}
        try:
            with atomic_write(self._path) as file:
                (np.savez_compressed if compress else np.savez)(file, **members)
        except OSError as error:
            log.warning("Training goes on, but no checkpoint could be written: %s.", error.strerror)
        now = time.monotonic()
        self._due = now + max(LEAST_SECONDS, _WORK_PER_WRITE * (now - start))
