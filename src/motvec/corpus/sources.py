"""Which files the sources stand for, and what to call them."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from motvec.corpus.folder import Corpus
from motvec.corpus.records import Drop
from motvec.errors import FileError, MotvecError
from motvec.files.folders import kind_of, read_manifest
from motvec.files.paths import Paths, as_text, is_url, last_name, one_or_several, user_path

_CRAWL_ARCHIVES = "archives/*.warc.gz"
_HOST = re.compile(r"www\.[\w.-]+/?|[\w.-]+\.(?:fr|be|ch|ca|com|org|net)/?")
_FOR_A_HOST = " For a website, write https:// before it."
_FOR_A_URL = " For a website, use `motvec build`, or `motvec crawl` first."


@dataclass(frozen=True)
class Input:
    path: Path
    name: str  # from the source down: what a corpus or a model may tell strangers


@dataclass
class Listing:
    sources: list[str] = field(default_factory=list)  # as a model's card names them
    inputs: list[Input] = field(default_factory=list)
    skipped: Counter[Drop] = field(default_factory=Counter)


def as_paths(sources: Paths) -> list[Path]:
    if not (given := one_or_several(sources)):
        raise MotvecError("Give at least one file, folder or corpus.")
    for source in given:
        if not os.path.exists(user_path(source)):  # noqa: PTH110 (a name may be too long for Path)
            name = os.fspath(source)
            advice = _FOR_A_URL if is_url(name) else _FOR_A_HOST if _HOST.fullmatch(name) else ""
            raise FileError(source, f"no such file or folder.{advice}")
    return [user_path(source) for source in given]


def source_name(source: Path) -> str:
    return last_name(source)


def list_inputs(sources: list[Path]) -> Listing:
    """The files under the sources, in a fixed order, each once however often it is named."""
    listing = Listing()
    seen: set[str] = set()
    for source in sources:
        name = source_name(source)
        listing.sources += origins(source)
        if kind_of(source) == "crawl":
            found = _closed_archives(source, name)
        elif kind_of(source) is not None:
            found = [Input(shard, name) for shard in Corpus(source).shards]
        elif source.is_dir():
            found = list(_walk(source, name, listing.skipped, set()))
        elif source.is_file():
            found = [Input(source, name)]
        else:
            raise FileError(source, "not a regular file. Save a pipe's content to a file first.")
        for item in found:
            if (real := os.path.realpath(item.path)) not in seen:  # resolve() fails on a loop
                seen.add(real)
                listing.inputs.append(item)
    return listing


def origins(source: Path) -> list[str]:
    """A crawl is known by its seeds and a corpus by its sources: their own names say little."""
    if kind_of(source) == "crawl":
        with suppress(FileError):  # one that is still running has not written them yet
            return [read_manifest(source, "crawl")["seeds"]]
    elif kind_of(source) is not None:
        return list(read_manifest(Corpus(source).path, "corpus")["sources"])
    return [source_name(source)]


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
