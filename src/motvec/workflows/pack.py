"""`pack`: a model as one file to publish, free of its training text and of local paths."""

import hashlib
from dataclasses import replace

from motvec.errors import FileError
from motvec.files.paths import AnyPath, last_name, user_path
from motvec.vectors.loading import Model, as_vectors, locate
from motvec.vectors.queries import Vectors, contents_of
from motvec.vectors.record import TrainingRecord
from motvec.vectors.storage import packs


def pack(
    model: Model,
    output: AnyPath,
    *,
    description: str | None = None,
    credit: str | None = None,
    licence: str | None = None,
    overwrite: bool = False,
) -> str:
    """Write the pack, and return its SHA-256 digest. The three texts go in the model card.

    An earlier pack is replaced; any other file needs `overwrite`.
    """
    path = user_path(output)
    if path.is_file() and not (overwrite or packs.is_pack(path)):
        raise FileError(path, "this file is not a pack. Pass --overwrite to replace it.")
    contents = contents_of(as_vectors(model))
    about = dict(contents.about)
    if not (isinstance(model, Vectors) or contents.training or packs.is_pack(locate(model))):
        about.setdefault("source", last_name(locate(model)))
    given = {"description": description, "credit": credit, "licence": licence}
    about |= {key: " ".join(text.split()) for key, text in given.items() if text}
    training = contents.training and _redacted(contents.training)
    packs.write(replace(contents, training=training, about=about, outputs=None), path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _redacted(training: TrainingRecord) -> TrainingRecord:
    """The record without the user's terms, nor the words that adaptation moved."""
    if adaptation := training.adaptation:
        base = adaptation.training and _redacted(adaptation.training)
        adaptation = replace(adaptation, moved=[], training=base)
    settings = training.settings | {"terms": None} if training.terms else training.settings
    return replace(training, settings=settings, adaptation=adaptation)
