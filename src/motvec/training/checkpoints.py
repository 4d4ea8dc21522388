"""The state of a run in one file, from which the same command goes on. See docs/formats.md."""

import json
import logging
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.vectors.contents import Floats, slices
from motvec.vectors.storage.parts import write_array

CHECKPOINT = "checkpoint.zip"
VERSION = 1

_STATE = "state.json"
_LEAST_SECONDS = 5
_PRECIOUS_SECONDS = 300  # of training, which another run may not throw away unasked
_WORK_PER_WRITE = 50  # so that checkpoints take about 2% of the time
_BYTES_PER_SECOND = 300e6  # a guess, until one has been written

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tally:
    done: int = 0  # words read that are in the vocabulary, or GloVe's pairs
    predictions: int = 0
    loss: float = 0.0  # summed over the predictions

    def __add__(self, other: "Tally") -> "Tally":
        done, predictions = self.done + other.done, self.predictions + other.predictions
        return Tally(done, predictions, self.loss + other.loss)

    @property
    def mean_loss(self) -> float:
        return self.loss / self.predictions


@dataclass
class State:
    epochs: list[Tally] = field(default_factory=list)  # those that are finished
    parts: int = 0  # that are done, of the next one
    tally: Tally = Tally()  # of those parts


class Checkpoints:
    """Without a folder, nothing is kept. `run` tells this run from others, as JSON."""

    def __init__(
        self, folder: Path | None, run: dict[str, Any], every: float | None, overwrite: bool
    ) -> None:
        self._path = folder / CHECKPOINT if folder else None
        self._run, self._every, self._overwrite = run, every, overwrite
        self._is_ours = False
        self._start = self._due = float("inf")
        self._write_seconds = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    @property
    def advice(self) -> str:
        """What to add to the news that training has diverged."""
        kept = f" It will go on from the last good checkpoint, unless you delete {self._path}."
        return kept if self._is_ours else ""

    def restore(self, weights: dict[str, Floats]) -> State | None:
        """Fill the weights from this run's checkpoint, if there is one, and start the clock."""
        if self._path is None:
            return None
        self._start = time.monotonic()
        try:
            state = self._read(self._path, weights) if self._path.exists() else None
        except (BadZipFile, ValueError, KeyError, TypeError, EOFError) as error:
            cause = f"this checkpoint is damaged: {error}. Delete it to train from the start."
            raise FileError(self._path, cause) from error
        self._write_seconds = sum(matrix.nbytes for matrix in weights.values()) / _BYTES_PER_SECOND
        self.postpone()
        return state

    def save(self, weights: dict[str, Floats], state: State) -> None:
        assert self._path
        now = time.monotonic()
        head = {"format": "motvec-checkpoint", "version": VERSION, "run": self._run}
        head |= {"seconds": round(now - self._start), **asdict(state)}
        try:
            with atomic_write(self._path) as file, ZipFile(file, "w") as archive:
                archive.writestr(_STATE, json.dumps(head))
                for name, matrix in weights.items():
                    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                        write_array(member, matrix)
            self._is_ours, self._write_seconds = True, time.monotonic() - now
        except OSError as error:  # there is time yet to make room for the model
            log.warning("Training goes on, but no checkpoint could be written: %s.", error.strerror)
        self.postpone()

    def postpone(self) -> None:
        usual = max(_LEAST_SECONDS, _WORK_PER_WRITE * self._write_seconds)
        self._due = time.monotonic() + (usual if self._every is None else self._every)

    def _read(self, path: Path, weights: dict[str, Floats]) -> State | None:
        with ZipFile(path) as archive:
            kept = json.loads(archive.read(_STATE))
            if kept["version"] > VERSION:
                raise FileError(path, "a later motvec wrote this checkpoint. Upgrade motvec.")
            changed = [key for key, value in self._run.items() if kept["run"].get(key) != value]
            is_slower = self._run["learning_rate"] < kept["run"]["learning_rate"]
            if changed and not (changed == ["learning_rate"] and is_slower):
                self._give_up(path, ", ".join(changed).replace("_", " "), kept["seconds"])
                return None
            for name, matrix in weights.items():
                with archive.open(f"{name}.npy") as member:
                    _read_rows(member, matrix)
        self._is_ours, self._start = True, self._start - kept["seconds"]
        state = State([Tally(**t) for t in kept["epochs"]], kept["parts"], Tally(**kept["tally"]))
        epoch = min(len(state.epochs) + 1, self._run["epochs"])
        note = ", at a lower learning rate" if changed else ""
        log.info("Resuming from the checkpoint, in epoch %d%s.", epoch, note)
        return state

    def _give_up(self, path: Path, differences: str, seconds: int) -> None:
        if seconds > _PRECIOUS_SECONDS and not self._overwrite:
            raise FileError(
                path,
                f"this holds {seconds // 60} minutes of a run that differs in {differences}. "
                "Give that run's command, or pass --overwrite to start again.",
            )
        log.warning("Training from the start: the checkpoint here differs in %s.", differences)


def _read_rows(file: IO[bytes], matrix: Floats) -> None:
    """As np.load, but in place: a second copy of the weights may not fit in memory."""
    np.lib.format.read_magic(file)
    if np.lib.format.read_array_header_1_0(file) != (matrix.shape, False, matrix.dtype):
        raise ValueError("its arrays have another shape than this run's")
    for part in slices(len(matrix)):
        rows = matrix[part]
        rows[:] = np.frombuffer(file.read(rows.nbytes), rows.dtype).reshape(rows.shape)
