"""What must work where only NumPy and motvec are installed. `make numpy-only` runs it there."""

import json
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import motvec

STORED = Path(__file__).with_name("stored") / "v1"
TASKS = Path(__file__).with_name("tasks") / "stored" / "v1"


def check_queries(vectors):
    assert vectors.similar("Chat", top=1)[0].score == vectors.similar("chat")[0].score
    assert len(vectors.analogy("chat", "chien", "pain", top=3)) == 3
    assert vectors.similarity("chat", "chien") > vectors.similarity("chat", "pain")
    cat, dog, bread = vectors.embed(["Le chat.", "Un chien !", "Du pain"])
    assert cat @ dog > cat @ bread
    assert vectors.coverage("chat zzz") == 0.5


installed = {distribution.name for distribution in distributions()} - {"pip", "setuptools"}
assert installed == {"motvec", "numpy"}, installed

expected = json.loads((STORED / "expected.json").read_bytes())
assert motvec.load(STORED / "build").matrix.tolist() == expected["plain"]
for name in ("build", "ngrams", "float16", "int8", "village.motvec"):
    check_queries(motvec.load(STORED / name))
check_queries(motvec.load("fr"))
assert motvec.load_classifier(TASKS / "tickets.clf").predict("Un chien").label == "animal"
assert "voitures" in motvec.expand("fr", "voiture").seeds[0].forms
assert len(motvec.shift("fr", STORED / "build", top=3)) == 3
assert motvec.tokenize("L’été") == ["l'", "été"]

with TemporaryDirectory() as folder:
    (file := Path(folder) / "vectors.txt").write_text("2 2\nété 1 0.5\nhiver 0 -1\n", "utf-8")
    assert np.array_equal(motvec.load(file).matrix, [[1, 0.5], [0, -1]])

command = subprocess.run([sys.executable, "-m", "motvec"], capture_output=True, text=True)
assert "without --no-deps" in command.stderr, command.stderr
