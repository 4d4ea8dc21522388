"""Each input's French documents, kept on disk so that the work is done once.

An input gives two files in the cache. KEY.bin is a run of batches, each the hashes of its lines
followed by its documents, compressed. KEY.json, written last, has the counts and the offsets.
"""

import json
import os
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from motvec import progress
from motvec.atomic import atomic_write, write_text
from motvec.corpus.cleaning import clean
from motvec.corpus.inputs import Input
from motvec.corpus.readers import read_records
from motvec.corpus.records import Document, Drop, Record
from motvec.corpus.zstandard import zstd
from motvec.errors import FileError
from motvec.workers import Pool

VERSION = 1  # of what extraction gives; raising it voids the cache

_BATCH_BYTES = 1 << 20
_BATCH_RECORDS = 4096
_HASH_BYTES = 8


class Batch(NamedTuple):
    path: Path
    offset: int
    lines: int
    stored_bytes: int
    text_bytes: int

    def hashes(self) -> bytes:
        return self._read(self.offset, self.lines * _HASH_BYTES)

    def documents(self) -> list[Document]:
        stored = self._read(self.offset + self.lines * _HASH_BYTES, self.stored_bytes)
        return [Document.from_json(line) for line in zstd.decompress(stored).splitlines()]

    def _read(self, offset: int, size: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(size)


@dataclass
class Extracted:
    records: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    dropped_lines: Counter[str] = field(default_factory=Counter)
    damage: str | None = None
    batches: list[Batch] = field(default_factory=list)


class _Job(NamedTuple):
    input: Input
    size: int
    index_path: Path


def cache_key(item: Input) -> str:
    state: tuple[int, ...] = ()
    if item.path.exists():  # a broken link is reported when it is read
        status = item.path.stat()
        state = (status.st_size, status.st_mtime_ns, status.st_mode)
    identity = [VERSION, os.path.realpath(item.path), item.name, state]
    return xxh3_128_hexdigest(json.dumps(identity).encode())


def extract(inputs: dict[str, Input], cache: Path, pool: Pool) -> list[Extracted]:
    """Extract the inputs, given by cache key, that the cache lacks."""
    indexes = {key: cache / f"{key}.json" for key in inputs}
    jobs = [
        _Job(item, item.path.stat().st_size if item.path.exists() else 0, indexes[key])
        for key, item in inputs.items()
        if _cached(indexes[key]) is None
    ]
    total = sum(job.size for job in jobs)
    # A worker takes a whole input, unless that would leave the others idle: then this process
    # reads it, and all the workers share its records.
    fair_share = total / (4 * pool.size) if pool.executor else 0
    whole = [job for job in jobs if job.size <= fair_share]
    with progress.task("Extracting French", total, "B") as advance:
        for job, _ in zip(whole, pool.map(_extract, whole), strict=True):
            advance(job.size)
        for job in jobs:
            if job.size > fair_share:
                _extract(job, pool, advance)
    return [_read_index(index) for index in indexes.values()]


def _extract(job: _Job, pool: Pool | None = None, advance: progress.Advance | None = None) -> None:
    result = Extracted()
    batches = _batched(job.input.path, result, advance)
    places = []
    with atomic_write(job.index_path.with_suffix(".bin"), durable=False) as file:
        for done in (pool or Pool()).map(partial(_clean_batch, job.input.name), batches):
            result.dropped += done.dropped
            result.dropped_lines += done.dropped_lines
            if lines := len(done.hashes) // _HASH_BYTES:
                places.append((file.tell(), lines, len(done.stored), done.text_bytes))
                file.write(done.hashes + done.stored)
        size = file.tell()
    index = {**vars(result), "batches": places, "size": size}
    write_text(job.index_path, json.dumps(index), durable=False)


def _batched(
    path: Path, result: Extracted, advance: progress.Advance | None
) -> Iterator[list[Record]]:
    """The records worth cleaning; the others, and any damage, go into `result`."""
    batch: list[Record] = []
    size = 0
    try:
        for record in read_records(path, advance):
            result.records += 1
            if isinstance(record, Drop):
                result.dropped[record] += 1
                continue
            batch.append(record)
            size += len(record.body)
            if size >= _BATCH_BYTES or len(batch) >= _BATCH_RECORDS:
                yield batch
                batch, size = [], 0
    except (FileError, OSError) as error:
        result.damage = error.cause if isinstance(error, FileError) else f"{error.strerror}."
    if result.damage or not result.records:
        result.records += 1
        result.dropped[Drop.DAMAGED if result.damage else Drop.EMPTY] += 1
    if batch:
        yield batch


class _Cleaned(NamedTuple):
    hashes: bytes
    stored: bytes
    text_bytes: int
    dropped: Counter[str]
    dropped_lines: Counter[str]


def _clean_batch(source: str, records: list[Record]) -> _Cleaned:
    dropped: Counter[str] = Counter()
    dropped_lines: Counter[str] = Counter()
    hashes = array("Q")
    rows = bytearray()
    for record in records:
        document = clean(record, source, dropped_lines)
        if isinstance(document, Drop):
            dropped[document] += 1
        else:
            hashes.extend(map(_line_hash, document.text.split("\n")))
            rows += document.to_json()
    return _Cleaned(hashes.tobytes(), zstd.compress(rows, 1), len(rows), dropped, dropped_lines)


def _line_hash(line: str) -> int:
    return xxh3_64_intdigest(unicodedata.normalize("NFC", " ".join(line.split())).encode())


def _cached(index: Path) -> Extracted | None:
    try:
        return _read_index(index)
    except (OSError, ValueError):  # never written, or lost in a power cut
        return None


def _read_index(index: Path) -> Extracted:
    stored = json.loads(index.read_bytes())
    data = index.with_suffix(".bin")
    if data.stat().st_size != stored["size"]:
        raise ValueError(f"{data} is cut short")
    return Extracted(
        stored["records"],
        Counter(stored["dropped"]),
        Counter(stored["dropped_lines"]),
        stored["damage"],
        [Batch(data, *place) for place in stored["batches"]],
    )
