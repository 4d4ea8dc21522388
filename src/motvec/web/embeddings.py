"""Sentence vectors in the shape of OpenAI's API, which most clients speak."""

from base64 import b64encode
from typing import Any, Literal

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from motvec.web.defaults import MAX_BODY_BYTES, MAX_INPUTS
from motvec.web.models import ServedModel
from motvec.web.params import named_model

router = APIRouter(prefix="/v1", include_in_schema=False)  # the schema is OpenAI's


class InvalidRequestError(HTTPException):
    def __init__(self, param: str | None, message: str) -> None:
        super().__init__(400, message)
        self.param = param


class EmbeddingRequest(BaseModel, strict=True):
    """Other fields, such as `user`, are ignored."""

    input: Any  # checked by `_texts`, for better messages than a union's
    model: str | None = None
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None


@router.get("/models")
async def models(request: Request) -> dict[str, Any]:
    common = {"object": "model", "created": 0, "owned_by": "motvec"}
    return {"object": "list", "data": [{"id": name} | common for name in request.app.state.models]}


@router.post("/embeddings")
async def embeddings(request: Request) -> Response:
    answer = await run_in_threadpool(_embed, request, await _body(request))
    return Response(answer, media_type="application/json")


def error_response(error: HTTPException) -> JSONResponse:
    param = getattr(error, "param", None)
    body = {"message": error.detail, "type": "invalid_request_error", "param": param, "code": None}
    return JSONResponse({"error": body}, error.status_code, error.headers)


async def _body(request: Request) -> bytearray:
    """Refused as soon as it is known to be too large. Starlette's own limit answers in text."""
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    if declared <= MAX_BODY_BYTES:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                break
        else:
            return body
    limit = f"{MAX_BODY_BYTES >> 20} MiB"
    raise HTTPException(413, f"The request is over {limit}. Send fewer texts at a time.")


def _embed(request: Request, body: bytearray) -> bytes:
    try:
        asked = EmbeddingRequest.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        param = str(first["loc"][0]) if first["loc"] else None
        raise InvalidRequestError(param, f"{param or 'The body'}: {first['msg']}.") from error
    texts, model = _texts(asked.input), _model(request, asked.model)
    if asked.dimensions not in (None, dim := model.vectors.dim):
        raise InvalidRequestError(
            "dimensions",
            f"{model.name!r} has {dim} dimensions, not {asked.dimensions}. Leave `dimensions` out, "
            "or serve a model made by `motvec shrink --dim`.",
        )
    rows: Any = model.vectors.embed(texts)
    if asked.encoding_format == "base64":
        rows = (b64encode(row.tobytes()).decode() for row in rows.astype("<f4", copy=False))
    data = [{"object": "embedding", "index": n, "embedding": row} for n, row in enumerate(rows)]
    usage = dict.fromkeys(("prompt_tokens", "total_tokens"), sum(len(t.split()) for t in texts))
    answer = {"object": "list", "data": data, "model": model.name, "usage": usage}
    return orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)


def _texts(given: object) -> list[str]:
    match given:
        case str():
            return [given]
        case [int(), *_] | [[int(), *_], *_]:
            message = (
                "input holds token ids, which belong to another model: send text. In LangChain's "
                "OpenAIEmbeddings, set check_embedding_ctx_length=False."
            )
        case list() if len(given) > MAX_INPUTS:
            message = f"input has {len(given):,} texts. Send at most {MAX_INPUTS:,} at a time."
        case list() if given and all(isinstance(text, str) for text in given):
            return given
        case _:
            message = "input must be a string, or a list of one or more strings."
    raise InvalidRequestError("input", message)


def _model(request: Request, name: str | None) -> ServedModel:
    """A lone model answers to any name, since many clients have one written into them."""
    first, *others = request.app.state.models
    return named_model(request, name if name and others else first)
