"""The model folder, as docs/formats.md describes it."""

import logging
import shutil
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, fields
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from motvec import folders
from motvec.atomic import atomic_write, write_text
from motvec.errors import FileError
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.card import card
from motvec.vectors.contents import Contents, slices
from motvec.vectors.ngrams import Ngrams

SCRATCH = ".scratch"  # files of a run in progress, of no use once it has ended

_WORDS = "words.txt"
_VECTORS = "vectors.npy"
_NORMS = "norms.npy"
_COUNTS = "counts.npy"
_NGRAM_ROWS = "ngrams/rows.npy"
_NGRAM_TABLE = "ngrams/table.npy"
_OUTPUTS = "training/outputs.npy"
_CARD = "card.md"
_STAGED = f"{SCRATCH}/staged"

log = logging.getLogger(__name__)


def describe(contents: Contents) -> dict[str, Any]:
    return {
        "words": len(contents.words),
        "dim": contents.matrix.shape[1],
        "dtype": contents.matrix.dtype.name,
        "has_counts": contents.counts is not None,
        "ngrams": _describe_ngrams(contents.ngrams) if contents.ngrams else None,
        "text": asdict(contents.tokenizer) if contents.tokenizer else None,
        "training": deepcopy(contents.training),
        "repairs": dict(contents.repairs),
    }


def _describe_ngrams(ngrams: Ngrams) -> dict[str, Any]:
    return {
        "shortest": ngrams.shortest,
        "longest": ngrams.longest,
        "buckets": ngrams.buckets,
        "rows": len(ngrams.table),
        "dtype": ngrams.table.dtype.name,
    }


def read(folder: Path) -> Contents:
    """Open a model; its arrays are memory-mapped."""
    manifest = folders.read_manifest(folder, "model")
    try:
        size, dim = manifest["words"], manifest["dim"]
        words = (folder / _WORDS).read_bytes().decode().split("\n")[:-1]
        if len(words) != size:
            raise ValueError(f"{_WORDS} has {len(words):,} words, not {size:,}")
        outputs = folder / _OUTPUTS
        return Contents(
            words=words,
            matrix=_mapped(folder / _VECTORS, (size, dim)),
            norms=_mapped(folder / _NORMS, (size,)),
            counts=_mapped(folder / _COUNTS, (size,), "<i8") if manifest["has_counts"] else None,
            tokenizer=_tokenizer(manifest["text"], folder) if manifest["text"] else None,
            training=manifest["training"],
            ngrams=_ngrams(manifest["ngrams"], folder, dim) if manifest["ngrams"] else None,
            outputs=_mapped(outputs, (size, dim)) if outputs.exists() else None,
            repairs=manifest["repairs"],
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise FileError(folder, f"this model is damaged: {error}. Copy it again.") from error


def _tokenizer(settings: dict[str, Any], folder: Path) -> Tokenizer:
    """A text setting cannot be ignored: queries would be cut otherwise than the training text."""
    if unknown := sorted(set(settings) - {field.name for field in fields(Tokenizer)}):
        raise FileError(
            folder, f"this model needs the text setting {unknown[0]!r}. Upgrade motvec."
        )
    return Tokenizer(**settings)


def _ngrams(described: dict[str, Any], folder: Path, dim: int) -> Ngrams:
    shortest, longest, buckets = (described[key] for key in ("shortest", "longest", "buckets"))
    if not all(type(number) is int and number > 0 for number in (shortest, longest, buckets)):
        raise ValueError(f"the n-gram settings of {folders.MANIFEST} are not valid")
    if (dtype := described["dtype"]) not in ("float16", "float32"):
        raise FileError(folder, f"this model has n-grams of type {dtype!r}. Upgrade motvec.")
    rows = _mapped(folder / _NGRAM_ROWS, (buckets,), "<i4")
    table = _mapped(folder / _NGRAM_TABLE, (described["rows"], dim), dtype)
    if rows.max() >= len(table):
        raise ValueError(f"{_NGRAM_ROWS} names a row that {_NGRAM_TABLE} does not have")
    return Ngrams(shortest, longest, buckets, rows, table)


def save(contents: Contents, folder: Path, *, overwrite: bool) -> None:
    if folder.suffix in (".bin", ".vec", ".txt"):
        log.warning("%s is a model folder. For a file, ask for a word2vec format.", folder)
    with folders.claim(folder, "model", overwrite=overwrite) as finished:
        if finished and not overwrite:
            if _same(read(folder), contents):
                return
            raise FileError(folder, "another model is here. Pass --overwrite to replace it.")
        write(contents, folder)


def write(contents: Contents, folder: Path) -> None:
    """Write into a claimed folder. A model already there stays whole until the new one is."""
    staged = folder / _STAGED
    arrays = _query_arrays(contents) | {_OUTPUTS: contents.outputs}
    description = describe(contents)
    try:
        write_text(staged / _WORDS, "".join(f"{word}\n" for word in contents.words))
        write_text(staged / _CARD, card(description))
        for name, array in arrays.items():
            if array is not None:
                with atomic_write(staged / name) as file:
                    write_array(file, array)
        folders.write_manifest(folder, "model", None)
        for name in (_WORDS, _CARD, *arrays):
            if arrays.get(name, name) is None:
                (folder / name).unlink(missing_ok=True)
            else:
                (folder / name).parent.mkdir(exist_ok=True)
                (staged / name).replace(folder / name)
        folders.write_manifest(folder, "model", description)
    finally:
        shutil.rmtree(staged, ignore_errors=True)
        for name in (SCRATCH, "ngrams", "training"):
            with suppress(OSError):  # only an empty one goes
                (folder / name).rmdir()


def _query_arrays(contents: Contents) -> dict[str, NDArray[Any] | None]:
    return {
        _VECTORS: contents.matrix,
        _NORMS: contents.norms,
        _COUNTS: contents.counts,
        _NGRAM_ROWS: contents.ngrams.rows if contents.ngrams else None,
        _NGRAM_TABLE: contents.ngrams.table if contents.ngrams else None,
    }


def _same(a: Contents, b: Contents) -> bool:
    if describe(a) != describe(b) or a.words != b.words:
        return False
    return all(
        np.array_equal(ours[part], theirs[part])
        for ours, theirs in zip(_query_arrays(a).values(), _query_arrays(b).values(), strict=True)
        if ours is not None and theirs is not None
        for part in slices(len(ours))
    )


def _mapped(path: Path, shape: tuple[int, ...], dtype: str = "<f4") -> NDArray[Any]:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, SyntaxError, TokenError) as error:  # the header is a Python literal
        raise ValueError(f"{path.name} is cut short, or is not an array") from error
    if array.shape != shape:
        raise ValueError(f"{path.name} has shape {array.shape}, not {shape}")
    if array.dtype != dtype:
        raise ValueError(f"{path.name} holds {array.dtype}, not {np.dtype(dtype)}")
    return np.asarray(array)


def write_array(file: IO[bytes], array: NDArray[Any]) -> None:
    """As np.save, which is very slow on the padded rows that training leaves."""
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    np.lib.format.write_array_header_1_0(file, header)
    for part in slices(len(array)):
        file.write(np.ascontiguousarray(array[part]).data)
