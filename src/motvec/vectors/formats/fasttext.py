"""Read fastText's binary models, with or without a version number.

A file holds the settings, the dictionary, the input matrix and the output matrix. The input matrix
has a row for each word and then one for each bucket of n-grams. A word's vector is the mean of its
own row and those of its n-grams.
"""

import struct
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.errors import FileError
from motvec.vectors.arrays import Floats, slices, slices_with_progress
from motvec.vectors.contents import Contents
from motvec.vectors.formats.detection import MAX_DIM, MAX_WORD_BYTES, TRUNCATED
from motvec.vectors.formats.vocabulary import VocabularyBuilder
from motvec.vectors.ngrams import END_OF_LINE, MAX_BUCKETS, MAX_LENGTH, Ngrams

MAGIC = struct.pack("<i", 793712314)
VERSION = 12
SETTINGS = struct.Struct("<12id")
DICTIONARY = struct.Struct("<3iq")  # entries, words, labels; words of the text
ENTRY = struct.Struct("<qb")  # after the word and a zero byte: its count, and 1 for a label
SHAPE = struct.Struct("<2q")

BLOCK_BYTES = 1 << 20

_SUPERVISED = 3


class Settings(NamedTuple):
    """In the file's order, with fastText's defaults."""

    dim: int
    window: int = 5
    epochs: int = 5
    min_count: int = 5
    negative: int = 5
    word_ngrams: int = 1
    loss: int = 2  # negative sampling
    model: int = 1  # CBOW; 2 is skip-gram
    buckets: int = 0
    shortest: int = 0
    longest: int = 0
    update_rate: int = 100
    sample: float = 1e-4


@dataclass(frozen=True)
class Model:
    version: int
    keys: list[bytes]  # the raw bytes of the words that were kept
    counts: NDArray[np.int64]
    own_rows: Floats
    ngrams: Ngrams | None


def is_model(head: bytes) -> bool:
    """An old file has no magic number, but starts with settings that nothing else resembles."""
    if len(head) < SETTINGS.size or head.startswith(MAGIC):
        return head.startswith(MAGIC)
    settings = Settings(*SETTINGS.unpack_from(head))
    return 0 < settings.dim <= MAX_DIM and 0 < settings.loss < 4 and 0 < settings.model < 4


def read(stream: BufferedReader, head: bytes, path: Path, vocabulary: VocabularyBuilder) -> Model:
    """The output matrix is never read. The buckets of an uncompressed file are memory-mapped."""
    file = _Reader(stream, head, path)
    version = file.version() if head.startswith(MAGIC) else 0
    settings = _validate(Settings(*file.unpack(SETTINGS)), version, path)
    keys, counts = file.dictionary(version)
    if (version and file.take(1) != b"\0") or file.is_pruned:
        raise FileError(
            path,
            "this is a quantised fastText classifier, which motvec does not read. "
            "Give the .bin or the .vec file that it was made from.",
        )
    rows, dim = file.unpack(SHAPE)
    if dim != settings.dim or rows != len(keys) + settings.buckets:
        raise _damaged(path, "its matrix does not fit its dictionary")
    kept = np.array(vocabulary.add(keys), np.int64)
    own_rows = file.rows(len(keys), dim)[kept]
    ngrams = None
    shortest = max(settings.shortest, 1)
    if settings.buckets and shortest <= settings.longest:
        table = file.rows(settings.buckets, dim)
        identity = np.arange(len(table), dtype=np.int32)
        ngrams = Ngrams(shortest, settings.longest, len(table), identity, table)
    return Model(version, [keys[index] for index in kept], counts[kept], own_rows, ngrams)


def compose(model: Model, path: Path, vocabulary: VocabularyBuilder) -> Contents:
    """Turn each word's own row into its vector, with fastText's order of operations."""
    matrix, ngrams = model.own_rows, model.ngrams
    skip = END_OF_LINE if model.version else None  # unversioned models give it n-grams too
    if ngrams:
        with np.errstate(over="ignore", invalid="ignore"):  # such vectors are rejected below
            for part in slices_with_progress("Adding up n-grams", len(matrix), 512):
                counts = ngrams.add_to(matrix[part], model.keys[part], skip)
                matrix[part] *= (1 / (counts[:, None] + 1)).astype(np.float32)
    contents = vocabulary.contents(matrix)
    return replace(contents, ngrams=ngrams, counts=model.counts if model.counts.min() > 0 else None)


def _validate(settings: Settings, version: int, path: Path) -> Settings:
    if version == 11 and settings.model == _SUPERVISED:  # their n-gram lengths were unused
        settings = settings._replace(longest=0)
    for name, value, least, most in [
        ("dimensions", settings.dim, 1, MAX_DIM),
        ("buckets", settings.buckets, 0, MAX_BUCKETS),
        ("characters in an n-gram", settings.longest, 0, MAX_LENGTH),
    ]:
        if not least <= value <= most:
            raise FileError(path, f"{value:,} {name}; the limits are {least} and {most:,}.")
    return settings


def _damaged(path: Path, how: str) -> FileError:
    return FileError(path, f"this fastText model is damaged: {how}. Download it again.")


class _Reader:
    """Reads field by field. Memory grows with what the file holds, never with what it claims."""

    def __init__(self, stream: BufferedReader, head: bytes, path: Path) -> None:
        self._stream, self._path = stream, path
        self._position = 0
        self.is_pruned = False
        with path.open("rb") as raw:
            self._is_uncompressed = head.startswith(raw.read(len(MAGIC)))

    def version(self) -> int:
        version: int = self.unpack(struct.Struct("<4xi"))[0]
        if not 0 < version <= VERSION:
            raise FileError(
                self._path, f"a fastText model of version {version}; motvec reads up to {VERSION}."
            )
        return version

    def dictionary(self, version: int) -> tuple[list[bytes], NDArray[np.int64]]:
        """The words and their counts. A classifier's labels, which come last, are left out."""
        size, words, labels, _ = self.unpack(DICTIONARY)
        pairs = self.unpack(struct.Struct("<q"))[0] if version else -1
        if min(words, labels) < 0 or size != words + labels:
            raise _damaged(self._path, "its dictionary's sizes do not add up")
        keys: list[bytes] = []
        counts = bytearray()
        block, at = b"", 0
        while len(keys) < size:
            end = block.find(b"\0", at, at + MAX_WORD_BYTES + 1)
            if 0 <= end < len(block) - ENTRY.size:
                keys.append(block[at:end])
                counts += block[end + 1 : end + 9]
                at = end + 1 + ENTRY.size
                continue
            if end < 0 and len(block) - at > MAX_WORD_BYTES:
                raise _damaged(self._path, f"a word is over {MAX_WORD_BYTES:,} bytes long")
            left = 1 + ENTRY.size * (size - len(keys) - 1)  # a lower bound: never read past the end
            if not (chunk := self._stream.read(min(left, BLOCK_BYTES))):
                cause = f"the header says {size} words, but the file has {len(keys)}. {TRUNCATED}"
                raise FileError(self._path, cause)
            self._position += len(chunk)
            block, at = block[at:] + chunk, 0
        self.is_pruned = pairs >= 0  # only quantising prunes
        return keys[:words], np.frombuffer(counts, "<i8")[:words]

    def rows(self, count: int, dim: int) -> Floats:
        if self._is_uncompressed and count:
            start, self._position = self._position, self._position + 4 * count * dim
            if self._position > self._path.stat().st_size:
                raise self._truncated()
            return np.asarray(np.memmap(self._path, "<f4", "r", start, (count, dim)))
        numbers = bytearray()
        for part in slices(4 * count * dim, BLOCK_BYTES):
            numbers += self.take(part.stop - part.start)
        return np.frombuffer(numbers, "<f4").reshape(-1, dim)

    def unpack(self, fields: struct.Struct) -> tuple[Any, ...]:
        return fields.unpack(self.take(fields.size))

    def take(self, size: int) -> bytes:
        taken = self._stream.read(size)
        if len(taken) < size:
            raise self._truncated()
        self._position += size
        return taken

    def _truncated(self) -> FileError:
        return FileError(self._path, f"this fastText model ends too soon. {TRUNCATED}")
