"""French text and web archives to word vectors that are trained, scored and ready to query.

Each name is imported when it is first used, so that querying a model needs NumPy alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from motvec import extras
from motvec.errors import FileError as FileError
from motvec.errors import MotvecError as MotvecError
from motvec.errors import UnknownWordError as UnknownWordError
from motvec.version import __version__ as __version__

if TYPE_CHECKING:
    from motvec.corpus.folder import Corpus as Corpus
    from motvec.corpus.pipeline import build_corpus as build_corpus
    from motvec.corpus.records import Document as Document
    from motvec.crawler.folder import Crawl as Crawl
    from motvec.crawler.pipeline import crawl as crawl
    from motvec.evaluation.flue.pipeline import flue as flue
    from motvec.evaluation.pipeline import evaluate as evaluate
    from motvec.text.tokenizer import tokenize as tokenize
    from motvec.training.adapt.pipeline import adapt as adapt
    from motvec.training.pipeline import train as train
    from motvec.vectors.loading import load as load
    from motvec.vectors.maps import Map as Map
    from motvec.vectors.queries import Neighbour as Neighbour
    from motvec.vectors.queries import Vectors as Vectors
    from motvec.web.server import serve as serve
    from motvec.workflows.benchmark.pipeline import benchmark as benchmark
    from motvec.workflows.build import Build as Build
    from motvec.workflows.build import build as build
    from motvec.workflows.download import download as download
    from motvec.workflows.pack import pack as pack
    from motvec.workflows.shrink import shrink as shrink

_HOMES = {
    "Build": "workflows.build",
    "Corpus": "corpus.folder",
    "Crawl": "crawler.folder",
    "Document": "corpus.records",
    "Map": "vectors.maps",
    "Neighbour": "vectors.queries",
    "Vectors": "vectors.queries",
    "adapt": "training.adapt.pipeline",
    "benchmark": "workflows.benchmark.pipeline",
    "build": "workflows.build",
    "build_corpus": "corpus.pipeline",
    "crawl": "crawler.pipeline",
    "download": "workflows.download",
    "evaluate": "evaluation.pipeline",
    "flue": "evaluation.flue.pipeline",
    "load": "vectors.loading",
    "pack": "workflows.pack",
    "serve": "web.server",
    "shrink": "workflows.shrink",
    "tokenize": "text.tokenizer",
    "train": "training.pipeline",
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name
    __all__ = ["FileError", "MotvecError", "UnknownWordError", "__version__", *_HOMES]

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'motvec' has no attribute {name!r}")
        with extras.dependencies(f"motvec.{name}"):
            return getattr(import_module(f"motvec.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
