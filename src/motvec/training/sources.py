"""The text to train on, from files, a corpus or sentences in memory, as blocks of whole words."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, cast

from motvec import progress
from motvec.corpus.filters.masking import masked_block
from motvec.corpus.folder import Corpus, is_masked_as_asked
from motvec.corpus.readers.detection import Kind, kind_of_input
from motvec.corpus.readers.plain import plain_texts
from motvec.corpus.readers.reading import Reading
from motvec.corpus.records import Drop, Dropped
from motvec.corpus.sources import Input, Source, list_inputs, resolve_sources
from motvec.errors import FileError, MotvecError
from motvec.files.decoding import MISFIT, open_text, split_blocks
from motvec.files.paths import AnyPath, user_path
from motvec.text.tokenizer import WHITESPACE

TextSources = Corpus | AnyPath | Iterable[Corpus | AnyPath] | Iterable[Sequence[str]]

BLOCK_BYTES = 1 << 20
_PEEK = 100  # items that are looked at to tell sentences from paths
_LIKE_A_PATH = re.compile(r"\S+|.*\.\w{2,5}")

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class TrainingText:
    names: list[str]
    blocks: Iterator[bytes]  # valid UTF-8; can be read once
    skipped: Counter[str] = field(default_factory=Counter)  # grows as the blocks are read
    is_tokenized: bool = False
    corpus: Corpus | None = None  # where the text is one whole corpus, which can cache its ids
    is_masked: bool = False

    def masked_blocks(self) -> Iterator[bytes]:
        """Without telephone numbers and personal identifiers, which must enter no vocabulary."""
        return self.blocks if self.is_masked else map(masked_block, self.blocks)


def open_training_text(sources: TextSources) -> TrainingText:
    is_single = isinstance(sources, Corpus | str | os.PathLike)
    items: Iterator[Any] = iter([sources] if is_single else cast(Iterable[Any], sources))
    first = list(islice(items, _PEEK))
    items = chain(first, items)
    if is_single or (first and _are_paths(first)):
        return text_of(resolve_sources(items))
    is_tokenized = bool(first) and not isinstance(first[0], str)
    if is_tokenized and 2 * sum(map(_holds_a_sentence, first)) > len(first):
        raise MotvecError(f"{first[0]!r:.60} is a row, not a list of words. Give its text alone.")
    lines = (_line(item, number, is_tokenized) + "\n" for number, item in enumerate(items, 1))
    return TrainingText(
        names=["sentences"], blocks=_encoded_blocks(lines), is_tokenized=is_tokenized
    )


def _are_paths(items: list[Any]) -> bool:
    """Paths that do not exist must be known too, so that a slip is not trained on as a sentence."""
    if not all(isinstance(item, str) for item in items):
        return all(isinstance(item, Corpus | str | os.PathLike) for item in items)
    missing = [i for i in items if not (i and os.path.exists(user_path(i)))]  # noqa: PTH110
    return 2 * len(missing) <= len(items) or all(map(_LIKE_A_PATH.fullmatch, missing))


def _holds_a_sentence(item: Any) -> bool:
    return isinstance(item, Sequence) and any(str(token).count(" ") > 2 for token in item)


def _line(item: Any, number: int, is_tokenized: bool) -> str:
    if isinstance(item, str) and not is_tokenized:
        return item
    if is_tokenized and isinstance(item, Iterable) and not isinstance(item, str | Mapping | Set):
        tokens = list(item)
        if all(isinstance(token, str) for token in tokens):
            return " ".join(t if t.isalpha() else "_".join(WHITESPACE(t)) for t in tokens)
    raise MotvecError(
        f"Sentence {number:,} is {item!r:.60}. Give paths, texts or lists of words, and not a mix."
    )


def _encoded_blocks(texts: Iterable[str]) -> Iterator[bytes]:
    block: list[bytes] = []
    size = 0
    for text in texts:
        block.append(text.encode(errors="replace"))
        if (size := size + len(block[-1])) >= BLOCK_BYTES:
            yield b"".join(block)
            block, size = [], 0
    yield b"".join(block)


def text_of(sources: list[Source]) -> TrainingText:
    listing, paths = list_inputs(sources), {source.path for source in sources}
    skipped = Counter({f"files, {reason}": count for reason, count in listing.skipped.items()})
    readable: list[tuple[Input, Kind]] = []
    for item in listing.inputs:
        kind = kind_of_input(item.path)
        if not kind.is_binary and kind not in (Kind.ARCHIVE, Kind.HTML, Kind.TABLE):
            readable.append((item, kind))
        elif kind.is_binary and item.path not in paths:
            skipped[f"files, {Drop.NOT_TEXT}"] += 1
        elif kind is Kind.OTHER:
            raise FileError(item.path, "not a text file.")
        else:
            raise FileError(
                item.path,
                f"this is {kind.value}, and train reads text as it is. "
                "Use `motvec build`, or make a corpus first with `motvec corpus`.",
            )
    return TrainingText(
        names=listing.sources,
        blocks=_encoded_blocks(_read(readable, skipped)),
        skipped=skipped,
        is_masked=all(
            source.corpus is not None and is_masked_as_asked(source.corpus) for source in sources
        ),
        corpus=sources[0].corpus if len(sources) == 1 else None,
    )


def _read(inputs: list[tuple[Input, Kind]], skipped: Counter[str]) -> Iterator[str]:
    total = sum(item.path.stat().st_size for item, _ in inputs)
    with progress.task("Reading words", total, "B") as advance:
        for item, kind in inputs:
            reading, text, undecodable = Reading(item.path, advance=advance), "\n", 0
            for text in (
                _plain(reading) if kind is Kind.TEXT else _of_records(kind, reading, skipped)
            ):
                if MISFIT in text:  # far quicker than counting
                    undecodable += text.count(MISFIT)
                    text = text.replace(MISFIT, "")
                yield text
            if not text.endswith("\n"):
                yield "\n"
            if undecodable:
                skipped["undecodable characters"] += undecodable
                log.warning(
                    "%s: undecodable characters (%d) were left out. "
                    "If there are many, make a corpus first, with --encoding.",
                    item.path,
                    undecodable,
                )


def _plain(reading: Reading) -> Iterator[str]:
    with open_text(reading.path, reading.advance) as chunks:
        yield from split_blocks(chunks)


def _of_records(kind: Kind, reading: Reading, skipped: Counter[str]) -> Iterator[str]:
    for found in plain_texts(kind, reading):
        if isinstance(found, Dropped):
            skipped[f"rows, {found.reason}"] += 1
        else:
            yield f"{found.text}{MISFIT * found.undecodable}\n"  # to be counted as in plain text
