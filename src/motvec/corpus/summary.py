"""What a corpus kept and lost, as its manifest holds it and as the user is told."""

import logging
from typing import Any

from motvec import extras
from motvec.corpus.cache.jobs import File
from motvec.corpus.cache.merging import Extracted
from motvec.corpus.records import Drop
from motvec.corpus.shards import Shard
from motvec.corpus.sources import Listing
from motvec.errors import format_counts

_DAMAGE_TOLD = 10
_LAYOUTS_TOLD = 100
_WORTH_A_WARNING = 0.02  # of the records
_TIPS = {
    Drop.NOT_TEXT: "motvec reads text, Markdown, HTML, XML, JSON, CSV, Parquet, spreadsheets, PDF, "
    "DOCX, ODT, PPTX, EPUB, e-mails, wiki dumps and web archives. Unpack a zip or tar archive.",
    Drop.MISSING_EXTRA: f"Reading PDF files {extras.advice('documents')}",
    Drop.NO_TEXT_FIELD: "Name the field that holds the text with --text-field.",
    Drop.TOO_SHORT: "If the sources are all French, pass --assume-french.",
    Drop.GARBLED: "Name the files' encoding with --encoding. If they look garbled in an editor "
    "too, export them again as UTF-8.",
}

Summary = dict[str, Any]

log = logging.getLogger(__name__)


def summary_of(
    listing: Listing, files: list[File], extracted: Extracted, shards: list[Shard]
) -> Summary:
    """Every record is a document or is dropped for one reason."""
    return {
        "inputs": len(files),
        "records": listing.skipped.total() + extracted.records,
        "documents": sum(shard.documents for shard in shards),
        "lines": sum(shard.lines for shard in shards),
        "words": sum(shard.words for shard in shards),
        "dropped": extracted.dropped.by_reason(),
        "dropped_lines": extracted.dropped_lines.by_reason(),
        "undecodable_characters": extracted.undecodable,
        "fields": _layouts(files, extracted),
        "damaged": [
            {"path": file.name, "cause": cause}
            for file in files
            if (cause := extracted.damage.get(file.key))
        ],
    }


def _layouts(files: list[File], extracted: Extracted) -> list[Summary]:
    """Files that have the same fields are told of once, under the name of the first."""
    layouts: dict[frozenset[tuple[str, bool]], Summary] = {}
    for file in files:
        if fields := extracted.fields.get(file.key):
            read = [name for name, is_read in fields.items() if is_read]
            others = [name for name, is_read in fields.items() if not is_read]
            layout = {"path": file.name, "files": 0, "read": read, "passed_over": others}
            layouts.setdefault(frozenset(fields.items()), layout)["files"] += 1
    return sorted(layouts.values(), key=lambda layout: -layout["files"])[:_LAYOUTS_TOLD]


def tell(summary: Summary) -> None:
    dropped = summary["dropped"]
    if (short := dropped.get(Drop.TOO_SHORT, 0)) > _WORTH_A_WARNING * summary["records"]:
        _warn(
            "Texts too short for their language to be identified were dropped",
            short,
            Drop.TOO_SHORT,
        )
    if unread := dropped.get(Drop.MISSING_EXTRA):
        _warn("Documents were left unread", unread, Drop.MISSING_EXTRA)
    if garbled := dropped.get(Drop.GARBLED, 0) + summary["dropped_lines"].get(Drop.GARBLED, 0):
        _warn("Garbled texts or lines were dropped", garbled, Drop.GARBLED)
    if undecodable := summary["undecodable_characters"]:
        _warn("Undecodable characters were left out", undecodable, Drop.GARBLED)
    log.info("The corpus now holds %s words.", f"{summary['words']:,}")


def _warn(loss: str, count: int, reason: Drop) -> None:
    log.warning("%s (%s). %s", loss, f"{count:,}", _TIPS[reason])


def nothing_left(summary: Summary) -> str:
    if not summary["records"]:
        return "No French text was found: the sources hold no files."
    reasons = format_counts(summary["dropped"])
    damage = "".join(f"\n{d['path']}: {d['cause']}" for d in summary["damaged"][:_DAMAGE_TOLD])
    read = f"Records read: {summary['records']:,} ({reasons})."
    advice = "".join(f"\n{tip}" for reason, tip in _TIPS.items() if reason in summary["dropped"])
    return f"No French text was found. {read}{damage}{advice}"
