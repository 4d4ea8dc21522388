"""The memory that training will take, told before it starts, and refused if it is not there."""

import logging
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from motvec.errors import MotvecError
from motvec.training.glove.model import training_bytes
from motvec.training.jit.allocation import row_bytes
from motvec.training.settings import TrainingSettings
from motvec.training.vocabulary import Vocabulary
from motvec.training.word2vec.model import HOT_ROWS
from motvec.vectors.ngrams import BUCKETS

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_JOB_BYTES = 20e6  # a thread's examples
_SHARED_ROWS = 1.5  # of n-grams, for each word of French
_PIECES_BYTES = 400  # a word's list of them, while it is made
_COUNTING_BYTES = 1 << 29  # more is no faster

log = logging.getLogger(__name__)


def needed_bytes(words: int, settings: TrainingSettings, threads: int) -> int:
    """Beyond what the process holds once it has its vocabulary."""
    row = row_bytes(settings.dim)
    if settings.algorithm == "glove":
        training: float = training_bytes(words, settings.dim, threads)
    else:
        training = 2 * words * row + threads * (4 * min(words, HOT_ROWS) * row + _JOB_BYTES)
    if not settings.ngrams:
        return int(training)
    shared = min(BUCKETS, _SHARED_ROWS * words)
    table = (words + shared) * row / 2 + words * _PIECES_BYTES  # of float16
    if settings.refine:  # the outputs are gone by then
        return int(max(training, words * row + 1.3 * table))
    return int(training + shared * row + table)


def require_room(
    vocabulary: Vocabulary, settings: TrainingSettings, threads: int, limit: int | None
) -> None:
    """Refuse with the minimum count at which training would fit."""
    size, needed = len(vocabulary.words), partial(needed_bytes, settings=settings, threads=threads)

    def advice(room: int) -> str:
        if (fitting := bisect(range(size), room, key=needed) - 1) < 2:
            return "Lower --dim or --threads."
        return f"Raise --min-count to {vocabulary.counts[fitting] + 1}, or lower --dim."

    require_bytes(needed(size), limit, f"Training {size:,} words", advice)


def require_bytes(needed: int, limit: int | None, work: str, advice: Callable[[int], str]) -> None:
    """Tell what the work needs, or refuse it with advice for the room that there is."""
    needs = f"{work} needs about {_amount(needed)} of memory"
    if needed > (room := _room(limit)):
        kind = "allowed by --memory" if room == limit else "free"
        raise MotvecError(f"{needs}, and {_amount(room)} is {kind}. {advice(room)}")
    log.info("%s.", needs)


def counting_bytes(limit: int | None) -> int:
    """What GloVe's counts may take before they spill to disk."""
    return min(_room(limit) // 2, _COUNTING_BYTES)


def _room(limit: int | None) -> int:
    """What this process may still take: of the machine, its container and its address space."""
    process = psutil.Process()
    used, rooms = process.memory_info(), [psutil.virtual_memory().available]
    for path in map(Path, _CONTAINER_LIMITS):
        with suppress(OSError, ValueError):  # there is no container, or its limit is "max"
            rooms.append(int(path.read_bytes()) - used.rss)
    if psutil.LINUX and (space := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        rooms.append(space - used.vms)
    return int(max(0, min(rooms if limit is None else [*rooms, limit])))


def _amount(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
