"""The model folder, as docs/formats.md describes it."""

import logging
import shutil
from copy import deepcopy
from dataclasses import asdict, fields
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec import folders
from motvec.atomic import atomic_write, write_text
from motvec.errors import FileError
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.card import card
from motvec.vectors.contents import Contents, slices

SCRATCH = ".scratch"  # files of a run in progress, of no use once it has ended

_WORDS = "words.txt"
_VECTORS = "vectors.npy"
_NORMS = "norms.npy"
_COUNTS = "counts.npy"
_OUTPUTS = "training/outputs.npy"
_CARD = "card.md"

log = logging.getLogger(__name__)


def describe(contents: Contents) -> dict[str, Any]:
    return {
        "words": len(contents.words),
        "dim": contents.matrix.shape[1],
        "dtype": contents.matrix.dtype.name,
        "has_counts": contents.counts is not None,
        "text": asdict(contents.tokenizer) if contents.tokenizer else None,
        "training": deepcopy(contents.training),
        "repairs": dict(contents.repairs),
    }


def read(folder: Path) -> Contents:
    """Open a model; its arrays are memory-mapped."""
    manifest = folders.read_manifest(folder, "model")
    try:
        size, dim = manifest["words"], manifest["dim"]
        words = (folder / _WORDS).read_bytes().decode().split("\n")[:-1]
        if len(words) != size:
            raise ValueError(f"{_WORDS} has {len(words):,} words, not {size:,}")
        has_outputs = (folder / _OUTPUTS).exists()
        return Contents(
            words=words,
            matrix=_mapped(folder / _VECTORS, (size, dim)),
            norms=_mapped(folder / _NORMS, (size,)),
            counts=_mapped(folder / _COUNTS, (size,), "<i8") if manifest["has_counts"] else None,
            tokenizer=_tokenizer(manifest["text"], folder) if manifest["text"] else None,
            training=manifest["training"],
            outputs=_mapped(folder / _OUTPUTS, (size, dim)) if has_outputs else None,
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
    staged = folder / SCRATCH
    arrays = {
        _VECTORS: contents.matrix,
        _NORMS: contents.norms,
        _COUNTS: contents.counts,
        _OUTPUTS: contents.outputs,
    }
    description = describe(contents)
    try:
        write_text(staged / _WORDS, "".join(f"{word}\n" for word in contents.words))
        write_text(staged / _CARD, card(description))
        for name, array in arrays.items():
            if array is not None:
                _write_array(staged / name, array)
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


def _same(a: Contents, b: Contents) -> bool:
    return (
        describe(a) == describe(b)
        and a.words == b.words
        and (a.counts is None or b.counts is None or np.array_equal(a.counts, b.counts))
        and all(np.array_equal(a.matrix[part], b.matrix[part]) for part in slices(len(a.words)))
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


def _write_array(path: Path, array: NDArray[Any]) -> None:
    """As np.save, which is very slow on the padded rows that training leaves."""
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    with atomic_write(path) as file:
        np.lib.format.write_array_header_1_0(file, header)
        for part in slices(len(array)):
            file.write(np.ascontiguousarray(array[part]).data)
