"""`shrink`: a smaller model, with its size and scores beside the original's."""

from pathlib import Path
from typing import Any, Unpack

from motvec.errors import FileError
from motvec.evaluation.pipeline import EvaluationOptions, EvaluationSuite
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.defaults import Dtype
from motvec.vectors.loading import Model, as_vectors, load, locate
from motvec.vectors.queries import Vectors, contents_of, from_contents
from motvec.vectors.shrinking import ShrinkSettings, shrink_contents
from motvec.vectors.storage import folder, packs
from motvec.vectors.storage.parts import parts_of
from motvec.workflows.pack import pack


def shrink(
    model: Model,
    output: AnyPath,
    *,
    words: int | None = None,
    dim: int | None = None,
    dtype: Dtype | None = None,
    ngram_rows: int | None = None,
    overwrite: bool = False,
    **options: Unpack[EvaluationOptions],
) -> dict[str, Any]:
    """Save a smaller model, and return what `motvec shrink --json` prints.

    With no size and no `dtype`, the numbers become int8. The last keywords are those of `evaluate`.
    An output named `*.motvec` is a pack, and any other a folder.
    """
    target = ShrinkSettings(words=words, dim=dim, dtype=dtype, ngram_rows=ngram_rows)
    target = ShrinkSettings(dtype="int8") if target == ShrinkSettings() else target
    suite = EvaluationSuite(options)
    before, path = as_vectors(model), user_path(output)
    size = _bytes_in_memory(before) if isinstance(model, Vectors) else _bytes_on_disk(locate(model))
    smaller = shrink_contents(contents_of(before), target)
    if path.suffix != packs.SUFFIX or path.is_dir():
        folder.save(smaller, path, overwrite=overwrite)
    elif path.exists() and not overwrite:
        raise FileError(path, "this file exists. Pass --overwrite to replace it.")
    else:
        pack(from_contents(smaller), path, overwrite=True)
    after = load(path)
    scores = suite.score([("before", before), ("after", after)])
    first, second = scores["models"]
    return {
        "path": str(path),
        "restrict": scores["restrict"],
        "before": _sizes(before, size) | first,
        "after": _sizes(after, _bytes_on_disk(path)) | second,
    }


def _sizes(vectors: Vectors, size: int) -> dict[str, Any]:
    info = vectors.info()
    rows = info["ngrams"]["rows"] if info["ngrams"] else 0
    return {"bytes": size, "dtype": info["dtype"], "ngram_rows": rows}


def _bytes_on_disk(model: Path) -> int:
    files = model.rglob("*") if model.is_dir() else [model]
    return sum(file.stat().st_size for file in files if file.is_file())


def _bytes_in_memory(vectors: Vectors) -> int:
    parts = [part for part in parts_of(contents_of(vectors)).values() if part is not None]
    return sum(len(part) if isinstance(part, bytes) else part.nbytes for part in parts)
