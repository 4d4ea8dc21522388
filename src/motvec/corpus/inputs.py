"""Which files the sources stand for, and what each holds."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from motvec.corpus.folder import Corpus
from motvec.corpus.records import Drop
from motvec.errors import FileError, MotvecError
from motvec.folders import kind_of
from motvec.paths import AnyPath, user_path
from motvec.streams import read_head

Sources = AnyPath | Iterable[AnyPath]


class Kind(Enum):
    ARCHIVE = "a web archive"
    HTML = "a web page"
    JSON_LINES = "JSON Lines"
    TEXT = "text"
    OTHER = "not text"


@dataclass(frozen=True)
class Input:
    path: Path
    name: str  # from the source down: what a corpus or a model may tell strangers


@dataclass
class Listing:
    sources: list[str] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    skipped: Counter[Drop] = field(default_factory=Counter)


_SIGNATURES = {
    Kind.ARCHIVE: rb"\s*WARC/\d|filedesc://",
    Kind.HTML: rb"(?is)\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*"
    rb"<(?:!doctype html|html|head|body|meta|title|div|p|h1|article)[\s>]",
    Kind.JSON_LINES: rb'\s*\{ *"[^"\n]*" *:',
    # The last is JSON other than by lines, which would pass for French, keys and escapes included.
    Kind.OTHER: rb'%PDF-|\{\\rtf|\s*<(?:\?xml|svg)|\xff\xd8\xff|\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_HTML_NAME = re.compile(r"\.x?html?(?:\.(?:gz|bz2|xz|zst))?$", re.IGNORECASE)
_JSON_LINES_NAME = re.compile(r"\.(?:jsonl|ndjson)(?:\.(?:gz|bz2|xz|zst))?$", re.IGNORECASE)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")


def kind_of_input(path: Path) -> Kind:
    head = read_head(path)
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "ignore").encode()
    head = head.removeprefix(b"\xef\xbb\xbf")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head) and not (kind is Kind.OTHER and _HTML_NAME.search(path.name)):
            return kind
    sample = head[:8192]
    if len(_BINARY.findall(sample)) > 1 + len(sample) // 100:  # a stray one does not count
        return Kind.OTHER
    if _JSON_LINES_NAME.search(path.name):  # its first line is a comment, or is damaged
        return Kind.JSON_LINES
    return Kind.HTML if _HTML_NAME.search(path.name) else Kind.TEXT


def as_paths(sources: Sources) -> list[Path]:
    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not given:
        raise MotvecError("Give at least one file, folder or corpus.")
    for source in given:
        if not os.path.exists(user_path(source)):  # noqa: PTH110 (a name may be too long for Path)
            is_url = re.match(r"https?://", os.fspath(source))
            advice = " motvec reads web archives and saved pages, not addresses." if is_url else ""
            raise FileError(source, f"no such file or folder.{advice}")
    return [user_path(source) for source in given]


def source_name(source: Path) -> str:
    return _printable(Path(os.path.abspath(source)).name)  # noqa: PTH100 (keeps links' names)


def list_inputs(sources: list[Path]) -> Listing:
    """The files under the sources, in a fixed order, each once however often it is named."""
    listing = Listing()
    seen: set[str] = set()
    for source in sources:
        name = source_name(source)
        listing.sources.append(name)
        if kind_of(source) is not None:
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


def _walk(folder: Path, name: str, skipped: Counter[Drop], walked: set[Path]) -> Iterator[Input]:
    if folder.resolve() in walked:  # a link that leads back
        return
    walked.add(folder.resolve())
    for entry in sorted(folder.iterdir()):
        entry_name = f"{name}/{_printable(entry.name)}"
        if entry.name.startswith("."):
            skipped[Drop.HIDDEN] += 1
        elif not entry.is_dir() or not os.access(entry, os.R_OK | os.X_OK):  # reading reports it
            yield Input(entry, entry_name)
        elif kind_of(entry) is not None:
            skipped[Drop.OUTPUT] += 1
        else:
            yield from _walk(entry, entry_name, skipped, walked)


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
