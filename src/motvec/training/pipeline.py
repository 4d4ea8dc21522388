"""`train`: encode the text, choose the vocabulary, run the epochs, keep the record."""

import logging
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

import numpy as np

from motvec import folders
from motvec.errors import FileError, MotvecError
from motvec.paths import AnyPath, user_path
from motvec.training.encoding import Encoded, encode
from motvec.training.schedule import Trainer
from motvec.training.settings import Options, Settings
from motvec.training.sources import Material, Text, open_material
from motvec.training.vocabulary import choose_vocabulary
from motvec.vectors import folder as model_folder
from motvec.vectors.contents import Contents, row_norms
from motvec.vectors.loading import load
from motvec.vectors.queries import Vectors
from motvec.workers import how_many

_FEW_WORDS = 500_000
_UNTAUGHT = 0.9  # of the loss of untrained vectors

log = logging.getLogger(__name__)


def train(
    sources: Material,
    output: AnyPath | None = None,
    *,
    threads: int | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Vectors:
    """Train on text files, folders of them, a corpus, sentences or lists of words.

    With `output` the model is saved there, unless the same one is there already.
    """
    settings, count = Settings.of(options), how_many("threads", threads)
    text = open_material(sources)
    if text.is_tokenized:
        settings = replace(settings, tokenized=True)
    if output is None:
        with (
            TemporaryDirectory(prefix="motvec-") as scratch,
            encode(text, settings.tokenizer, Path(scratch)) as encoded,
        ):
            return Vectors._of(_fit(text, encoded, settings, count))
    folder = user_path(output)
    with folders.claim(folder, "model", overwrite=overwrite) as finished:
        kept = None if overwrite else finished
        if kept:
            require_same(folder, settings)
        try:
            with encode(text, settings.tokenizer, folder / model_folder.SCRATCH) as encoded:
                if kept and kept["training"]["fingerprint"] != encoded.fingerprint:
                    raise _taken(folder, "trained on other text")
                contents = None if kept else _fit(text, encoded, settings, count)
            if contents:
                model_folder.write(contents, folder)
            else:
                log.info("The model is up to date.")
        finally:
            shutil.rmtree(folder / model_folder.SCRATCH, ignore_errors=True)
    return load(folder)


def require_same(folder: Path, settings: Settings, sources: list[str] | None = None) -> None:
    """Refuse to go on if a finished model here had other settings, or a source not among these."""
    try:
        training = folders.read_manifest(folder, "model")["training"]
    except FileError:  # nothing finished is here, or `claim` will say what is
        return
    if not training:
        raise _taken(folder, "made by another tool")
    before = asdict(Settings()) | training["settings"]  # a setting may be newer than the model
    changes = [
        f"{name.replace('_', ' ')} {before[name]}, not {value}"
        for name, value in asdict(settings).items()
        if name != "preset" and before[name] != value
    ]
    if changes:
        raise _taken(folder, f"trained with {'; '.join(changes)}")
    if sources and (gone := [name for name in training["sources"] if name not in sources]):
        raise _taken(folder, f"trained on other text ({', '.join(gone)})")


def _taken(folder: Path, how: str) -> FileError:
    return FileError(folder, f"the model here was {how}. Pass --overwrite to replace it.")


def _fit(text: Text, encoded: Encoded, settings: Settings, threads: int) -> Contents:
    if settings.max_words:
        encoded = encoded.portion(settings.max_words, settings.seed)
    vocabulary = choose_vocabulary(encoded, settings)
    text_words = encoded.text_words
    log.info("%s words, with a vocabulary of %s.", f"{text_words:,}", f"{len(vocabulary.words):,}")
    if text_words < (settings.max_words or 0):
        log.warning("The text is shorter than --max-words, so all of it is used.")
    for reason, count in encoded.dropped.items():
        log.warning("Left out: %s: %s.", reason, f"{count:,}")
    trainer = Trainer(encoded, vocabulary, settings, threads)
    tallies = trainer.run()
    losses = [tally.loss / tally.targets for tally in tallies]
    if losses[-1] > _UNTAUGHT * settings.untrained_loss:
        log.warning(
            "The vectors have learnt next to nothing. They need more text, "
            "or a higher --epochs, --learning-rate or --sample."
        )
    elif text_words < _FEW_WORDS:
        log.warning("This is little text: vectors become useful from a few million words.")
    norms = row_norms(trainer.weights.inputs)
    if not np.isfinite(norms).all():  # on the very last targets, which no loss has seen
        raise MotvecError("Training diverged, and no model was saved. Lower --learning-rate.")
    rare = text_words - int(vocabulary.counts.sum())
    record: dict[str, Any] = {
        "settings": asdict(settings),
        "sources": text.names,
        "corpus": text.corpus._manifest["fingerprint"] if text.corpus else None,
        "fingerprint": encoded.fingerprint,
        "text_words": text_words,
        "trained_words": tallies[-1].words,
        "dropped_words": {**({"under the minimum count": rare} if rare else {}), **encoded.dropped},
        "losses": losses,
    }
    return Contents(
        words=vocabulary.words,
        matrix=trainer.weights.inputs,
        norms=norms,
        counts=vocabulary.counts,
        tokenizer=settings.tokenizer,
        training=record,
        weights={"outputs": trainer.weights.outputs},
    )
