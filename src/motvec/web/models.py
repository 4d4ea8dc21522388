"""The models being served: their names, and what lies beside them on disk."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from motvec.corpus.folder import Corpus
from motvec.errors import FileError, MotvecError, UnknownWordError
from motvec.files import folders
from motvec.files.paths import AnyPath, Paths, last_name, one_or_several, user_path
from motvec.vectors.completion import Completion
from motvec.vectors.loading import Model, Models, as_vectors, named_models
from motvec.vectors.queries import Vectors, contents_of
from motvec.web.examples import find_examples
from motvec.web.frequencies import Frequencies


@dataclass(frozen=True, kw_only=True, eq=False)
class Served:
    name: str
    vectors: Vectors
    corpus: Corpus | None = None
    build_scores: dict[str, Any] | None = None

    @cached_property
    def completion(self) -> Completion:
        return Completion(self.vectors.words)

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies(self.vectors)

    def describe(self, word: str) -> dict[str, Any]:
        """The word's form and frequency, or else the nearest spellings and a phrase's words."""
        try:
            found = {"form": self.vectors.resolve(word), "has_vector": True, "suggestions": []}
            return found | self.frequencies.of(word)
        except UnknownWordError as unknown:
            parts = [self.vectors.resolve(part) for part in word.split() if part in self.vectors]
            suggestions = list(dict.fromkeys([*unknown.suggestions, *parts]))
            absent = {"has_vector": self._has_vector(word), "suggestions": suggestions}
            return absent | dict.fromkeys(("form", "rank", "count", "per_million"))

    def examples(self, word: str, top: int) -> dict[str, Any]:
        if self.corpus is None:
            raise MotvecError(f"{self.name!r} has no corpus at hand. Name one with --corpus.")
        text = self.vectors.info()["text"]
        form = self.vectors.resolve(word) if word in self.vectors else word
        return find_examples(self.corpus, form, top, bool(text and not text["lowercase"]))

    def scores(self) -> dict[str, Any]:
        """Those of the model's build, or else its scores on the built-in probes."""
        if self.build_scores is None:
            from motvec.evaluation.pipeline import evaluate  # not worth a slower start

            return evaluate({self.name: self.vectors})
        # A build names the model by its path, which is no business of a visitor's.
        named = [scores | {"name": self.name} for scores in self.build_scores["models"]]
        return self.build_scores | {"models": named}

    def _has_vector(self, word: str) -> bool:
        """N-grams may give one to a word outside the vocabulary."""
        try:
            self.vectors[word]
        except UnknownWordError:
            return False
        return True


def open_models(models: Models, corpus: Paths | None = None) -> dict[str, Served]:
    corpora = [Corpus(path) for path in one_or_several(corpus)]
    served: dict[str, Served] = {}
    for name, model in named_models(models, _name_of):
        numbered = (name if n == 1 else f"{name}-{n}" for n in count(1))
        free = next(each for each in numbered if each not in served)
        served[free] = _open(free, model, corpora)
    return served


def _open(name: str, model: Model, corpora: list[Corpus]) -> Served:
    vectors = as_vectors(model)
    build = None if isinstance(model, Vectors) else _build_of(user_path(model))
    return Served(
        name=name,
        vectors=vectors,
        corpus=_corpus_for(vectors, build, corpora),
        build_scores=_scores_in(build, vectors) if build else None,
    )


def _name_of(model: AnyPath) -> str:
    """The last part of its path. Every build's model is called `model`, so it takes the build's."""
    path = user_path(model)
    return last_name(_build_of(path) or path)


def _build_of(path: Path) -> Path | None:
    path = path.resolve()
    folder = path.parent if path.name == "model" and folders.kind_of(path) == "model" else path
    return folder if folders.kind_of(folder) == "build" else None


def _corpus_for(vectors: Vectors, build: Path | None, named: list[Corpus]) -> Corpus | None:
    """The corpus that the model was trained on if it is at hand, or else the first one named."""
    trained_on = training.corpus if (training := contents_of(vectors).training) else None
    for path in [*(corpus.path for corpus in named), *([build / "corpus"] if build else [])]:
        if trained_on and _manifest(path, "corpus").get("fingerprint") == trained_on:
            return Corpus(path)
    return named[0] if named else None


def _scores_in(build: Path, vectors: Vectors) -> dict[str, Any] | None:
    """None if the model has been replaced since it was scored."""
    scores: dict[str, Any] | None = _manifest(build, "build").get("scores")
    if not scores:
        return None
    scored_at, made_at = ((f / folders.MANIFEST).stat().st_mtime for f in (build, build / "model"))
    shapes = [(scored["words"], scored["dim"]) for scored in scores["models"]]
    return scores if made_at <= scored_at and shapes == [(len(vectors), vectors.dim)] else None


def _manifest(folder: Path, kind: str) -> folders.Manifest:
    """Empty for a folder that is gone or unfinished: the model can be explored without it."""
    try:
        return folders.read_manifest(folder, kind)
    except FileError:
        return {}
