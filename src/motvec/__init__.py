"""French text and web archives to word vectors that are trained, scored and ready to query.

Each name is imported when it is first used, so that querying a model needs NumPy alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from motvec.errors import FileError, MotvecError, UnknownWordError
from motvec.version import __version__

if TYPE_CHECKING:
    from motvec.corpus.folder import Corpus
    from motvec.corpus.pipeline import build_corpus
    from motvec.corpus.records import Document
    from motvec.evaluation.comparison import evaluate
    from motvec.text.tokenizer import tokenize
    from motvec.training.adaptation import adapt
    from motvec.training.pipeline import train
    from motvec.vectors.loading import load
    from motvec.vectors.queries import Neighbour, Vectors
    from motvec.workflows.build import Build, build

__all__ = [
    "Build",
    "Corpus",
    "Document",
    "FileError",
    "MotvecError",
    "Neighbour",
    "UnknownWordError",
    "Vectors",
    "__version__",
    "adapt",
    "build",
    "build_corpus",
    "evaluate",
    "load",
    "tokenize",
    "train",
]

_HOMES = {
    "Build": "workflows.build",
    "Corpus": "corpus.folder",
    "Document": "corpus.records",
    "Neighbour": "vectors.queries",
    "Vectors": "vectors.queries",
    "adapt": "training.adaptation",
    "build": "workflows.build",
    "build_corpus": "corpus.pipeline",
    "evaluate": "evaluation.comparison",
    "load": "vectors.loading",
    "tokenize": "text.tokenizer",
    "train": "training.pipeline",
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'motvec' has no attribute {name!r}")
        return getattr(import_module(f"motvec.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
