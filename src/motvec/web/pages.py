"""The explorer's single page and its private routes. Unlike the API, these may change."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse

from motvec.tasks.defaults import MAX_QUERY_CHARACTERS, SHIFT_TOP
from motvec.text.function_words import FUNCTION_WORDS
from motvec.vectors import defaults as sizes
from motvec.vectors.defaults import TOP
from motvec.vectors.maps import labels
from motvec.vectors.maps.markers import marker
from motvec.vectors.maps.svg import HALO_RADIUS
from motvec.web import defaults, params
from motvec.web.comparison import compare
from motvec.web.jobs import queued
from motvec.web.samples import samples

STATIC = Path(__file__).with_name("static")
VIEWS = ("", "search", "similar", "map", "analogy", "similarity", "compare", "shift", "model")

# Windows may register these as text/plain, which a browser would reject.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")

router = APIRouter(include_in_schema=False)


async def page() -> FileResponse:
    """Every view is the same page, which routes by its URL."""
    return FileResponse(STATIC / "index.html")


for view in VIEWS:
    router.add_api_route(f"/{view}", page, methods=["GET", "HEAD"])


def not_found(request: Request) -> HTMLResponse:
    """Its links are relative, so that they work under a proxy's path prefix."""
    root = "../" * (request.scope["raw_path"].count(b"/") - 1) or "./"
    return HTMLResponse((STATIC / "not-found.html").read_text("utf-8").format(root=root), 404)


@router.get("/favicon.ico")
async def icon() -> FileResponse:
    return FileResponse(STATIC / "icon.svg")


@router.get("/page/compare")
def comparison(
    model: params.Model,
    other: params.Other,
    word: params.Word,
    top: params.Top = TOP,
    exact: params.Exact = False,
) -> dict[str, Any]:
    return compare(model, other, word, top, exact)


@router.get("/page/scores")
async def scores(request: Request, model: params.Model) -> dict[str, Any]:
    return await queued(request, "scorings", model.scores)


@router.get("/page/settings")
def settings(request: Request) -> dict[str, Any]:
    """Limits and map styles, so that the JavaScript does not duplicate them."""
    models = request.app.state.models
    return {
        "letters": defaults.MAX_LETTERS,
        "queryLetters": MAX_QUERY_CHARACTERS,
        "functionWords": sorted(FUNCTION_WORDS),
        "shifts": {"default": SHIFT_TOP, "max": defaults.MAX_TOP},
        "top": {"default": TOP, "max": defaults.MAX_TOP},
        "examples": {"default": defaults.EXAMPLES, "max": defaults.MAX_EXAMPLES},
        "points": {"default": sizes.MAP_TOP, "max": sizes.MAX_MAP_TOP},
        "clusters": {"default": sizes.MAP_CLUSTERS, "max": sizes.MAX_MAP_CLUSTERS},
        "markers": [marker(cluster)._asdict() for cluster in range(sizes.MAX_MAP_CLUSTERS)],
        "labels": {
            "fonts": labels.FONTS,
            "size": labels.FONT_SIZE,
            "centreSize": labels.CENTRE_FONT_SIZE,
            "radius": labels.MARKER_RADIUS,
            "indent": labels.INDENT,
            "halo": HALO_RADIUS,
            "letters": labels.MAX_LETTERS,
            "ems": labels.EMS,
            "otherEms": labels.OTHER_EMS,
            "bold": labels.BOLD,
        },
        "samples": [samples(model.vectors.words) for model in models.values()],
    }
