"""Write a fastText model that gives motvec's vectors, for unseen words too."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.files.compression import COMPRESSED_SUFFIXES
from motvec.vectors.arrays import Floats, slices_with_progress
from motvec.vectors.contents import Contents
from motvec.vectors.formats import fasttext
from motvec.vectors.ngrams import Ngrams

_SHARED_SETTINGS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("window", "epochs", "min_count", "negative"), (int,)),
    "sample": (int, float),
}


def write_fasttext(contents: Contents, keys: list[bytes], path: Path) -> None:
    if path.suffix in COMPRESSED_SUFFIXES:
        raise FileError(path, "fastText reads no compressed model. Name a .bin file.")
    settings, ngrams = _settings(contents), contents.ngrams
    size, dim = contents.matrix.shape
    counts = size // np.arange(1, size + 1) if contents.counts is None else contents.counts
    with atomic_write(path) as file:

        def write_rows(count: int, rows: Callable[[slice], Floats]) -> None:
            for part in slices_with_progress(f"Writing {path.name}", count):
                file.write(np.ascontiguousarray(rows(part), "<f4").data)

        file.write(fasttext.MAGIC + fasttext.VERSION.to_bytes(4, "little"))
        file.write(fasttext.SETTINGS.pack(*settings))
        file.write(fasttext.DICTIONARY.pack(size, size, 0, counts.sum()))
        file.write((-1).to_bytes(8, "little", signed=True))  # not pruned
        for key, count in zip(keys, counts.tolist(), strict=True):
            file.write(key + b"\0" + fasttext.ENTRY.pack(count, 0))
        file.write(b"\0" + fasttext.SHAPE.pack(size + settings.buckets, dim))  # not quantised
        write_rows(size, lambda part: _own_rows(contents.matrix[part], keys[part], ngrams))
        if ngrams:
            write_rows(ngrams.buckets, lambda part: _bucket_rows(ngrams, part))
        file.write(b"\0" + fasttext.SHAPE.pack(size, dim))
        outputs = np.broadcast_to(0, (size, dim)) if contents.outputs is None else contents.outputs
        write_rows(size, outputs.__getitem__)


def _settings(contents: Contents) -> fasttext.Settings:
    trained = contents.training.settings if contents.training else {}
    known: dict[str, Any] = {  # informative only: an invalid one keeps its default
        name: trained[name]
        for name, kinds in _SHARED_SETTINGS.items()
        if isinstance(trained.get(name), kinds) and 0 <= trained[name] < 1 << 31
    }
    if ngrams := contents.ngrams:
        known |= {"buckets": ngrams.buckets, "shortest": ngrams.shortest, "longest": ngrams.longest}
    model = 2 if trained.get("algorithm") == "skipgram" else 1
    return fasttext.Settings(contents.matrix.shape[1], model=model, **known)


def _own_rows(vectors: Floats, keys: list[bytes], ngrams: Ngrams | None) -> Floats:
    """The rows that, averaged with those of the words' n-grams, give these vectors."""
    if ngrams is None:
        return vectors
    totals = np.zeros(vectors.shape, np.float64)
    counts = ngrams.add_to(totals, keys)
    own: Floats = (vectors * (counts[:, None] + 1) - totals).astype(np.float32)
    return own


def _bucket_rows(ngrams: Ngrams, part: slice) -> Floats:
    rows = ngrams.rows[part]
    block = np.zeros((len(rows), ngrams.table.shape[1]), np.float32)
    block[rows >= 0] = ngrams.table[rows[rows >= 0]]
    return block
