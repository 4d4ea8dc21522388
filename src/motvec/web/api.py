"""The HTTP API. Quick answers come from FastAPI's threads, and slow ones from a lane."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from motvec.vectors.defaults import MAP_TOP, TOP
from motvec.vectors.maps.word_map import Map, cluster_count, draw, encode
from motvec.vectors.results import Answer, of_map, of_neighbours, query_read
from motvec.web import parameters as asked
from motvec.web import schemas
from motvec.web.defaults import COMPLETIONS, EXAMPLES
from motvec.web.jobs import lane
from motvec.web.models import Served

Route = TypeVar("Route", bound=Callable[..., Any])

_SVG, _PNG = "image/svg+xml", "image/png"

router = APIRouter(
    prefix="/api",
    responses={
        404: {"model": schemas.Refusal, "description": "An unknown word or model."},
        422: {"model": schemas.Refusal, "description": "An impossible request."},
        503: {"model": schemas.Refusal, "description": "Too much slow work is waiting."},
    },
    generate_unique_id_function=lambda route: route.name,
)


def _get(path: str, answer: type) -> Callable[[Route], Route]:
    return router.get(path, response_model=answer, response_model_exclude_unset=True)


@_get("/models", schemas.Models)
def models(request: Request) -> Answer:
    """The models being served."""
    described = [
        {**model.vectors.info(), "name": name, "has_examples": model.corpus is not None}
        for name, model in request.app.state.models.items()
    ]
    return {"models": described}


@_get("/similar", schemas.Neighbours)
def similar(
    model: asked.Model,
    word: asked.Word,
    top: asked.Top = TOP,
    frequency: asked.WithFrequency = False,
) -> Answer:
    """The words nearest to a word, by cosine."""
    found = of_neighbours(model.vectors.similar(word, top))
    return query_read(model.vectors, word) | (_counted(model, found) if frequency else found)


@_get("/analogy", schemas.Neighbours)
def analogy(
    model: asked.Model,
    a: asked.Word,
    b: asked.Word,
    c: asked.Word,
    top: asked.Top = TOP,
    frequency: asked.WithFrequency = False,
) -> Answer:
    """The words nearest to B - A + C."""
    found = of_neighbours(model.vectors.analogy(a, b, c, top))
    return query_read(model.vectors, a, b, c) | (_counted(model, found) if frequency else found)


def _counted(model: Served, found: Answer) -> Answer:
    return {"results": [near | model.frequencies.of(near["word"]) for near in found["results"]]}


@_get("/similarity", schemas.Similarity)
def similarity(model: asked.Model, a: asked.Word, b: asked.Word) -> Answer:
    """The cosine of two words."""
    return {"score": model.vectors.similarity(a, b)} | query_read(model.vectors, a, b)


async def _drawn(
    request: Request,
    model: asked.Model,
    word: asked.Word,
    top: asked.MapTop = MAP_TOP,
    clusters: asked.Clusters = None,
) -> Map:
    """What cannot be drawn is refused without waiting for its turn."""
    count = await run_in_threadpool(cluster_count, model.vectors, word, top, clusters)
    return await lane(request, "maps").run(draw, model.vectors, word, top, count)


Drawn = Annotated[Map, Depends(_drawn)]


@_get("/map", schemas.Map)
def map(model: asked.Model, word: asked.Word, drawn: Drawn) -> Answer:
    """A word's neighbours, placed by t-SNE and clustered by k-means."""
    return query_read(model.vectors, word) | of_map(drawn)


@router.get("/map.svg", response_class=Response, responses={200: {"content": {_SVG: {}}}})
async def map_svg(request: Request, drawn: Drawn) -> Response:
    """The same map, as the SVG file that `motvec map` writes."""
    return Response(await lane(request, "pictures").run(encode, drawn, "svg"), media_type=_SVG)


@router.get("/map.png", response_class=Response, responses={200: {"content": {_PNG: {}}}})
async def map_png(request: Request, drawn: Drawn) -> Response:
    """The same map, as the PNG file that `motvec map` writes."""
    return Response(await lane(request, "pictures").run(encode, drawn, "png"), media_type=_PNG)


@_get("/word", schemas.Word)
def word(model: asked.Model, word: asked.Word) -> Answer:
    """A word's form and frequency, or the nearest spellings if it is unknown."""
    return {"word": word} | model.describe(word)


@_get("/complete", schemas.Completions)
def complete(
    model: asked.Model, prefix: asked.Word, top: asked.Completions = COMPLETIONS
) -> Answer:
    """The words that begin so, whatever the case and the accents."""
    return {"words": model.completion.complete(prefix, top)}


@_get("/examples", schemas.Examples)
async def examples(
    request: Request, model: asked.Model, word: asked.Word, top: asked.Examples = EXAMPLES
) -> Answer:
    """Sentences of the model's corpus in which a word stands."""
    return await lane(request, "searches").run(model.examples, word, top)
