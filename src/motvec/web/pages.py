"""The explorer's one page, and what only it asks for. Unlike the API, this may change."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

from motvec.vectors import defaults as sizes
from motvec.vectors.defaults import TOP
from motvec.vectors.maps import labels
from motvec.vectors.maps.markers import mark
from motvec.vectors.maps.scene import HALO_RADIUS
from motvec.web import defaults
from motvec.web import parameters as asked
from motvec.web.comparison import compare
from motvec.web.jobs import lane
from motvec.web.samples import samples

STATIC = Path(__file__).with_name("static")
VIEWS = ("", "similar", "map", "analogy", "similarity", "compare", "model", "docs")

# Windows may have these down as plain text, and a browser would then refuse them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")

router = APIRouter(include_in_schema=False)


async def page() -> FileResponse:
    """Every view is the same page, which reads its address."""
    return FileResponse(STATIC / "index.html")


for view in VIEWS:
    router.add_api_route(f"/{view}", page, methods=["GET", "HEAD"])


@router.get("/favicon.ico")
async def icon() -> FileResponse:
    return FileResponse(STATIC / "icon.svg")


@router.get("/page/compare")
def comparison(
    model: asked.Model, other: asked.Other, word: asked.Word, top: asked.Top = TOP
) -> dict[str, Any]:
    return compare(model, other, word, top)


@router.get("/page/scores")
async def scores(request: Request, model: asked.Model) -> dict[str, Any]:
    return await lane(request, "scorings").run(model.scores)


@router.get("/page/settings")
def settings(request: Request) -> dict[str, Any]:
    """So that the page repeats no limit, and draws a map as its file does."""
    models = request.app.state.models
    return {
        "letters": defaults.MAX_LETTERS,
        "top": {"usual": TOP, "most": defaults.MAX_TOP},
        "examples": {"usual": defaults.EXAMPLES, "most": defaults.MAX_EXAMPLES},
        "points": {"usual": sizes.MAP_TOP, "most": sizes.MAX_MAP_TOP},
        "clusters": {"usual": sizes.MAP_CLUSTERS, "most": sizes.MAX_MAP_CLUSTERS},
        "marks": [mark(cluster)._asdict() for cluster in range(sizes.MAX_MAP_CLUSTERS)],
        "labels": {
            "fonts": labels.FONTS,
            "size": labels.FONT_SIZE,
            "centreSize": labels.CENTRE_FONT_SIZE,
            "radius": labels.MARK_RADIUS,
            "indent": labels.INDENT,
            "halo": HALO_RADIUS,
            "letters": labels.MAX_LETTERS,
            "ems": labels.EMS,
            "otherEms": labels.OTHER_EMS,
            "bold": labels.BOLD,
        },
        "samples": [samples(model.vectors.words) for model in models.values()],
    }
