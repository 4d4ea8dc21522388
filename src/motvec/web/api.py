"""The HTTP API. Fast routes run in FastAPI's thread pool, and slow ones in a job queue."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from motvec.tasks.defaults import SHIFT_TOP
from motvec.tasks.shift import shift as shifted_words
from motvec.vectors.defaults import MAP_TOP, TOP
from motvec.vectors.maps import Map, render
from motvec.vectors.queries import Vectors, check_map_query
from motvec.vectors.results import Json, map_json, neighbours_json, query_json
from motvec.web import params, schemas
from motvec.web.defaults import COMPLETIONS, EXAMPLES
from motvec.web.jobs import queued
from motvec.web.models import ServedModel

Route = TypeVar("Route", bound=Callable[..., Any])

_SVG, _PNG = "image/svg+xml", "image/png"

router = APIRouter(
    prefix="/api",
    responses={
        404: {"model": schemas.Refusal, "description": "An unknown word, model or index."},
        422: {"model": schemas.Refusal, "description": "An impossible request."},
        503: {"model": schemas.Refusal, "description": "Too many slow requests are queued."},
    },
    generate_unique_id_function=lambda route: route.name,
)


def _get(path: str, schema: type) -> Callable[[Route], Route]:
    return router.get(path, response_model=schema, response_model_exclude_unset=True)


@_get("/models", schemas.Models)
def models(request: Request) -> Json:
    """The models being served."""
    described = [
        {**model.vectors.info(), "name": name, "has_examples": model.corpus is not None}
        for name, model in request.app.state.models.items()
    ]
    return {"models": described}


@_get("/similar", schemas.Neighbours)
def similar(
    model: params.Model,
    word: params.Word,
    top: params.Top = TOP,
    frequency: params.WithFrequency = False,
    exact: params.Exact = False,
) -> Json:
    """The words nearest to a word, by cosine."""
    found = neighbours_json(model.vectors.similar(word, top, exact=exact))
    return query_json(model.vectors, word, exact=exact) | (
        _with_frequencies(model, found) if frequency else found
    )


@_get("/analogy", schemas.Neighbours)
def analogy(
    model: params.Model,
    a: params.Word,
    b: params.Word,
    c: params.Word,
    top: params.Top = TOP,
    frequency: params.WithFrequency = False,
    exact: params.Exact = False,
) -> Json:
    """The words nearest to B - A + C."""
    found = neighbours_json(model.vectors.analogy(a, b, c, top, exact=exact))
    return query_json(model.vectors, a, b, c, exact=exact) | (
        _with_frequencies(model, found) if frequency else found
    )


def _with_frequencies(model: ServedModel, found: Json) -> Json:
    return {"results": [near | model.frequency(near["word"]) for near in found["results"]]}


@_get("/similarity", schemas.Similarity)
def similarity(
    model: params.Model, a: params.Word, b: params.Word, exact: params.Exact = False
) -> Json:
    """The cosine of two words."""
    return {"score": model.vectors.similarity(a, b, exact=exact)} | query_json(
        model.vectors, a, b, exact=exact
    )


async def _word_map(
    request: Request,
    model: params.Model,
    word: params.Word,
    top: params.MapTop = MAP_TOP,
    clusters: params.Clusters = None,
    exact: params.Exact = False,
) -> Map:
    """An invalid query is rejected before it is queued."""
    count = await run_in_threadpool(check_map_query, model.vectors, word, top, clusters, exact)
    return await queued(request, "maps", _draw, model.vectors, word, top, count, exact)


def _draw(vectors: Vectors, word: str, top: int, clusters: int, exact: bool) -> Map:
    return vectors.map(word, top, clusters, exact=exact)


WordMap = Annotated[Map, Depends(_word_map)]


@_get("/map", schemas.Map)
def map(
    model: params.Model, word: params.Word, word_map: WordMap, exact: params.Exact = False
) -> Json:
    """A word's neighbours, placed by t-SNE and clustered by k-means."""
    return query_json(model.vectors, word, exact=exact) | map_json(word_map)


@router.get("/map.svg", response_class=Response, responses={200: {"content": {_SVG: {}}}})
async def map_svg(request: Request, word_map: WordMap) -> Response:
    """The same map, as the SVG file that `motvec map` writes."""
    return Response(await queued(request, "pictures", render, word_map, "svg"), media_type=_SVG)


@router.get("/map.png", response_class=Response, responses={200: {"content": {_PNG: {}}}})
async def map_png(request: Request, word_map: WordMap) -> Response:
    """The same map, as the PNG file that `motvec map` writes."""
    return Response(await queued(request, "pictures", render, word_map, "png"), media_type=_PNG)


@_get("/word", schemas.Word)
def word(model: params.Model, word: params.Word, exact: params.Exact = False) -> Json:
    """A word's form and frequency, or the nearest spellings if it is unknown."""
    return {"word": word} | model.describe(word, exact)


@_get("/complete", schemas.Completions)
def complete(
    model: params.Model, prefix: params.Word, top: params.Completions = COMPLETIONS
) -> Json:
    """The words that start with a prefix, ignoring case and accents."""
    return {"words": model.completion.complete(prefix, top)}


@_get("/examples", schemas.Examples)
async def examples(
    request: Request,
    model: params.Model,
    word: params.Word,
    top: params.Examples = EXAMPLES,
    exact: params.Exact = False,
) -> Json:
    """Sentences of the model's corpus that contain a word."""
    return await queued(request, "searches", model.examples, word, top, exact)


@_get("/shift", schemas.Shifts)
async def shift(
    request: Request, model: params.Model, other: params.Other, top: params.Top = SHIFT_TOP
) -> Json:
    """The words whose use differs most between two models."""
    found = await queued(request, "shifts", shifted_words, model.vectors, other.vectors, top)
    return {"results": [each._asdict() for each in found]}


@_get("/indexes", schemas.Indexes)
def indexes(request: Request) -> Json:
    """The indexes being served."""
    served = request.app.state.indexes.items()
    return {"indexes": [{"name": name, "documents": len(index)} for name, index in served]}


@_get("/search", schemas.Hits)
def search(index: params.ServedIndex, query: params.SearchQuery, top: params.Hits = TOP) -> Json:
    """The passages of an index that best answer a query."""
    return {"results": [hit._asdict() for hit in index.search(query, top)]}
