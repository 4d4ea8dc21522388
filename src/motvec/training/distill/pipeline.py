"""`distill`: choose sentences, ask the teacher, fit the words, and join both kinds of vector."""

import json
import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from xxhash import xxh3_128_hexdigest

from motvec import extras
from motvec.errors import FileError, MotvecError, require_whole
from motvec.files import folders
from motvec.files.paths import AnyPath, Paths, one_or_several, user_path
from motvec.training.distill import sampling
from motvec.training.runs import open_base
from motvec.training.settings import SENTENCES, TEACHER
from motvec.training.sources import TextSources, TrainingText, open_training_text
from motvec.vectors.arrays import Floats, rescaled
from motvec.vectors.contents import Contents
from motvec.vectors.loading import Model, load
from motvec.vectors.pooling import whitening, word_weights
from motvec.vectors.queries import Vectors, contents_of, from_contents, sentence_encoder_of
from motvec.vectors.record import Distillation
from motvec.vectors.storage import folder as model_folder

if TYPE_CHECKING:
    from motvec.training.distill.teacher import Teacher

_WORDS = 50_000  # the most frequent, about which the teacher is asked one by one
_MIN_SENTENCES = 50
_IMPORTANCE_POWER = 0.75

log = logging.getLogger(__name__)


def distill(
    model: Model,
    sources: TextSources,
    output: AnyPath | None = None,
    *,
    teacher: Paths | None = None,
    sentences: int = SENTENCES,
    overwrite: bool = False,
) -> Vectors:
    """Have a sentence-transformers model, or several, teach a model on a text, and give a new one.

    The teacher's answers are kept in the cache, so a run that was stopped goes on.
    """
    require_whole("sentences", sentences, _MIN_SENTENCES)
    folder = None if output is None else user_path(output)
    base, _ = open_base(model, folder)
    text = open_training_text(sources)
    return distill_from(base, text, load_teachers(teacher), folder, sentences, overwrite)


def load_teachers(names: Paths | None) -> list["Teacher"]:
    extras.require("distill", "Learning from a teacher")
    from motvec.training.distill.teacher import Teacher

    return [Teacher(os.fspath(name)) for name in one_or_several(names) or [TEACHER]]


def distill_from(
    base: Vectors,
    text: TrainingText,
    teachers: Sequence["Teacher"],
    folder: Path | None,
    count: int,
    overwrite: bool,
) -> Vectors:
    contents_of(base).require_words("Distilling")
    candidates = sampling.candidates(text.blocks if text.is_tokenized else text.masked_blocks())
    for reason, skipped in text.skipped.items():
        log.warning("Left out: %s: %s.", reason, f"{skipped:,}")
    inputs = [contents_of(base).fingerprint(), [t.fingerprint for t in teachers], count, candidates]
    record = Distillation(
        teachers=[teacher.name for teacher in teachers],
        sources=text.names,
        sentences=0,
        fingerprint=xxh3_128_hexdigest(json.dumps(inputs).encode()),
    )
    if folder is None:
        return from_contents(_distill(base, candidates, teachers, count, record))
    with folders.claim(folder, "model", overwrite=overwrite) as finished:
        if overwrite or not finished:
            model_folder.write(_distill(base, candidates, teachers, count, record), folder)
        elif (finished.get("distillation") or {}).get("fingerprint") != record.fingerprint:
            raise FileError(folder, "another model is here. Pass --overwrite to replace it.")
        else:
            log.info("The model is up to date.")
    return load(folder)


def _distill(
    base: Vectors,
    candidates: list[str],
    teachers: Sequence["Teacher"],
    count: int,
    record: Distillation,
) -> Contents:
    from motvec.training.distill.fitting import fit
    from motvec.training.distill.joining import join

    old, encoder = contents_of(base), sentence_encoder_of(base)
    frequencies = old.frequencies()
    weights = word_weights(old.words, frequencies)
    importance = (frequencies**_IMPORTANCE_POWER * weights**2).astype(np.float32)
    chosen = sampling.most_informative(candidates, encoder.bags(candidates), importance, count)
    if len(chosen) < _MIN_SENTENCES:
        raise MotvecError(
            f"Distilling needs {_MIN_SENTENCES} distinct sentences with words that the model "
            f"knows, and this text has {len(chosen)}."
        )
    sentences = [candidates[index] for index in chosen]
    joint = " " if old.may_have_phrases else "_"
    words = [word.replace("_", joint) for word in old.words[:_WORDS]]
    taught = fit(
        rescaled(old.matrix[:] @ whitening(old.matrix, frequencies, weights)),
        weights,
        encoder.bags(sentences),
        _ask(teachers, words, "words"),
        _ask(teachers, sentences, "sentences"),
        teachers[0].device,
    )
    new = join(old, weights, taught, candidates)
    return replace(new, distillation=replace(record, sentences=len(sentences)))


def _ask(teachers: Sequence["Teacher"], texts: list[str], unit: str) -> Floats:
    """Their vectors side by side, each centred and of the same length."""
    answers = (teacher.encode(texts, unit) for teacher in teachers)
    return rescaled(np.hstack([rescaled(answer - answer.mean(axis=0)) for answer in answers]))
