import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

TEXTS = ["Un été, à Paris", "", 'Le "chien"; il court']


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\r\n".join([*TEXTS, ""]).encode("cp1252")),
        ("a.csv", 'n;Texte\n1;Un été, à Paris\n2;\n3;"Le ""chien""; il court"'.encode("utf-8-sig")),
        ("a.csv", 'text\n"Un été, à Paris"\n""\n\n"Le ""chien""; il court"\n""\n'.encode()),
        ("a.jsonl", "\n".join(json.dumps({"n": "1\n2", "text": text}) for text in TEXTS).encode()),
    ],
)
def test_each_line_or_row_gets_its_vector(cli, fr, monkeypatch, name, content):
    monkeypatch.setattr("motvec.workflows.embed._BATCH_TEXTS", 2)
    Path(name).write_bytes(content)
    summary = cli("embed", "fr", name, "-o", "a.npy", "--json")
    assert (summary["texts"], summary["empty"]) == (3, 1)
    np.testing.assert_allclose(np.load("a.npy"), fr.embed(TEXTS), atol=1e-6)


@pytest.mark.slow
def test_from_a_pipe_to_a_pipe(fr):
    command = [sys.executable, "-m", "motvec", "embed", "fr", "-"]
    lines = subprocess.check_output(command, input="\n".join(TEXTS).encode()).splitlines()
    np.testing.assert_allclose(list(map(json.loads, lines)), fr.embed(TEXTS), atol=1e-6)


def test_mistakes_are_named(cli):
    Path("a.csv").write_text("a,b\n1,2")
    Path("a.txt").write_text("chat")
    assert "--text-column" in cli("embed", "fr", "a.csv", "-o", "a.npy", status=1)
    assert ".npy or as .jsonl" in cli("embed", "fr", "a.txt", "-o", "b.csv", status=1)
    assert "the file to read" in cli("embed", "fr", "a.txt", "-o", "a.txt", status=1)
    Path("a.json").write_text('[\n{"text": "chat"}\n]')
    assert "object on each line" in cli("embed", "fr", "a.json", "-o", "a.npy", status=1)
    assert not Path("a.npy").exists()
