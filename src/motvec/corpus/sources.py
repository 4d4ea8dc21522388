"""Which files the sources stand for, and what to call them."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from motvec.corpus.folder import Corpus
from motvec.corpus.records import Drop
from motvec.errors import FileError, MotvecError
from motvec.files.folders import kind_of, read_manifest
from motvec.files.paths import AnyPath, Paths, as_text, is_url, last_name, one_or_several, user_path

_CRAWL_ARCHIVES = "archives/*.warc.gz"
_HOST = re.compile(r"www\.[\w.-]+/?|[\w.-]+\.(?:fr|be|ch|ca|com|org|net)/?")
_FOR_A_HOST = " For a website, write https:// before it."
_FOR_A_URL = " For a website, use `motvec build`, or `motvec crawl` first."


@dataclass(frozen=True)
class Source:
    path: Path
    kind: Literal["file", "folder", "crawl", "corpus"]
    origins: list[str]  # for a model's card: a crawl's seeds, a corpus's sources, or its own name
    corpus: Corpus | None = None


@dataclass(frozen=True)
class Input:
    path: Path
    name: str  # from the source down: what a corpus or a model may tell strangers


@dataclass
class Listing:
    sources: list[str] = field(default_factory=list)  # as a model's card names them
    inputs: list[Input] = field(default_factory=list)
    skipped: Counter[Drop] = field(default_factory=Counter)


def resolve_sources(sources: Paths) -> list[Source]:
    """Find out what each source is: once, before any work. The stages take the result."""
    if not (given := one_or_several(sources)):
        raise MotvecError("Give at least one file, folder or corpus.")
    return [resolve_source(source) for source in given]


def resolve_source(source: AnyPath) -> Source:
    path = user_path(source)
    if not os.path.exists(path):  # noqa: PTH110 (a name may be too long for Path)
        name = os.fspath(source)
        advice = _FOR_A_URL if is_url(name) else _FOR_A_HOST if _HOST.fullmatch(name) else ""
        raise FileError(source, f"no such file or folder.{advice}")
    if (kind := kind_of(path)) == "crawl":
        try:
            return Source(path, "crawl", [read_manifest(path, "crawl")["seeds"]])
        except FileError:  # one that is still running has not written its seeds yet
            return Source(path, "crawl", [last_name(path)])
    if kind is not None:
        corpus = Corpus(path)
        return Source(path, "corpus", corpus.sources, corpus)
    if not (path.is_dir() or path.is_file()):
        raise FileError(path, "not a regular file. Save a pipe's content to a file first.")
    return Source(path, "folder" if path.is_dir() else "file", [last_name(path)])


def list_inputs(sources: list[Source]) -> Listing:
    """The files under the sources, in a fixed order, each once however often it is named."""
    listing = Listing()
    seen: set[str] = set()
    for source in sources:
        listing.sources += source.origins
        for item in _inputs_of(source, listing.skipped):
            if (real := os.path.realpath(item.path)) not in seen:  # resolve() fails on a loop
                seen.add(real)
                listing.inputs.append(item)
    return listing


def _inputs_of(source: Source, skipped: Counter[Drop]) -> Iterable[Input]:
    name = last_name(source.path)
    if source.corpus is not None:
        return [Input(shard, name) for shard in source.corpus.shards]
    if source.kind == "crawl":
        return _closed_archives(source.path, name)
    if source.kind == "folder":
        return _walk(source.path, name, skipped, set())
    return [Input(source.path, name)]


def _closed_archives(crawl: Path, name: str) -> list[Input]:
    if archives := sorted(crawl.glob(_CRAWL_ARCHIVES)):
        return [Input(path, f"{name}/{path.relative_to(crawl).as_posix()}") for path in archives]
    raise FileError(
        crawl,
        "this crawl has no closed archive yet. An archive is closed when it is full, or when "
        "the crawl stops. If it was killed, run `motvec crawl` again.",
    )


def _walk(folder: Path, name: str, skipped: Counter[Drop], walked: set[Path]) -> Iterator[Input]:
    if folder.resolve() in walked:  # a link that leads back
        return
    walked.add(folder.resolve())
    for entry in sorted(folder.iterdir()):
        entry_name = f"{name}/{as_text(entry.name)}"
        if entry.name.startswith("."):
            skipped[Drop.HIDDEN] += 1
        elif not entry.is_dir() or not os.access(entry, os.R_OK | os.X_OK):  # reading reports it
            yield Input(entry, entry_name)
        elif kind_of(entry) is not None:
            skipped[Drop.OUTPUT] += 1
        else:
            yield from _walk(entry, entry_name, skipped, walked)
