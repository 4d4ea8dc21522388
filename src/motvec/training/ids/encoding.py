"""The text as word ids on disk, in spans that can be read in any order.

Every word has an id, however rare, so that any minimum count can use the same file; only in a text
with too many distinct words do the rarest share one. A corpus keeps its encoded text in its cache.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import astuple, dataclass, field, replace
from io import FileIO
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO

import numpy as np
from filelock import FileLock
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from xxhash import xxh3_128

from motvec.corpus.folder import CACHE, Corpus
from motvec.errors import FileError
from motvec.text.tokenizer import WHITESPACE, Tokenizer
from motvec.training.ids import FIRST_WORD, LINE_BREAK, RARE, TOO_LONG, Ids
from motvec.training.ids.block_encoder import BlockEncoder, is_full
from motvec.training.ids.interning import PartialIds, with_capacity
from motvec.training.ids.segments import Renumbering, Segments
from motvec.training.ids.word_list import WordList
from motvec.training.jit.compiling import compiled
from motvec.training.sources import TrainingText
from motvec.workers.pool import Pool, thread_pool

VERSION = 3  # of the files below; raising it invalidates the cache

SPAN_IDS = 1024  # a span ends at the first line break after this many ids...
MAX_SPAN_IDS = 4096  # ...or here, inside a very long line

_IDS, _WORDS, _COUNTS, _BOUNDS, _SUMMARY = "ids", "words", "counts.npy", "cuts.npy", "summary.json"
_SEGMENTS = "segments"  # a folder, only while the text is encoded
_ID_BYTES = 4
BATCH_IDS = 1 << 20
_BATCH_SPANS = 1024
_MAX_LOOKUP_THREADS = 3  # more would only wait for the one that inserts

Spans = NDArray[np.int64]  # (spans, 2): where each starts and stops among the ids

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class EncodedText:
    folder: Path
    # Held open, since another run may replace the cache. Not memory-mapped, since the pages would
    # count as the process's own.
    ids: FileIO
    spans: Spans
    counts: NDArray[np.int64]  # by id
    pruned_below: int  # words with a lower count in the whole text share the id RARE
    skipped: dict[str, int]
    fingerprint: str  # of the tokens and line breaks, whatever files they came from
    _read_lock: Lock = field(default_factory=Lock)

    def read(self, spans: Spans) -> Ids:
        """The ids of these spans, with a line break after each."""
        ends = np.cumsum(spans[:, 1] - spans[:, 0] + 1)
        ids = np.full(ends[-1], LINE_BREAK, np.int32)
        with self._read_lock:
            for (start, stop), end in zip(spans.tolist(), ends.tolist(), strict=True):
                self.ids.seek(start * _ID_BYTES)
                view = ids[end - 1 - (stop - start) : end - 1]
                if self.ids.readinto(view.data) != view.nbytes:
                    raise FileError(self.folder, "this cache is cut short. Delete it.")
        return ids

    def decode(self, ids: NDArray[np.int64]) -> list[str]:
        lines = WordList((self.folder / _WORDS).read_bytes()).select(ids)
        return lines.decode().split("\n")[:-1]

    def ids_of(self, words: list[str]) -> NDArray[np.int64]:
        """The id of each word, or -1."""
        lines = [f"{word}\n".encode(errors="surrogatepass") for word in words]
        found = dict.fromkeys(lines, -1)
        with (self.folder / _WORDS).open("rb") as file:
            for number, line in enumerate(file):
                if number >= FIRST_WORD and line in found:
                    found[line] = number
        return np.array([found[line] for line in lines], np.int64)

    def random_subset(self, words: int, seed: int) -> "EncodedText":
        """Random spans that hold exactly this many words, or the whole text if it has fewer."""
        if words >= self.text_words:
            return self
        spans = np.random.default_rng(seed).permutation(self.spans)
        counts = np.zeros_like(self.counts)
        taken = 0
        while words:
            ids = self.read(spans[taken : taken + 1])
            if len(positions := np.flatnonzero(ids >= RARE)) > words:
                ids = ids[: positions[words]]
                spans[taken, 1] = spans[taken, 0] + len(ids)
            np.add.at(counts, ids, 1)
            words, taken = max(0, words - len(positions)), taken + 1
        return replace(self, spans=spans[:taken], counts=counts)

    def warn_if_pruned(self, min_count: int) -> None:
        if min_count < self.pruned_below:
            log.warning(
                "The text has too many distinct words for a minimum count of %s: "
                "those seen fewer than %s times get no vector.",
                f"{min_count:,}",
                f"{self.pruned_below:,}",
            )

    @property
    def text_words(self) -> int:
        return int(self.counts[RARE:].sum())

    @property
    def dropped(self) -> dict[str, int]:
        too_long = int(self.counts[TOO_LONG])
        return {**self.skipped, **({"too long": too_long} if too_long else {})}


@contextmanager
def encode(
    text: TrainingText, tokenizer: Tokenizer, scratch: Path, threads: int = 1
) -> Iterator[EncodedText]:
    """Encode the text in its corpus's cache, unless it is there already, or else in `scratch`."""
    encoded = _cached(text, tokenizer, text.corpus, threads) if text.corpus else None
    if encoded is None:
        _write(text, tokenizer, scratch, threads)
        encoded = _open(scratch)
    with encoded.ids:
        yield encoded


@contextmanager
def rewrite(
    encoded: EncodedText, transform: Callable[[Ids], Ids], new_words: list[str], folder: Path
) -> Iterator[EncodedText]:
    """Pass the text through `transform`, whole spans at a time and in order, into another folder.

    In its output, id `len(encoded.counts) + k` stands for `new_words[k]`.
    """
    size = len(encoded.counts) + len(new_words)
    with _writing(folder) as writer:
        for first in range(0, len(encoded.spans), _BATCH_SPANS):
            ids = transform(encoded.read(encoded.spans[first : first + _BATCH_SPANS]))
            if len(ids) and not 0 <= ids.min() <= ids.max() < size:  # counting checks no bounds
                raise ValueError("the transform gave an id that stands for no word")
            writer.append(np.ascontiguousarray(ids, np.int32), size)
        added = "".join(f"{word}\n" for word in new_words).encode()
        writer.add_words((encoded.folder / _WORDS).read_bytes() + added)
        writer.finish(size, encoded.pruned_below, encoded.skipped)
    rewritten = _open(folder)
    with rewritten.ids:
        yield rewritten


def _cached(
    text: TrainingText, tokenizer: Tokenizer, corpus: Corpus, threads: int
) -> EncodedText | None:
    cache = corpus.path / CACHE / "ids"
    key = f"{VERSION}-{corpus.fingerprint}"
    folder = cache / key / "-".join(map(str, astuple(tokenizer)))
    nearest = next(parent for parent in folder.parents if parent.exists())
    if not os.access(nearest, os.W_OK):  # a colleague's corpus, say
        return _open_if_complete(folder)
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache.with_suffix(".lock")):  # two presets may be started at once
        if encoded := _open_if_complete(folder):
            return encoded
        for stale in [folder, *(entry for entry in cache.iterdir() if entry.name != key)]:
            shutil.rmtree(stale, ignore_errors=True)
        _write(text, tokenizer, folder, threads)
        return _open(folder)


def _open_if_complete(folder: Path) -> EncodedText | None:
    try:
        return _open(folder)
    except (OSError, ValueError):  # never finished, or lost in a power cut
        return None


def _open(folder: Path) -> EncodedText:
    summary = json.loads((folder / _SUMMARY).read_bytes())
    if summary["sizes"] != _sizes(folder):
        raise ValueError(f"a file of {folder} is cut short")
    bounds = np.load(folder / _BOUNDS)
    return EncodedText(
        folder=folder,
        spans=sliding_window_view(bounds, 2) if len(bounds) > 1 else np.empty((0, 2), np.int64),
        counts=np.load(folder / _COUNTS),
        ids=(folder / _IDS).open("rb", buffering=0),
        pruned_below=summary["floor"],
        skipped=summary["skipped"],
        fingerprint=summary["fingerprint"],
    )


def _sizes(folder: Path) -> list[int]:
    return [(folder / name).stat().st_size for name in (_IDS, _WORDS, _COUNTS, _BOUNDS)]


def _write(text: TrainingText, tokenizer: Tokenizer, folder: Path, threads: int) -> None:
    encoder, segments = BlockEncoder(tokenizer), Segments(folder / _SEGMENTS)
    reserved = encoder.words.strings(0)

    def end_segment() -> None:
        length, counts = writer.end_segment(encoder.words.size)
        segments.add(length, encoder.words.strings(FIRST_WORD), counts)
        encoder.reset()

    def insert(partial: PartialIds) -> None:
        if is_full(encoder.words):
            end_segment()
        ids = encoder.insert_missing(partial)
        writer.append(ids, encoder.words.size)

    with _writing(folder) as writer:
        # This thread reads, since a user's generator may be bound to it.
        with (
            _pool(min(threads - 1, _MAX_LOOKUP_THREADS)) as lookup_pool,
            _pool(min(threads - 1, 1)) as insert_pool,
        ):
            blocks = text.blocks if tokenizer == WHITESPACE else text.masked_blocks()
            for _ in insert_pool.map(insert, lookup_pool.map(encoder.lookup, blocks)):
                pass
        if not segments:
            writer.add_words(encoder.words.strings(0))
            writer.finish(encoder.words.size, 1, text.skipped)
            return
        end_segment()
        pruned_below = segments.merge()
        writer.add_words(reserved)
        writer.finish(
            writer.renumber(segments.renumberings(pruned_below)), pruned_below, text.skipped
        )


def _pool(count: int) -> AbstractContextManager[Pool]:
    return thread_pool(count) if count else nullcontext(Pool())


@contextmanager
def _writing(folder: Path) -> Iterator["_Writer"]:
    """Overwrites whatever an earlier run left in the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _SUMMARY).unlink(missing_ok=True)
    shutil.rmtree(folder / _SEGMENTS, ignore_errors=True)
    try:
        with (folder / _IDS).open("w+b") as ids, (folder / _WORDS).open("wb") as words:
            yield _Writer(folder, ids, words)
    finally:
        shutil.rmtree(folder / _SEGMENTS, ignore_errors=True)


class _Writer:
    """Fills a folder. In its methods, `size` is the number of ids in use."""

    def __init__(self, folder: Path, ids: BinaryIO, words: BinaryIO) -> None:
        self._folder, self._ids, self._words = folder, ids, words
        self._ids_digest, self._words_digest = xxh3_128(), xxh3_128()
        self._counts = np.zeros(FIRST_WORD, np.int64)
        self._bounds = [np.zeros(1, np.int64)]
        self._length = self._last_bound = self._segment_start = 0

    def append(self, ids: Ids, size: int) -> None:
        self._counts = with_capacity(self._counts, size)
        bounds = np.empty(len(ids) // SPAN_IDS + 1, np.int64)
        found, self._last_bound = count_and_split(
            ids, self._counts, self._length, self._last_bound, bounds
        )
        self._bounds.append(bounds[:found])
        self._length += len(ids)
        self._write_ids(ids)

    def add_words(self, lines: bytes) -> None:
        """Append to the list of words, which has a line for each id."""
        self._words.write(lines)
        self._words_digest.update(lines)

    def end_segment(self, size: int) -> tuple[int, NDArray[np.int64]]:
        """The length of the text since the last segment, and the counts of its words."""
        length, counts = self._length - self._segment_start, self._counts[FIRST_WORD:size]
        self._segment_start, self._counts = self._length, self._counts[:FIRST_WORD].copy()
        return length, counts

    def renumber(self, segments: Iterable[Renumbering]) -> int:
        """Replace each segment's local ids by the final ones. Returns the number of ids in use."""
        self._ids.seek(0)
        self._ids_digest.reset()
        counts = [self._counts]
        for segment in segments:
            for first in range(0, segment.length, BATCH_IDS):
                old = self._ids.read(min(BATCH_IDS, segment.length - first) * _ID_BYTES)
                self._ids.seek(-len(old), os.SEEK_CUR)
                self._write_ids(segment.ids.take(np.frombuffer(old, np.int32)))
            self.add_words(segment.lines)
            counts.append(segment.counts)
        self._counts = np.concatenate(counts)
        self._counts[RARE] = self._length - self._counts.sum()
        return len(self._counts)

    def finish(self, size: int, pruned_below: int, skipped: dict[str, int]) -> None:
        self._ids.flush()
        self._words.flush()
        np.save(self._folder / _COUNTS, with_capacity(self._counts, size)[:size])
        end = [self._length] if self._length > self._last_bound else []
        np.save(self._folder / _BOUNDS, np.concatenate([*self._bounds, np.array(end, np.int64)]))
        digest = xxh3_128(self._ids_digest.digest() + self._words_digest.digest())
        summary = {
            "floor": pruned_below,
            "skipped": skipped,
            "fingerprint": digest.hexdigest(),
            "sizes": _sizes(self._folder),
        }
        (self._folder / _SUMMARY).write_text(json.dumps(summary), "utf-8")  # last: it marks the end

    def _write_ids(self, ids: Ids) -> None:
        self._ids.write(ids.data)
        self._ids_digest.update(ids.data)


@compiled
def count_and_split(
    ids: Any, counts: Any, pos: int, last_bound: int, bounds: Any
) -> tuple[int, int]:
    """Count the ids, which start at `pos` in the file, and list where spans end."""
    found = 0
    for word in ids:
        counts[word] += 1
        pos += 1
        if pos - last_bound >= (SPAN_IDS if word == LINE_BREAK else MAX_SPAN_IDS):
            bounds[found] = last_bound = pos
            found += 1
    return found, last_bound
