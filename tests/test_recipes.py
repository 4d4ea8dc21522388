"""The recipes in examples/, run as their first lines say."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import motvec
import peers
import topics

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Each word lies near the axis of its topic."""
    words = [word for topic in topics.TOPICS.values() for word in topic]
    matrix = np.repeat(np.eye(3, 6), 8, axis=0) + np.random.default_rng(0).normal(0, 0.1, (24, 6))
    motvec.Vectors(words, matrix).save(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(EXAMPLES / name)), capsys.readouterr().out.splitlines()

    return run


@pytest.mark.slow
def test_gensim_gives_the_same_neighbours(run, model):
    nearest = " ".join(word for word, _ in motvec.load(model).similar("bœuf", 5))
    assert run("with_gensim.py", model, "Boeuf")[1] == [f"gensim: {nearest}", f"motvec: {nearest}"]


@pytest.mark.slow
def test_pytorch_gets_the_vectors_and_zeros_for_padding(run, model):
    pytest.importorskip("torch")
    names, _ = run("with_pytorch.py", model, "Du pain, du Rôti.", "Le boeuf", "")
    pain, roti, boeuf = (motvec.load(model)[word].tolist() for word in ("pain", "rôti", "bœuf"))
    assert names["batch"].tolist() == [[pain, roti], [boeuf, [0] * 6], [[0] * 6] * 2]


@pytest.mark.slow
def test_scikit_learn_tells_the_topics_apart(run, model, tmp_path):
    rows = (f'"{line}",{line.split()[0]}\n' for line in topics.sentences(60))
    (tmp_path / "textes.csv").write_text("text,label\n" + "".join(rows), "utf-8")
    assert run("with_sklearn.py", model, tmp_path / "textes.csv")[1] == ["accuracy: 100.0%"]


@pytest.mark.slow
def test_spacy_gives_our_vectors(model, tmp_path):
    vectors = motvec.load(model)
    vectors.save(tmp_path / "vectors.txt", format="word2vec-text")
    script = """
import runpy, spacy
text, sys.argv = sys.argv[1], sys.argv[2:]
runpy.run_path(sys.argv[0])
print(json.dumps([token.vector.tolist() for token in spacy.load(sys.argv[2])(text)]))
"""
    words = [*vectors.words, "Rôti", "BOEUF"]
    recipe = EXAMPLES / "with_spacy.py", tmp_path / "vectors.txt", tmp_path / "fr"
    assert peers.run(script, " ".join(words), *recipe) == [vectors[word].tolist() for word in words]
