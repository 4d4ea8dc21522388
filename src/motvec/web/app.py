"""The web application: its routes, its middleware and its error responses."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from motvec.errors import MotvecError, UnknownWordError
from motvec.tasks.search.index import Index
from motvec.version import __version__
from motvec.web import api, embeddings, pages, schemas
from motvec.web.jobs import JobQueue
from motvec.web.models import ServedModel, free_name
from motvec.web.params import named_model
from motvec.web.security import SecurityMiddleware


def create_app(
    models: dict[str, ServedModel],
    hosts: Iterable[str] | None,
    indexes: Mapping[str, Index] | None = None,
    origins: Sequence[str] = (),
) -> FastAPI:
    """`hosts` are the allowed Host headers, besides loopback's. None allows any.

    `origins` are those of other sites whose pages may call the API.
    """
    app = FastAPIOffline(  # FastAPI's own /docs loads Swagger UI from a CDN
        title="motvec",
        version=__version__,
        summary="Neighbours, analogies, similarities and maps of word vectors, and search.",
        description="`POST /v1/embeddings` and `GET /v1/models` follow OpenAI's API.",
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers={
            RequestValidationError: _on_invalid_request,
            MotvecError: _on_motvec_error,
            HTTPException: _on_http_error,
        },
    )
    app.state.models = models
    app.state.indexes = dict(indexes or {})
    for name, model in models.items():
        if model.index is not None:
            app.state.indexes[free_name(name, app.state.indexes)] = model.index
    app.include_router(api.router)
    app.add_api_route("/health", health, operation_id="health")
    app.include_router(embeddings.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(
        CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"]
    )
    app.add_middleware(SecurityMiddleware, hosts=hosts)
    return app


async def health(request: Request) -> schemas.Health:
    """Answers once the models are loaded, and fails if one's file has been overwritten since."""
    for name in request.app.state.models:
        named_model(request, name)
    return schemas.Health(status="ok")


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.queues = {
        name: JobQueue(name) for name in ("maps", "pictures", "searches", "scorings", "shifts")
    }
    yield
    for queue in app.state.queues.values():
        queue.close()


async def _on_http_error(request: Request, error: HTTPException) -> Response:
    if request.url.path.startswith("/v1/"):
        return embeddings.error_response(error)
    is_for_programs = request.url.path.startswith(("/api/", "/page/")) or request.method != "GET"
    if error.status_code == 404 and not is_for_programs:
        return pages.not_found(request)
    return await http_exception_handler(request, error)


async def _on_invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
    messages = dict.fromkeys(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors())
    return JSONResponse({"detail": " ".join(messages)}, 422)


async def _on_motvec_error(_: Request, error: MotvecError) -> JSONResponse:
    if isinstance(error, UnknownWordError):
        unknown = {"word": error.word, "suggestions": error.suggestions}
        return JSONResponse({"detail": str(error), **unknown}, 404)
    return JSONResponse({"detail": str(error)}, 422)
