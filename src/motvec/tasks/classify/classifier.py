"""`Classifier`, and its file: NumPy's zip of arrays, which needs no model beside it."""

import json
import zipfile
import zlib
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NamedTuple, overload

import numpy as np

from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.files.paths import AnyPath, user_path
from motvec.tasks.classify.bags import Bag, terms_of, words_of
from motvec.tasks.classify.logistic import log_softmax
from motvec.vectors.arrays import Floats
from motvec.vectors.batches import batched, text_length
from motvec.vectors.quantized import QuantizedMatrix
from motvec.version import __version__

Label = str | int

_FORMAT, _VERSION = "motvec-classifier", 1
_BAGS = ("by_vectors", "by_terms")
_MAX_BYTES = 1 << 29  # once decompressed
_BATCH = 2048
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, OSError)


class Prediction(NamedTuple):
    label: Label
    confidence: float  # about the share of such answers that are right


class Classifier:
    """Labels texts. `train_classifier` makes one, and `load_classifier` opens one."""

    def __init__(
        self, labels: list[Label], bags: list[Bag], bias: Floats, summary: dict[str, Any]
    ) -> None:
        self._labels, self._bags, self._bias, self._summary = labels, bags, bias, summary

    @property
    def labels(self) -> tuple[Label, ...]:
        return tuple(self._labels)

    def __repr__(self) -> str:
        return f"<Classifier: {len(self._labels):,} classes>"

    def info(self) -> dict[str, Any]:
        """Its model and classes, its cross-validated accuracy and its commonest confusions."""
        return deepcopy(self._summary)

    @overload
    def predict(self, texts: str) -> Prediction: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, texts: Iterable[str]) -> list[Prediction]: ...
    def predict(self, texts: str | Iterable[str]) -> Prediction | list[Prediction]:
        """The likeliest label of a text, or of each text."""
        if isinstance(texts, str):
            return self.predict([texts])[0]
        shares = self.probabilities(texts)
        labels = (self._labels[best] for best in shares.argmax(axis=1).tolist())
        return list(map(Prediction, labels, shares.max(axis=1).tolist()))

    def probabilities(self, texts: Iterable[str]) -> Floats:
        """A row for each text, and a column for each of `labels`."""
        by_vectors, by_terms = self._bags
        rows = []
        for batch in batched([texts] if isinstance(texts, str) else texts, text_length, _BATCH):
            words = list(map(words_of, batch))
            logits = by_vectors.scores(words) + by_terms.scores(map(terms_of, words)) + self._bias
            rows.append(np.exp(log_softmax(logits)))
        return np.concatenate(rows)

    def save(self, path: AnyPath, *, overwrite: bool = False) -> None:
        """Write one file. Replacing another needs `overwrite`."""
        manifest = {"format": _FORMAT, "version": _VERSION, "motvec": __version__}
        manifest |= {"labels": self._labels, "summary": self._summary}
        arrays: dict[str, Any] = {"manifest": _bytes(json.dumps(manifest)), "bias": self._bias}
        for name, bag in zip(_BAGS, self._bags, strict=True):
            arrays[f"{name}.terms"] = _bytes("".join(f"{term}\n" for term in bag.terms))
            arrays[f"{name}.weights"] = bag.weights.astype(np.float16)
            arrays[f"{name}.logits"], arrays[f"{name}.scales"] = vars(bag.logits).values()
        with atomic_write(user_path(path), overwrite=overwrite) as file:
            np.savez_compressed(file, **arrays)


def is_classifier(path: AnyPath) -> bool:
    if not (file := user_path(path)).is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(42).endswith(b"manifest.npy")  # the name of the first member


def load_classifier(path: AnyPath) -> Classifier:
    """Open a file that `motvec classify train` or `Classifier.save` wrote."""
    if not is_classifier(path):
        is_there = user_path(path).exists()
        cause = "not a classifier. `motvec classify train` makes one." if is_there else None
        raise FileError(path, cause or "no such file.")
    try:
        with user_path(path).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > _MAX_BYTES:
                raise ValueError(f"it expands to over {_MAX_BYTES:,} bytes")
            manifest = json.loads(arrays["manifest"].tobytes())
            if (manifest["format"], manifest["version"]) != (_FORMAT, _VERSION):
                raise FileError(path, "this classifier has a later format. Upgrade motvec.")
            labels, bias = manifest["labels"], arrays["bias"]
            bags = [_read_bag(arrays, name, len(labels)) for name in _BAGS]
            return Classifier(labels, bags, bias.reshape(len(labels)), manifest["summary"])
    except _DAMAGE as error:
        raise FileError(path, f"this classifier is damaged ({error}). Copy it again.") from error


def _read_bag(arrays: Any, name: str, classes: int) -> Bag:
    terms = arrays[f"{name}.terms"].tobytes().decode().split("\n")[:-1]
    weights, scales = (arrays[f"{name}.{key}"].reshape(len(terms)) for key in ("weights", "scales"))
    logits = arrays[f"{name}.logits"].reshape(len(terms), classes)
    return Bag(terms, weights.astype(np.float32), QuantizedMatrix(logits, scales))


def _bytes(text: str) -> Any:
    return np.frombuffer(text.encode(), np.uint8)
