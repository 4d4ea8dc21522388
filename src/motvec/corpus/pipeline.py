"""`build_corpus`: list the inputs, extract each, drop the duplicates, count everything."""

import json
import logging
import os
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Unpack
from uuid import uuid4

from xxhash import xxh3_128_hexdigest

from motvec.corpus.cache import extraction
from motvec.corpus.cache.jobs import Cache, File
from motvec.corpus.cache.merging import Extracted, gather
from motvec.corpus.dedup.duplicates import find_duplicates
from motvec.corpus.folder import CACHE, SAMPLES, SHARDS, Corpus
from motvec.corpus.settings import CorpusOptions, CorpusSettings
from motvec.corpus.shards import Shard, grouped, write_shards
from motvec.corpus.sources import Listing, Source, list_inputs, resolve_sources
from motvec.corpus.summary import nothing_left, summary_of, tell
from motvec.errors import FileError, MotvecError
from motvec.files import folders
from motvec.files.atomic import write_text
from motvec.files.paths import AnyPath, Paths, user_path
from motvec.workers.cluster import dask_pool
from motvec.workers.pool import Pool, process_pool, worker_count

_WORTH_PROCESSES = 1 << 20  # bytes of input; below this, starting them takes longer than the work

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Executor:
    """Where extraction runs, which has no effect on the corpus."""

    workers: int | None  # local processes
    scheduler: str | None  # a Dask cluster's address

    def __post_init__(self) -> None:
        worker_count("workers", self.workers)
        if self.scheduler is not None and self.workers is not None:
            raise MotvecError("Give --workers or --scheduler, not both: a cluster has its own.")


def build_corpus(
    sources: Paths,
    output: AnyPath,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    **options: Unpack[CorpusOptions],
) -> Corpus:
    """Turn archives, pages, tables and documents into a corpus of clean, deduplicated French.

    Run again, it extracts only what is new or has changed. With the address of a `scheduler`,
    the work is done by that Dask cluster.
    """
    resolved, settings = resolve_sources(sources), CorpusSettings.of(options)
    executor = Executor(workers, scheduler)
    return corpus_from(resolved, user_path(output), settings, executor, overwrite)


def corpus_from(
    sources: list[Source],
    folder: Path,
    settings: CorpusSettings,
    executor: Executor,
    overwrite: bool,
) -> Corpus:
    paths = [source.path for source in sources]
    if folder.resolve() in [folders.within_build(path, "corpus").resolve() for path in paths]:
        raise FileError(folder, "a corpus cannot be its own source. Choose another output.")
    with folders.claim(folder, "corpus", overwrite=overwrite) as finished:
        listing = list_inputs(sources)
        if finished and not overwrite:
            _require_same_sources(finished, listing, paths, folder)
        files = list(map(extraction.file_of, listing.inputs))
        cache = Cache(
            folder.absolute() / CACHE / "extracts", settings, extraction.PART_BYTES, uuid4().hex
        )
        keys = [file.key for file in files]
        inputs = _digest([cache.conditions, keys, listing.skipped, listing.sources])
        if finished and finished["inputs"] == inputs and _is_whole(Corpus(folder)):
            log.info("The corpus is up to date.")
            return Corpus(folder)
        with _pool(files, folder, paths, executor) as pool:
            extraction.extract(extraction.files_due(files, cache), cache, pool)
            extracted = gather(files, cache)
            extracted.dropped.counts.update(listing.skipped)
            if not any(part.line_count for part in extracted.parts):
                raise MotvecError(nothing_left(summary_of(listing, files, extracted, [])))
            folders.write_manifest(folder, "corpus", None)
            shards = _deduplicate(extracted, folder.absolute(), settings, pool)
        _prune(cache.folder, {Path(part.path).name for part in extracted.parts})
        samples = [*extracted.dropped.report("record"), *extracted.dropped_lines.report("line")]
        write_text(folder / SAMPLES, "".join(samples))
        summary = summary_of(listing, files, extracted, shards)
        manifest = {
            "settings": asdict(settings),
            "sources": listing.sources,
            "inputs": None if extracted.is_provisional else inputs,
            "places": [_place(path, folder) for path in paths],
            "fingerprint": _digest([shard.digest for shard in shards]),
            "summary": summary,
            "shards": [
                {"name": s.name, "documents": s.documents, "words": s.words} for s in shards
            ],
        }
        folders.write_manifest(folder, "corpus", manifest)
    tell(summary)
    return Corpus(folder)


def _place(path: Path, folder: Path) -> list[str]:
    """Where a source lies, from the root and from the corpus, as digests that give no path away."""
    real = os.path.realpath(path)
    try:
        return [_digest(real), _digest(os.path.relpath(real, os.path.realpath(folder)))]
    except ValueError:  # on another of Windows' drives
        return [_digest(real)]


def _require_same_sources(
    finished: folders.Manifest, listing: Listing, paths: list[Path], folder: Path
) -> None:
    """A source is still there if it is named again, or a folder that holds it is."""

    def lacks(given: Iterable[Path]) -> bool:
        places = {digest for path in given for digest in _place(path, folder)}
        return any(map(places.isdisjoint, finished["places"]))

    within = (
        place
        for item in listing.inputs
        for place in (item.path, *item.path.parents[: item.name.count("/")])
    )
    if "places" in finished:
        is_lost = lacks(paths) and lacks({*paths, *within})
    else:  # 0.1.0 kept only their names
        is_lost = not set(finished["sources"]) <= set(listing.sources)
    if is_lost:
        raise FileError(
            folder,
            f"this corpus was made from other sources ({', '.join(finished['sources']):.200}). "
            "Name them too to add to it, or pass --overwrite to replace it.",
        )


def _is_whole(corpus: Corpus) -> bool:
    return all(path.exists() for path in [*corpus.shards, corpus.samples])


def _pool(
    files: list[File], folder: Path, sources: list[Path], executor: Executor
) -> AbstractContextManager[Pool]:
    if executor.scheduler is not None:
        return dask_pool(executor.scheduler, [folder / folders.MANIFEST, *sources])
    is_worth_it = executor.workers or sum(file.size for file in files) > _WORTH_PROCESSES
    return process_pool(worker_count("workers", executor.workers) if is_worth_it else 1)


def _deduplicate(
    extracted: Extracted, folder: Path, settings: CorpusSettings, pool: Pool
) -> list[Shard]:
    """Write the shards, and add their losses to those of the extraction."""
    groups, scratch, shards = grouped(extracted.parts), folder / CACHE / "duplicates", []
    try:
        duplicates = find_duplicates(groups, scratch, pool, near=not settings.keep_near_duplicates)
        for shard, dropped, lines in write_shards(groups, duplicates, folder / SHARDS, pool):
            shards.append(shard)
            extracted.dropped.update(dropped)
            extracted.dropped_lines.update(lines)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return shards


def _prune(extracts: Path, names: set[str]) -> None:
    """Remove the parts of inputs that are gone, and what a killed run left."""
    for entry in extracts.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry.name not in names:
            entry.unlink()


def _digest(value: object) -> str:
    return xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())
