"""The web application: its routes, its middleware and its error responses."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from motvec.errors import MotvecError, UnknownWordError
from motvec.version import __version__
from motvec.web import api, pages
from motvec.web.jobs import JobQueue
from motvec.web.models import ServedModel
from motvec.web.security import SecurityMiddleware


def create_app(models: dict[str, ServedModel], hosts: Iterable[str] | None) -> FastAPI:
    """`hosts` are the allowed Host headers, besides loopback's. None allows any."""
    app = FastAPIOffline(  # FastAPI's own /docs loads Swagger UI from a CDN
        title="motvec",
        version=__version__,
        summary="Neighbours, analogies, similarities and maps of word vectors.",
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers={
            RequestValidationError: _on_invalid_request,
            MotvecError: _on_motvec_error,
            HTTPException: _on_http_error,
        },
    )
    app.state.models = models
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(SecurityMiddleware, hosts=hosts)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.queues = {
        name: JobQueue(name) for name in ("maps", "pictures", "searches", "scorings")
    }
    yield
    for queue in app.state.queues.values():
        queue.close()


async def _on_http_error(request: Request, error: HTTPException) -> Response:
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
