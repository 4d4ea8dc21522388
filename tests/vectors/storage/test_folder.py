import errno
import json
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motvec
from motvec import FileError, MotvecError, Vectors
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.queries import contents_of
from motvec.vectors.shrinking import ShrinkSettings, shrink_contents
from motvec.vectors.storage import folder

WORDS = ["le", "cœur", "le mans", "fin\r"]
MATRIX = [[1, 0], [3, 4], [0, 2], [-1, 0]]
COUNTS = [40, 30, 20, 10]
FILES = ["manifest.json", "words.txt", "vectors.npy", "norms.npy", "counts.npy"]


@pytest.fixture
def model(tmp_path):
    Vectors(WORDS, MATRIX, counts=COUNTS).save(tmp_path / "model")
    return tmp_path / "model"


def test_a_model_comes_back_whole(model):
    vectors = motvec.load(model)
    assert (list(vectors), vectors.matrix.tolist()) == (WORDS, MATRIX)
    assert vectors.counts.tolist() == COUNTS
    assert vectors.similar("coeur", top=1) == [("le mans", pytest.approx(0.8))]
    assert vectors.info() == {
        "words": 4,
        "dim": 2,
        "dtype": "float32",
        "has_counts": True,
        "ngrams": None,
        "sentences": None,
        "distillation": None,
        "text": None,
        "training": None,
        "shrunk_from": None,
        "about": {},
        "repairs": {},
    }


def test_text_settings_travel(model):
    trained = replace(folder.read(model), tokenizer=Tokenizer(lowercase=False))
    folder.save(trained, model, overwrite=True)
    assert "French rules, version 1, case kept" in (model / "card.md").read_text("utf-8")
    assert folder.read(model).tokenizer == Tokenizer(lowercase=False)


def test_the_output_layer_comes_back_and_can_be_deleted(model):
    outputs = np.arange(8, dtype=np.float32).reshape(4, 2)
    folder.save(replace(folder.read(model), outputs=outputs), model, overwrite=True)
    assert np.array_equal(folder.read(model).outputs, outputs)
    (model / "training/outputs.npy").unlink()
    assert folder.read(model).outputs is None
    folder.save(folder.read(model), model, overwrite=True)
    assert sorted(path.name for path in model.glob("[!.]*")) == sorted([*FILES, "card.md"])
    assert not (model / folder.SCRATCH).exists()


@pytest.mark.parametrize("disk_is_full", [False, True])
def test_writing_leaves_a_runs_other_files_alone(model, monkeypatch, disk_is_full):
    def fail(part):
        raise OSError(errno.ENOSPC, "No space left on device")

    other = model / folder.SCRATCH / "ids.npy"
    other.parent.mkdir()
    np.save(other, np.arange(3))
    if disk_is_full:
        monkeypatch.setattr(folder, "chunks_of", fail)
    with pytest.raises(OSError, match="No space") if disk_is_full else nullcontext():
        Vectors(["seul"], [[1, 2]]).save(model, overwrite=True)
    assert list(motvec.load(model)) == (WORDS if disk_is_full else ["seul"])
    assert list(other.parent.iterdir()) == [other]
    assert np.load(other).tolist() == [0, 1, 2]


def test_the_matrix_is_memory_mapped(model):
    vectors = motvec.load(model)
    with (model / "vectors.npy").open("r+b") as file:
        file.seek(-4, 2)
        file.write(np.float32(7).tobytes())
    assert vectors.matrix[-1].tolist() == [-1, 7]


def test_a_model_that_windows_holds_open_is_left_whole(model, monkeypatch):
    def replace_unless_mapped(source, target):
        if Path(target) == model / "norms.npy":
            raise PermissionError(errno.EACCES, "Access is denied")
        return source.rename(target)

    monkeypatch.setattr(Path, "replace", replace_unless_mapped)
    with pytest.raises(FileError, match=r"norms\.npy: it is open in a program"):
        Vectors(["seul"], [[1, 2]]).save(model, overwrite=True)
    assert (list(motvec.load(model)), motvec.load(model).matrix.tolist()) == (WORDS, MATRIX)


def test_saving_the_same_model_again_is_allowed(model):
    motvec.load(model).save(model)
    motvec.load(model).save(model, overwrite=True)
    assert motvec.load(model).matrix.tolist() == MATRIX


@pytest.mark.parametrize(
    "other",
    [
        Vectors(WORDS, np.ones((4, 2)), counts=COUNTS),
        Vectors(WORDS, MATRIX, counts=[4, 3, 2, 1]),
        Vectors(["seul"], [[1, 2, 3]]),
    ],
)
def test_another_model_needs_overwrite(model, other):
    opened = motvec.load(model)
    with pytest.raises(FileError, match="another model is here"):
        other.save(model)
    other.save(model, overwrite=True)
    assert motvec.load(model).matrix.tolist() == other.matrix.tolist()
    assert (model / "counts.npy").exists() == (other.counts is not None)
    assert opened.matrix.tolist() == MATRIX


def test_a_strangers_folder_is_neither_read_nor_written(tmp_path):
    (tmp_path / "words.txt").write_text("mes notes")
    with pytest.raises(FileError, match="not a motvec model"):
        motvec.load(tmp_path)
    with pytest.raises(FileError, match="holds other files"):
        Vectors(WORDS, MATRIX).save(tmp_path)
    assert (tmp_path / "words.txt").read_text() == "mes notes"


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_or_missing_is_named(model, name):
    (model / name).write_bytes((model / name).read_bytes()[:-3])
    with pytest.raises(FileError, match=name):
        motvec.load(model)
    (model / name).unlink()
    with pytest.raises(FileError, match=name):
        motvec.load(model)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((4, 3), np.float32), r"has shape \(4, 3\), not \(4, 2\)"),
        (np.zeros((4, 2), np.int32), "holds int32, not float32"),
        (np.zeros((4, 2), object), "is not an array"),
    ],
)
def test_a_foreign_array_is_refused(model, array, cause):
    np.save(model / "vectors.npy", array)
    with pytest.raises(FileError, match=cause):
        motvec.load(model)


def test_a_later_tokeniser_is_refused(model):
    manifest = json.loads((model / "manifest.json").read_bytes())
    manifest["text"] = {"rules": "french", "version": 99, "lowercase": True}
    (model / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(MotvecError, match="Upgrade motvec"):
        motvec.load(model)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # NumPy's, on the headers that it half understands
def test_a_damaged_model_raises_only_our_error(model):
    @settings(max_examples=100)
    @given(st.sampled_from(FILES), st.integers(0, 250), st.sampled_from(b"\0\n\xff ('\"{-9b,"))
    def check(name, at, byte):
        whole = (model / name).read_bytes()
        at %= len(whole)
        (model / name).write_bytes(whole[:at] + bytes([byte]) + whole[at + 1 :])
        try:
            assert motvec.load(model).matrix.shape == (4, 2)
        except MotvecError:
            pass
        finally:
            (model / name).write_bytes(whole)

    check()


SETTINGS = {"window": 5, "sample": 1e-4, "ngrams": None, "terms": ["le mans"]}
RECORD = {
    "settings": SETTINGS,
    "sources": ["a.txt"],
    "text_words": 9,
    "trained_words": 8,
    "dropped_words": {},
    "losses": [0.5],
    "adaptation": None,
}


def with_one_value(record, value):
    """Copies of the record, with the value in each place in turn."""
    for key, old in record.items():
        yield record | {key: value}
        if isinstance(old, dict):
            yield from (record | {key: new} for new in with_one_value(old, value))


@pytest.mark.parametrize("value", [None, -1, 10**30, float("nan"), "x", [1], {"a": 1}], ids=repr)
@pytest.mark.slow
def test_a_manifest_with_a_wrong_value_is_refused_or_does_no_harm(model, tmp_path, value):
    whole = json.loads((model / "manifest.json").read_bytes()) | {"training": RECORD}
    opened = 0
    for manifest in [whole, *with_one_value(whole, value)]:
        (model / "manifest.json").write_text(json.dumps(manifest))
        with suppress(MotvecError):
            vectors = motvec.load(model)
            json.dumps(vectors.info(), allow_nan=False)
            assert shrink_contents(contents_of(vectors), ShrinkSettings(words=1)).words[0] in WORDS
            vectors.save(tmp_path / "modèle.bin", format="fasttext-bin")
            opened += 1
    assert opened


def test_an_unknown_text_setting_asks_for_an_upgrade(model):
    manifest = json.loads((model / "manifest.json").read_bytes())
    manifest["text"] = {"rules": "french", "version": 1, "lowercase": True, "lemmas": True}
    (model / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(MotvecError, match=r"text setting 'lemmas'\. Upgrade motvec"):
        motvec.load(model)


def test_a_folder_named_like_a_vector_file_gets_a_warning(model, tmp_path, caplog):
    motvec.load(model).save(tmp_path / "vectors.bin")
    assert "vectors.bin is a model folder" in caplog.text
