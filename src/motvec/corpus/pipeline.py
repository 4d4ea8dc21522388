"""`build_corpus`: list the inputs, extract each, drop the repeats, count everything."""

import json
import logging
import os
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from motvec import folders
from motvec.corpus.extraction import Extracted, cache_key, extract
from motvec.corpus.folder import CACHE, SHARDS, Corpus
from motvec.corpus.inputs import Listing, Sources, as_paths, list_inputs
from motvec.corpus.records import Drop
from motvec.corpus.shards import Shard, write_shards
from motvec.errors import FileError, MotvecError, listed
from motvec.paths import AnyPath, user_path
from motvec.workers import how_many, processes

_SETTINGS = {"extractor": "fast", "language": "fr", "duplicates": ["lines"]}
_WORTH_PROCESSES = 1 << 20  # bytes of input; below this, starting them takes longer than the work

log = logging.getLogger(__name__)


def build_corpus(
    sources: Sources,
    output: AnyPath,
    *,
    workers: int | None = None,
    overwrite: bool = False,
) -> Corpus:
    """Turn archives, pages and text files into a corpus of deduplicated French.

    Run again, it extracts only the inputs that are new or have changed.
    """
    folder, paths = user_path(output), as_paths(sources)
    count = how_many("workers", workers)
    if folder.resolve() in [folders.within_build(path, "corpus").resolve() for path in paths]:
        raise FileError(folder, "a corpus cannot be its own source. Choose another output.")
    with folders.claim(folder, "corpus", overwrite=overwrite) as finished:
        listing = list_inputs(paths)
        inputs = {cache_key(item): item for item in listing.inputs}
        fingerprint = _digest([_SETTINGS, list(inputs), listing.skipped])
        is_current = finished is not None and finished["inputs"] == fingerprint
        if is_current and all(shard.exists() for shard in Corpus(folder).shards):
            log.info("The corpus is up to date.")
            return Corpus(folder)
        size = sum(item.path.stat().st_size for item in listing.inputs if item.path.exists())
        extracts = folder / CACHE / "extracts"
        with processes(count if workers or size > _WORTH_PROCESSES else 1) as pool:
            extracted = extract(inputs, extracts, pool)
            batches = [batch for result in extracted for batch in result.batches]
            if not batches:
                raise MotvecError(_nothing_left(_summary(listing, extracted, [])))
            folders.write_manifest(folder, "corpus", None)
            shards = write_shards(batches, folder / SHARDS, extracts, pool)
        _prune(extracts, set(inputs))
        manifest = {
            "settings": _SETTINGS,
            "sources": listing.sources,
            "inputs": fingerprint,
            "fingerprint": _digest([shard.digest for shard in shards]),
            "summary": _summary(listing, extracted, shards),
            "shards": [
                {"name": s.name, "documents": s.documents, "words": s.words} for s in shards
            ],
        }
        folders.write_manifest(folder, "corpus", manifest)
    log.info("The corpus now holds %s words.", f"{sum(shard.words for shard in shards):,}")
    return Corpus(folder)


def _summary(listing: Listing, extracted: list[Extracted], shards: list[Shard]) -> dict[str, Any]:
    """Every record is a document or is dropped for one reason."""
    dropped: Counter[str] = Counter({**listing.skipped})
    dropped_lines: Counter[str] = Counter()
    for result in extracted:
        dropped += result.dropped
        dropped_lines += result.dropped_lines
    lines = sum(shard.lines for shard in shards)
    dropped[Drop.DUPLICATE] = sum(shard.emptied for shard in shards)
    dropped_lines["repeated"] = sum(b.lines for result in extracted for b in result.batches) - lines
    return {
        "inputs": len(listing.inputs),
        "records": listing.skipped.total() + sum(result.records for result in extracted),
        "documents": sum(shard.documents for shard in shards),
        "lines": lines,
        "words": sum(shard.words for shard in shards),
        "dropped": {reason.value: dropped[reason] for reason in Drop if dropped[reason]},
        "dropped_lines": dict(+dropped_lines),
        "damaged": [
            {"path": os.fsencode(item.path).decode(errors="replace"), "cause": result.damage}
            for item, result in zip(listing.inputs, extracted, strict=True)
            if result.damage
        ],
    }


def _nothing_left(summary: dict[str, Any]) -> str:
    if not summary["records"]:
        return "No French text was found: the sources hold no files."
    reasons = listed(summary["dropped"])
    damage = "".join(f"\n{item['path']}: {item['cause']}" for item in summary["damaged"])
    return f"No French text was found. Records read: {summary['records']:,} ({reasons}).{damage}"


def _prune(extracts: Path, keys: set[str]) -> None:
    """Remove the extracts of inputs that are gone, and what a killed run left."""
    for entry in extracts.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        elif entry.stem not in keys:
            entry.unlink()


def _digest(value: object) -> str:
    return xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())
