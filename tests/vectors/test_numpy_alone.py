"""An install made with `pip install --no-deps`, which has NumPy and nothing else."""

import subprocess
import sys

import pytest

import motvec
from models_made import with_ngrams

FORMATS = ["motvec", "word2vec-bin", "word2vec-text", "glove", "fasttext-bin"]
SCRIPT = """
import sys

class OnlyNumpy:
    def find_spec(self, name, *_):
        if name.partition(".")[0] not in {"motvec", "numpy", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, OnlyNumpy())
import motvec

for name in sys.argv[1:]:
    vectors = motvec.load(name)
    vectors.analogy("le", "Coeur", "été"), vectors.similarity("le", "été"), vectors.info()
    vectors.embed(["Le coeur."]), vectors.coverage("Un fromage.")
    vectors.save(f"{name}.copy", format="glove" if name in ("pack", "motvec") else name)
    print(motvec.load(f"{name}.copy").similar("Coeur")[0].word)
drawn = vectors.map("été")
drawn.save("map.svg")
for needs_more in (
    lambda: drawn.save("map.png"),
    lambda: vectors.save("folder"),
    lambda: motvec.load("glove.xz"),
    lambda: motvec.serve(vectors),
):
    try:
        needs_more()
    except motvec.MotvecError as error:
        print(*str(error).split()[-3:])
"""


@pytest.mark.slow
def test_models_are_loaded_queried_and_saved_and_the_rest_says_what_to_install(tmp_path):
    vectors = with_ngrams()
    motvec.pack(vectors, tmp_path / "pack")
    for format in FORMATS:
        vectors.save(tmp_path / format, format=format)
    vectors.save(tmp_path / "glove.xz", format="glove")
    command = [sys.executable, "-c", SCRIPT, "pack", *FORMATS]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    expected = [vectors.similar("cœur")[0].word] * 6 + ["pip install motvec"] * 4
    assert done.stdout.splitlines() == expected, done.stderr
    assert [path.name for path in tmp_path.glob("*map*")] == ["map.svg"]
