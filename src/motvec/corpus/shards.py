"""Write the corpus's shards: the extracted documents, less their repeated lines."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from xxhash import xxh3_128

from motvec import progress
from motvec.corpus.duplicates import first_occurrences
from motvec.corpus.extraction import Batch
from motvec.streams import create
from motvec.workers import Pool

SHARD_BYTES = 64 << 20  # of JSON, before deduplication and compression


class Shard(NamedTuple):
    name: str
    documents: int
    lines: int
    words: int
    emptied: int  # documents whose every line was a repeat
    digest: str  # of the text alone


class _Job(NamedTuple):
    path: Path
    batches: list[Batch]
    keep: bytes  # a flag a line


def write_shards(batches: list[Batch], folder: Path, scratch: Path, pool: Pool) -> list[Shard]:
    lines = sum(batch.lines for batch in batches)
    shards = []
    with (
        TemporaryDirectory(dir=scratch, prefix="lines-") as temporary,
        progress.task("Dropping repeats", lines, "lines") as advance,
    ):
        keep = first_occurrences((batch.hashes() for batch in batches), lines, Path(temporary))
        groups = list(_groups(batches))
        jobs = (
            _Job(folder / f"{number:05d}.jsonl.gz", group, keep[span].tobytes())
            for number, (group, span) in enumerate(groups)
        )
        for shard, (_, span) in zip(pool.map(_write, jobs), groups, strict=True):
            shards.append(shard)
            advance(span.stop - span.start)
    for stale in set(folder.glob("[0-9]" * 5 + ".jsonl.gz")) - {folder / s.name for s in shards}:
        stale.unlink()
    return shards


def _groups(batches: list[Batch]) -> Iterator[tuple[list[Batch], slice]]:
    """The batches of each shard, and the span of their lines among all lines."""
    group: list[Batch] = []
    size = start = end = 0
    for batch in batches:
        group.append(batch)
        size, end = size + batch.text_bytes, end + batch.lines
        if size >= SHARD_BYTES or batch is batches[-1]:
            yield group, slice(start, end)
            group, size, start = [], 0, end


def _write(job: _Job) -> Shard:
    flags = iter(job.keep)
    documents = words = emptied = 0
    digest = xxh3_128()
    with create(job.path) as file:
        for batch in job.batches:
            for document in batch.documents():
                lines = document.text.split("\n")
                if text := "\n".join(compress(lines, list(islice(flags, len(lines))))):
                    file.write(replace(document, text=text).to_json())
                    digest.update(f"{text}\n".encode())
                    documents, words = documents + 1, words + len(text.split())
                else:
                    emptied += 1
    return Shard(job.path.name, documents, sum(job.keep), words, emptied, digest.hexdigest())
