"""What training and adapting have in common: the model's folder, the encoded text, the record."""

import json
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from motvec.errors import FileError, require_number
from motvec.files import folders
from motvec.files.paths import AnyPath, user_path
from motvec.training.checkpoints import CHECKPOINT, Checkpoints, Tally
from motvec.training.ids.encoding import Encoded, encode
from motvec.training.phrases.joining import Joined, joined
from motvec.training.settings import TrainingSettings
from motvec.training.sources import TrainingText
from motvec.training.vocabulary import Vocabulary
from motvec.vectors.contents import Contents
from motvec.vectors.loading import load
from motvec.vectors.queries import Vectors, from_contents
from motvec.vectors.record import TrainingRecord
from motvec.vectors.storage import folder as model_folder
from motvec.workers.pool import worker_count

log = logging.getLogger(__name__)


class Resources(NamedTuple):
    """How a run uses the machine, which is no part of what it makes."""

    threads: int
    memory: int | None  # bytes
    checkpoint_every: float | None  # seconds

    @classmethod
    def of(cls, threads: int | None, gigabytes: float | None, seconds: float | None) -> "Resources":
        if gigabytes is not None:
            require_number("memory", gigabytes, "gigabytes, above 0", lambda x: 0 < x < 1e9)
        if seconds is not None:
            require_number("checkpoint every", seconds, "0 seconds or more", lambda x: x >= 0)
        memory = None if gigabytes is None else round(gigabytes * 1e9)
        return cls(worker_count("threads", threads), memory, seconds)


class Recipe(NamedTuple):
    settings: Callable[[int], TrainingSettings]  # for a text of so many words
    make: Callable[["Run"], Contents]
    base: str | None = None  # the fingerprint of the model that is adapted


@dataclass(frozen=True, kw_only=True)
class Run:
    text: TrainingText
    encoded: Encoded  # the portion to train on
    settings: TrainingSettings
    resources: Resources
    scratch: Path
    checkpoints: Checkpoints

    @contextmanager
    def with_phrases(self, known: Sequence[str] = ()) -> Iterator[Joined]:
        settings = self.settings
        with joined(
            self.encoded,
            settings.tokenizer,
            learn=settings.phrases,
            terms=settings.terms,
            min_count=settings.min_count,
            folder=self.scratch / "phrases",
            known=known,
        ) as text:
            yield text

    def record(
        self, trained: Encoded, vocabulary: Vocabulary, epochs: list[Tally]
    ) -> TrainingRecord:
        """`trained` is the text with its phrases joined."""
        kept, corpus = int(vocabulary.counts.sum()), self.text.corpus
        rare = {"under the minimum count": trained.text_words - kept}
        return TrainingRecord(
            settings=_as_json(self.settings),
            sources=self.text.names,
            corpus=corpus.fingerprint if corpus else None,
            fingerprint=self.encoded.fingerprint,
            text_words=self.encoded.text_words,
            trained_words=kept,
            dropped_words={k: n for k, n in (rare | trained.dropped).items() if n},
            losses=[tally.mean_loss for tally in epochs],
        )


def make_model(
    recipe: Recipe,
    text: TrainingText,
    output: AnyPath | None,
    resources: Resources,
    overwrite: bool,
) -> Vectors:
    """Make a model. With `output` it is saved there, unless the same one is there already."""
    if output is None:
        with (
            TemporaryDirectory(prefix="motvec-") as scratch,
            _started(recipe, text, resources, Path(scratch), None, overwrite) as run,
        ):
            return from_contents(_made(recipe, run))
    folder = user_path(output)
    scratch_folder = folder / model_folder.SCRATCH
    with folders.claim(folder, "model", overwrite=overwrite) as finished:
        kept = None if overwrite else finished
        if kept:
            require_same_recipe(folder, recipe)
        try:
            with _started(recipe, text, resources, scratch_folder, folder, overwrite) as run:
                if not kept:
                    model_folder.write(_made(recipe, run), folder)
                    (folder / CHECKPOINT).unlink(missing_ok=True)
                elif (
                    TrainingRecord.from_json(kept["training"]).fingerprint
                    != run.encoded.fingerprint
                ):
                    raise _taken(folder, "trained on other text")
                else:
                    log.info("The model is up to date.")
        finally:
            shutil.rmtree(scratch_folder, ignore_errors=True)
    return load(folder)


def require_same_recipe(folder: Path, recipe: Recipe, sources: list[str] | None = None) -> None:
    """Refuse to go on if a finished model here had another recipe, or a source not among these."""
    try:
        stored = folders.read_manifest(folder, "model")["training"]
    except FileError:  # nothing finished is here, or `claim` will say what is
        return
    if not stored:
        raise _taken(folder, "made by another tool")
    training = TrainingRecord.from_json(stored)
    if (base := training.adaptation.fingerprint if training.adaptation else None) != recipe.base:
        other = "another model" if recipe.base else "a model"
        raise _taken(folder, f"adapted from {other}" if base else "trained from nothing")
    # A setting that is newer than the model counts as its default.
    before = _as_json(TrainingSettings()) | training.settings
    changes = [
        _change(name, before[name], value)
        for name, value in _as_json(recipe.settings(training.text_words)).items()
        if name != "preset" and before[name] != value
    ]
    if changes:
        raise _taken(folder, f"trained with {'; '.join(changes)}")
    if sources and (gone := [name for name in training.sources if name not in sources]):
        raise _taken(folder, f"trained on other text ({', '.join(gone)})")


def _change(name: str, before: object, now: object) -> str:
    words = name.replace("_", " ")
    if isinstance(before, bool):
        return f"{words} {'on' if before else 'off'}"
    return "other terms" if name == "terms" else f"{words} {before}, not {now}"


def _taken(folder: Path, how: str) -> FileError:
    return FileError(folder, f"the model here was {how}. Pass --overwrite to replace it.")


@contextmanager
def _started(
    recipe: Recipe,
    text: TrainingText,
    resources: Resources,
    scratch: Path,
    folder: Path | None,
    overwrite: bool,
) -> Iterator[Run]:
    first = recipe.settings(1)  # the settings used here do not depend on the text's size
    with encode(text, first.tokenizer, scratch, resources.threads) as whole:
        encoded = whole.portion(first.max_words, first.seed) if first.max_words else whole
        settings = recipe.settings(encoded.text_words)
        identity = _as_json(settings) | {"text": encoded.fingerprint, "base_model": recipe.base}
        identity["terms"] = xxh3_128_hexdigest(json.dumps(identity["terms"]).encode())
        identity["ngrams"] = identity["ngrams"] if settings.trained_ngrams else None
        del identity["preset"], identity["refine"]  # neither changes what the epochs do
        checkpoints = Checkpoints(folder, identity, resources.checkpoint_every, overwrite)
        yield Run(
            text=text,
            encoded=encoded,
            settings=settings,
            resources=resources,
            scratch=scratch,
            checkpoints=checkpoints,
        )


def _made(recipe: Recipe, run: Run) -> Contents:
    if run.encoded.text_words < (run.settings.max_words or 0):
        log.warning("The text is shorter than --max-words, so all of it is used.")
    for reason, count in run.encoded.dropped.items():
        log.warning("Left out: %s: %s.", reason, f"{count:,}")
    run.encoded.warn_if_under_floor(run.settings.min_count)
    return recipe.make(run)


def _as_json(settings: TrainingSettings) -> dict[str, Any]:
    return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(settings).items()}
