import base64
import json

import numpy as np
import pytest
from fastapi.testclient import TestClient

import clustered
from motvec.web.app import create_app
from motvec.web.defaults import MAX_BODY_BYTES, MAX_INPUTS
from motvec.web.models import open_models

TEXTS = ["Le chat et le chien.", "", "Du pain, du fromage !"]
MODELS = {"un": clustered.vectors(), "deux": clustered.vectors(seed=1)}


def post(models=MODELS, **request):
    client = TestClient(create_app(open_models(models), None))
    return client.post("/v1/embeddings", **request)


def test_the_answer_has_openais_shape_and_the_vectors_of_embed():
    answer = post(json={"input": TEXTS, "model": "deux", "dimensions": 48, "user": "x"}).json()
    rows = [each.pop("embedding") for each in answer["data"]]
    np.testing.assert_array_equal(np.float32(rows), MODELS["deux"].embed(TEXTS))
    assert answer == {
        "object": "list",
        "data": [{"object": "embedding", "index": n} for n in range(3)],
        "model": "deux",
        "usage": {"prompt_tokens": 10, "total_tokens": 10},
    }


def test_one_text_in_base64_from_the_first_model():
    [only] = post(json={"input": TEXTS[0], "encoding_format": "base64"}).json()["data"]
    row = np.frombuffer(base64.b64decode(only["embedding"]), "<f4")
    np.testing.assert_array_equal(row, MODELS["un"].embed(TEXTS[0]))


def test_only_a_lone_model_answers_to_any_name():
    asked = {"input": "chat", "model": "text-embedding-3-small"}
    assert post({"seul": MODELS["un"]}, json=asked).json()["model"] == "seul"
    refusal = post(json=asked)
    assert refusal.status_code == 404
    assert refusal.json()["error"]["message"].endswith("There is: un, deux.")


@pytest.mark.parametrize(
    ("body", "param", "cause"),
    [
        ({}, "input", "input: Field required"),
        ({"input": []}, "input", "one or more strings"),
        ({"input": ["chat", None]}, "input", "one or more strings"),
        ({"input": [9, 12]}, "input", "check_embedding_ctx_length=False"),
        ({"input": [[9, 12]]}, "input", "check_embedding_ctx_length=False"),
        ({"input": ["a"] * (MAX_INPUTS + 1)}, "input", "2,049 texts. Send at most 2,048"),
        ({"input": "a", "dimensions": 12}, "dimensions", "'un' has 48 dimensions, not 12"),
        ({"input": "a", "encoding_format": "hex"}, "encoding_format", "'float' or 'base64'"),
        ({"input": "\ud800"}, None, "Invalid JSON"),
        (["chat"], None, "The body: Input should be an object"),
    ],
)
def test_a_bad_request_is_refused_in_openais_shape(body, param, cause):
    answer = post(content=json.dumps(body))
    error = answer.json()["error"]
    assert cause in error.pop("message")
    assert answer.status_code == 400
    assert error == {"type": "invalid_request_error", "param": param, "code": None}


@pytest.mark.parametrize(
    "sent",
    [
        {"content": b"{}", "headers": {"content-length": str(MAX_BODY_BYTES + 1)}},
        {"content": [b" " * MAX_BODY_BYTES, b"{}"]},
    ],
    ids=["declared", "chunked"],
)
def test_too_large_a_body_is_refused(sent):
    answer = post(**sent)
    assert answer.status_code == 413
    assert "over 8 MiB" in answer.json()["error"]["message"]
