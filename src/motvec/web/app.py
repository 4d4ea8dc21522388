"""The web application: its routes, and how a mistake is answered."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from motvec.errors import MotvecError, UnknownWordError
from motvec.version import __version__
from motvec.web import api, pages
from motvec.web.jobs import Lane
from motvec.web.models import Served
from motvec.web.security import Guard


def create_app(models: dict[str, Served], hosts: Iterable[str] | None) -> FastAPI:
    """`hosts` are the names to answer to, beside loopback's own. None allows any."""
    app = FastAPI(
        title="motvec",
        version=__version__,
        summary="Neighbours, analogies, similarities and maps of word vectors.",
        docs_url=None,  # FastAPI's pages load from a CDN; the explorer has a /docs of its own
        redoc_url=None,
        lifespan=_with_lanes,
        exception_handlers={RequestValidationError: _invalid, MotvecError: _refused},
    )
    app.state.models = models
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Guard, hosts=hosts)
    return app


@asynccontextmanager
async def _with_lanes(app: FastAPI) -> AsyncIterator[None]:
    app.state.lanes = {what: Lane(what) for what in ("maps", "pictures", "searches", "scorings")}
    yield
    for lane in app.state.lanes.values():
        lane.close()


async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    faults = dict.fromkeys(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
    return JSONResponse({"detail": " ".join(faults)}, 422)


async def _refused(_: Request, error: MotvecError) -> JSONResponse:
    if isinstance(error, UnknownWordError):
        unknown = {"word": error.word, "suggestions": error.suggestions}
        return JSONResponse({"detail": str(error), **unknown}, 404)
    return JSONResponse({"detail": str(error)}, 422)
