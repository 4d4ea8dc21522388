"""The text as word ids on disk, in spans that can be read in any order.

Every word has an id, however rare, so that any minimum count can use the same file. A corpus
keeps its encoded text in its cache.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, replace
from io import FileIO
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from xxhash import xxh3_128

from motvec.corpus.folder import CACHE, Corpus
from motvec.errors import FileError
from motvec.text.tokenizer import Tokenizer
from motvec.training.compiling import compiled
from motvec.training.interning import FIRST_WORD, LINE_BREAK, TOO_LONG, Ids, with_room
from motvec.training.numbering import Numbering
from motvec.training.sources import Text
from motvec.workers import Pool

VERSION = 1  # of the files below; raising it voids the cache

SPAN_IDS = 1024  # a span ends at the first line break after this many ids...
MAX_SPAN_IDS = 4096  # ...or here, inside a very long line

_IDS, _WORDS, _COUNTS, _CUTS, _SUMMARY = "ids", "words", "counts.npy", "cuts.npy", "summary.json"
_ID_BYTES = 4
_BATCH_SPANS = 1024

Spans = NDArray[np.int64]  # (spans, 2): where each starts and stops among the ids


@dataclass(frozen=True, kw_only=True)
class Encoded:
    folder: Path
    # Held open, since another run may replace the cache. Not memory-mapped, since the pages would
    # count as the process's own.
    ids: FileIO
    spans: Spans
    counts: NDArray[np.int64]  # by id
    skipped: dict[str, int]
    fingerprint: str  # of the words in their lines, however they were stored
    _reading: Lock = field(default_factory=Lock)

    def read(self, spans: Spans) -> Ids:
        """The ids of these spans, with a line break after each."""
        ends = np.cumsum(spans[:, 1] - spans[:, 0] + 1)
        ids = np.full(ends[-1], LINE_BREAK, np.int32)
        with self._reading:
            for (start, stop), end in zip(spans.tolist(), ends.tolist(), strict=True):
                self.ids.seek(start * _ID_BYTES)
                place = ids[end - 1 - (stop - start) : end - 1]
                if self.ids.readinto(place.data) != place.nbytes:
                    raise FileError(self.folder, "this cache is cut short. Delete it.")
        return ids

    def spell(self, ids: NDArray[np.int64]) -> list[str]:
        text = (self.folder / _WORDS).read_bytes()
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        bounds = zip((ends[ids - 1] + 1).tolist(), ends[ids].tolist(), strict=True)
        return [text[start:end].decode() for start, end in bounds]

    def ids_of(self, words: list[str]) -> NDArray[np.int64]:
        """The id of each word, or -1."""
        lines = [f"{word}\n".encode(errors="surrogatepass") for word in words]
        found = dict.fromkeys(lines, -1)
        with (self.folder / _WORDS).open("rb") as file:
            for number, line in enumerate(file):
                if number >= FIRST_WORD and line in found:
                    found[line] = number
        return np.array([found[line] for line in lines], np.int64)

    def portion(self, words: int, seed: int) -> "Encoded":
        """Spans drawn at random that hold exactly this many words, or all of them."""
        if words >= self.text_words:
            return self
        spans = np.random.default_rng(seed).permutation(self.spans)
        counts = np.zeros_like(self.counts)
        taken = 0
        while words:
            ids = self.read(spans[taken : taken + 1])
            if len(places := np.flatnonzero(ids >= FIRST_WORD)) > words:
                ids = ids[: places[words]]
                spans[taken, 1] = spans[taken, 0] + len(ids)
            np.add.at(counts, ids, 1)
            words, taken = max(0, words - len(places)), taken + 1
        return replace(self, spans=spans[:taken], counts=counts)

    @property
    def text_words(self) -> int:
        return int(self.counts[FIRST_WORD:].sum())

    @property
    def dropped(self) -> dict[str, int]:
        too_long = int(self.counts[TOO_LONG])
        return {**self.skipped, **({"too long": too_long} if too_long else {})}


@contextmanager
def encode(text: Text, tokenizer: Tokenizer, scratch: Path) -> Iterator[Encoded]:
    """Encode the text in its corpus's cache, unless it is there already, or else in `scratch`."""
    encoded = _cached(text, tokenizer, text.corpus) if text.corpus else None
    if encoded is None:
        _write(text, tokenizer, scratch)
        encoded = _open(scratch)
    with encoded.ids:
        yield encoded


@contextmanager
def rewrite(
    encoded: Encoded, change: Callable[[Ids], Ids], new_words: list[str], folder: Path
) -> Iterator[Encoded]:
    """Pass the text through `change`, whole spans at a time and in order, into another folder.

    In what `change` gives, id `len(encoded.counts) + k` stands for `new_words[k]`.
    """
    firsts = range(0, len(encoded.spans), _BATCH_SPANS)
    batches = (change(encoded.read(encoded.spans[at : at + _BATCH_SPANS])) for at in firsts)
    spellings = (encoded.folder / _WORDS).read_bytes()
    spellings += "".join(f"{word}\n" for word in new_words).encode()
    _store(batches, lambda: spellings, encoded.skipped, folder)
    rewritten = _open(folder)
    with rewritten.ids:
        yield rewritten


def _cached(text: Text, tokenizer: Tokenizer, corpus: Corpus) -> Encoded | None:
    cache = corpus.path / CACHE / "ids"
    edition = f"{VERSION}-{corpus._manifest['fingerprint']}"
    folder = cache / edition / "-".join(map(str, astuple(tokenizer)))
    nearest = next(parent for parent in folder.parents if parent.exists())
    if not os.access(nearest, os.W_OK):  # a colleague's corpus, say
        return _open_if_whole(folder)
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache.with_suffix(".lock")):  # two presets may be started at once
        if encoded := _open_if_whole(folder):
            return encoded
        for stale in [folder, *(entry for entry in cache.iterdir() if entry.name != edition)]:
            shutil.rmtree(stale, ignore_errors=True)
        _write(text, tokenizer, folder)
        return _open(folder)


def _open_if_whole(folder: Path) -> Encoded | None:
    try:
        return _open(folder)
    except (OSError, ValueError):  # never finished, or lost in a power cut
        return None


def _open(folder: Path) -> Encoded:
    summary = json.loads((folder / _SUMMARY).read_bytes())
    if summary.pop("sizes") != _sizes(folder):
        raise ValueError(f"a file of {folder} is cut short")
    cuts = np.load(folder / _CUTS)
    return Encoded(
        folder=folder,
        spans=np.column_stack([cuts[:-1], cuts[1:]]),
        counts=np.load(folder / _COUNTS),
        ids=(folder / _IDS).open("rb", buffering=0),
        **summary,
    )


def _sizes(folder: Path) -> list[int]:
    return [(folder / name).stat().st_size for name in (_IDS, _WORDS, _COUNTS, _CUTS)]


def _write(text: Text, tokenizer: Tokenizer, folder: Path) -> None:
    numbering = Numbering(tokenizer)
    # This thread reads, since a user's generator may be bound to it; another does the numbering.
    with ThreadPoolExecutor(1) as executor:
        batches = Pool(executor).map(numbering, text.blocks)
        _store(batches, lambda: numbering.words.spellings(0), text.skipped, folder)


def _store(
    batches: Iterator[Ids], spell: Callable[[], bytes], skipped: dict[str, int], folder: Path
) -> None:
    counts = np.zeros(FIRST_WORD, np.int64)
    cuts = [np.zeros(1, np.int64)]
    digest = xxh3_128()
    size = last_cut = 0

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _IDS).open("wb") as file:
        for batch in batches:
            ids = np.ascontiguousarray(batch, np.int32)
            counts = with_room(counts, ids.max(initial=0) + 1)
            fresh = np.empty(len(ids) // SPAN_IDS + 1, np.int64)
            found, last_cut = _tally(ids, counts, size, last_cut, fresh)
            cuts.append(fresh[:found])
            file.write(ids.data)
            digest.update(ids.data)
            size += len(ids)
    spellings = spell()
    words = spellings.count(b"\n")
    digest.update(spellings)
    (folder / _WORDS).write_bytes(spellings)
    np.save(folder / _COUNTS, with_room(counts, words)[:words])
    np.save(folder / _CUTS, np.unique(np.concatenate([*cuts, [size]])))
    summary = {"skipped": skipped, "fingerprint": digest.hexdigest(), "sizes": _sizes(folder)}
    (folder / _SUMMARY).write_text(json.dumps(summary), "utf-8")  # last: it marks the end


@compiled
def _tally(ids: Any, counts: Any, place: int, last_cut: int, cuts: Any) -> tuple[int, int]:
    """Count ids that stand from `place` on in the file, and note where spans end."""
    found = 0
    for word in ids:
        counts[word] += 1
        place += 1
        if place - last_cut >= (SPAN_IDS if word == LINE_BREAK else MAX_SPAN_IDS):
            cuts[found] = last_cut = place
            found += 1
    return found, last_cut
