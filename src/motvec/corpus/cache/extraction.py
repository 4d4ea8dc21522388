"""Share the inputs that the cache lacks among the workers."""

import json
import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from motvec import progress
from motvec.corpus.cache.jobs import Cache, DumpSpan, File, Job, Span, Stream, run_jobs
from motvec.corpus.cache.parts import Header, Part
from motvec.corpus.readers.detection import Kind, kind_of_input
from motvec.corpus.readers.mediawiki import has_spans
from motvec.corpus.readers.warc_framing import is_seekable
from motvec.corpus.sources import Input
from motvec.errors import FileError
from motvec.workers.pool import Pool

VERSION = 7  # of what extraction gives; raising it voids the cache
PART_BYTES = 2 << 20  # about half a second's work

_MAX_SHARES = 32  # with more, reading an input takes longer than cleaning one share of it
_BUNDLE_JOBS = 64
_READ_WHOLE = (Kind.HTML, Kind.MESSAGE, Kind.PDF, Kind.DOCX, Kind.OPENDOCUMENT, Kind.OTHER)
_SPANS: dict[Kind, tuple[Callable[[Path], bool], type[Span | DumpSpan]]] = {
    Kind.ARCHIVE: (is_seekable, Span),
    Kind.MEDIAWIKI: (has_spans, DumpSpan),
}
_POLL_SECONDS = 0.5


def file_of(item: Input) -> File:
    state = [0]
    if item.path.exists():  # a broken link is reported when it is read
        status = item.path.stat()
        state = [status.st_size, status.st_mtime_ns, status.st_mode]
    identity = [VERSION, PART_BYTES, os.path.realpath(item.path), item.name, state]
    key = xxh3_128_hexdigest(json.dumps(identity).encode())
    return File(key, item.path.absolute(), item.name, state[0])


def files_due(files: list[File], cache: Cache) -> list[File]:
    """Those with a part that the cache lacks."""
    return [file for file in files if not any(header.is_last for header, _ in _parts(file, cache))]


def extract(files: list[File], cache: Cache, pool: Pool) -> None:
    total = sum(file.size for file in files)
    largest_first = sorted(files, key=lambda file: -file.size)  # so that the workers end together
    fair_share = max(1, total // (2 * pool.size))
    jobs = (job for file in largest_first for job in _jobs(file, fair_share, pool.size))
    bundles = _bundles(jobs, min(PART_BYTES, fair_share // 8))
    with progress.task("Extracting French", total, "B") as advance:
        large = [file for file in files if file.size > PART_BYTES]
        with _following(large, cache, advance):
            for bundle in pool.map_unordered(partial(run_jobs, cache), bundles):
                advance(sum(j.file.size for j in bundle if _is_small(j)))


def _is_small(job: Job) -> bool:
    return job.file.size <= PART_BYTES and isinstance(job, Stream) and job.share == 0


def _jobs(file: File, fair_share: int, workers: int) -> Iterator[Job]:
    shares = min(workers, _MAX_SHARES, math.ceil(file.size / max(fair_share, PART_BYTES // 8)))
    try:
        kind = kind_of_input(file.path) if shares > 1 or file.size > PART_BYTES else Kind.OTHER
        if kind in _SPANS and file.size > PART_BYTES and _SPANS[kind][0](file.path):
            return (
                _SPANS[kind][1](file, number) for number in range(math.ceil(file.size / PART_BYTES))
            )
    except (FileError, OSError):  # its job will report it
        kind = Kind.OTHER
    shares = 1 if kind in _READ_WHOLE else shares
    return (Stream(file, share, shares) for share in range(shares))


def _bundles(jobs: Iterator[Job], enough: int) -> Iterator[list[Job]]:
    """Small files travel together: sending a job costs as much as cleaning a page."""
    bundle: list[Job] = []
    for job in jobs:
        bundle.append(job)
        if len(bundle) == _BUNDLE_JOBS or sum(job.file.size for job in bundle) >= enough:
            yield bundle
            bundle = []
    if bundle:
        yield bundle


@contextmanager
def _following(files: list[File], cache: Cache, advance: progress.Advance) -> Iterator[None]:
    """Tell of these files' progress as their parts appear, since one job may last an hour."""
    places = dict.fromkeys(files, (0, 0))  # the next part, and the bytes read before it
    ended = threading.Event()

    def follow() -> None:
        while not ended.is_set():
            ended.wait(_POLL_SECONDS)
            for file, (number, read) in list(places.items()):
                for header, _ in _parts(file, cache, number):
                    advance(header.read - read)
                    places[file] = number, read = number + 1, header.read
                    if header.is_last:
                        del places[file]

    follower = threading.Thread(target=follow)
    follower.start()
    try:
        yield
    finally:
        ended.set()
        follower.join()


def _parts(file: File, cache: Cache, start: int = 0) -> Iterator[tuple[Header, Part]]:
    """Up to the last, or to the first that is missing."""
    for number in count(start):
        if (opened := cache.open(file.key, number)) is None:
            return
        yield opened
        if opened[0].is_last:
            return
