import json
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import numpy as np
import pytest

import clustered
import manual
import motvec


@contextmanager
def serving(*arguments):
    """Runs `motvec serve`, and gives its process and its address."""
    command = [sys.executable, "-m", "motvec", "serve", *arguments, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"http://\S+/", line)
            assert address, line
            yield process, address[0]
        finally:
            process.kill()


@pytest.mark.slow
def test_the_server_answers_many_clients_outlives_its_pack_and_ends_quietly(folder, tmp_path):
    vectors, pack = clustered.vectors(), tmp_path / "served.motvec"
    motvec.pack(vectors, pack)
    motvec.pack(motvec.Vectors(["seul"], [[1]]), tmp_path / "other.motvec")
    with (
        serving(pack, "--corpus", folder / "corpus") as (process, address),
        httpx.Client(base_url=address, trust_env=False, timeout=60) as client,
    ):

        def visit(word):
            for route in ("map", "examples", "word"):
                client.get(f"api/{route}", params={"word": word, "top": 9}).raise_for_status()
            found = client.get("api/similar", params={"word": word.upper()}).json()["results"]
            return [near["word"] for near in found]

        assert address.startswith("http://127.0.0.1:")
        shutil.copyfile(tmp_path / "other.motvec", pack)  # in place, as cp does
        with ThreadPoolExecutor(10) as clients:
            answers = list(clients.map(visit, vectors.words[:10]))
        assert answers == [[n.word for n in vectors.similar(word)] for word in vectors.words[:10]]
        assert client.get("api/models", headers={"host": "exemple.invalid"}).status_code == 400
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.slow
def test_the_guides_clients_get_the_vectors_of_embed(tmp_path, monkeypatch):
    """The guide's examples need a server, so they are run here and not by test_docs.py."""
    vectors, texts, names = motvec.load("fr"), ["Le chat dort.", "Il pleut."], {}
    documents = {"bail": "La caution est rendue au locataire.", "chat": texts[0]}
    motvec.build_index(vectors, documents, tmp_path / "faq")
    monkeypatch.setenv("no_proxy", "*")
    origin = "http://localhost:3000"
    with serving("--index", tmp_path / "faq", "--allow-origin", origin) as (_, url):
        guide = manual.text_of("docs/guides/serving.md").replace("http://127.0.0.1:8000/", url)
        scripts, shells = (
            re.findall(f"(?s)```{kind}\n(.*?)```", guide) for kind in ("py", "shell")
        )
        exec("\n".join(scripts), names)
        by_langchain = names["embeddings"].embed_documents(texts)
        assert [model.id for model in names["client"].models.list()] == ["faq"]
        with pytest.raises(Exception, match="check_embedding_ctx_length=False") as refusal:
            names["client"].embeddings.create(model="fr", input=[[1, 2]])
        assert (refusal.typename, refusal.value.param) == ("BadRequestError", "input")
        answer = httpx.get(f"{url}health", headers={"origin": origin})
        assert answer.headers["access-control-allow-origin"] == origin
        health, embedded, found = (
            json.loads(subprocess.check_output(shlex.split(line), stderr=subprocess.DEVNULL))
            for line in "".join(shells).splitlines()
        )
    for rows in (names["rows"], by_langchain, [each["embedding"] for each in embedded["data"]]):
        np.testing.assert_allclose(rows, vectors.embed(texts), atol=1e-6)
    assert names["best"].page_content == "Il pleut."
    assert (health, found["results"][0]["id"]) == ({"status": "ok"}, "bail")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "Give a model or an index"),
        ({"index": "absent"}, "absent: no such file or folder"),
        ({"allow_origin": "exemple.invalid"}, "is not an origin"),
        ({"allow_origin": ["https://exemple.invalid/page"]}, "is not an origin"),
        ({"allow_origin": "https://*.exemple.invalid"}, "is not an origin"),
    ],
)
def test_what_cannot_be_served_is_refused(options, cause):
    with pytest.raises(motvec.MotvecError, match=cause):
        motvec.serve(port=0, **options)


def test_a_port_in_use_is_refused_before_any_model_is_read():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(motvec.MotvecError, match=f"Port {port} is in use"):
            motvec.serve("absent", port=port)


def test_a_port_that_cannot_be_is_refused():
    with pytest.raises(motvec.MotvecError, match="port must be a whole number from 0 to 65,535"):
        motvec.serve("absent", port=70_000)
