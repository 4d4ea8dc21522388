import json
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import motvec
import topics
from models_made import UNSEEN, WORDS, with_ngrams
from motvec import FileError, MotvecError, Vectors
from motvec.cli.app import main
from motvec.vectors.ngrams import BUCKETS, Ngrams, buckets_of
from motvec.vectors.queries import contents_of, from_contents

SMALL = {"sample": 0, "epochs": 2, "threads": 1}


@pytest.fixture
def shrunk(tmp_path):
    def shrunk(model, **options):
        motvec.shrink(model, tmp_path / "small", overwrite=True, **options)
        return motvec.load(tmp_path / "small")

    return shrunk


def test_int8_is_a_row_of_whole_numbers_and_its_scale(shrunk, tmp_path):
    small = shrunk(Vectors(["été", "rien", "roi"], [[254, -3.2], [0, 0], [0, -127]]))
    assert np.load(tmp_path / "small/vectors.npy").tolist() == [[127, -2], [0, 0], [0, -127]]
    assert np.load(tmp_path / "small/scales.npy").tolist() == [2, 0, 1]
    assert small.matrix.tolist() == [[254, -4], [0, 0], [0, -127]]
    assert small.similar("roi") == [("été", pytest.approx(4 / np.hypot(254, 4))), ("rien", 0)]
    assert small.info()["shrunk_from"] == {"words": 3, "dim": 2, "dtype": "float32"}


@pytest.mark.parametrize(("dtype", "error"), [("float16", 0.002), ("int8", 0.02)])
@pytest.mark.slow
def test_shorter_numbers_give_nearly_the_same_answers(shrunk, tmp_path, dtype, error):
    large, small = with_ngrams(), shrunk(with_ngrams(), dtype=dtype)
    assert small.info()["dtype"] == small.info()["ngrams"]["dtype"] == dtype
    assert small.matrix.dtype == small["le"].dtype == small.embed("le").dtype == np.float32
    motvec.pack(small, tmp_path / "pack")
    small.save(tmp_path / "v.bin", format="fasttext-bin")
    for model in (small, motvec.load(tmp_path / "pack"), motvec.load(tmp_path / "v.bin")):
        for word in [*WORDS, *UNSEEN]:
            np.testing.assert_allclose(model[word], large[word], atol=error)
            assert dict(model.similar(word)) == pytest.approx(dict(large.similar(word)), abs=error)
        np.testing.assert_allclose(
            model.embed("Le cœur, étés"), large.embed("Le cœur, étés"), 0, error
        )


@pytest.mark.parametrize("dtype", ["float16", "int8"])
def test_queries_do_not_expand_the_matrix(shrunk, dtype):
    matrix = np.random.default_rng(0).normal(size=(5000, 300)).astype(np.float32)
    small = shrunk(Vectors([f"mot{n}" for n in range(5000)], matrix), dtype=dtype)
    tracemalloc.start()
    [(_, score)], _ = small.similar("mot4999", 1), small.embed("mot1 mot2")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < matrix.nbytes / 3
    assert score == pytest.approx(Vectors(small.words, matrix).similar("mot4999")[0][1], abs=0.005)


def test_dimensions_that_hold_nothing_go_at_no_cost(shrunk):
    flat, turn = (
        contents_of(with_ngrams(dim=3)),
        np.linalg.qr(np.random.default_rng(1).random((8, 3)))[0],
    )
    ngrams = replace(flat.ngrams, table=(flat.ngrams.table @ turn.T).astype(np.float32))
    large = from_contents(
        replace(flat, matrix=(flat.matrix @ turn.T).astype(np.float32), ngrams=ngrams)
    )
    small = shrunk(large, dim=3)
    assert small.dim == 3
    for word in ["été", "fromagerie"]:
        assert dict(small.similar(word)) == pytest.approx(dict(large.similar(word)), abs=1e-5)


def test_the_ngrams_that_most_words_hold_are_kept_in_little_room(shrunk, tmp_path):
    words = ["chanter", "parler", "manger", "danser", "roi"]
    _, buckets = buckets_of(["er", "roi"], 3, 3, BUCKETS)  # <er, er>, <ro, roi, oi>
    rows = np.full(BUCKETS, -1, np.int32)
    rows[buckets[1:3]] = [1, 0]
    ngrams = Ngrams(3, 3, BUCKETS, rows, np.array([[8, 0], [0, 5]], np.float16))
    large = from_contents(replace(contents_of(Vectors(words, np.ones((5, 2)))), ngrams=ngrams))
    assert large["rouer"].tolist() == pytest.approx([1.6, 1])
    assert shrunk(large, words=5)["rouer"].tolist() == [0, 1]
    assert sum(file.stat().st_size for file in (tmp_path / "small").rglob("*.*")) < 3000
    assert shrunk(large, words=2, ngram_rows=2)["rouer"].tolist() == pytest.approx([1.6, 1])
    assert shrunk(large, ngram_rows=0).info()["ngrams"] is None


@pytest.mark.slow
def test_terms_come_before_frequent_words(shrunk, tmp_path):
    lines = [*topics.sentences(600), "Le sabotier dort."]
    base = motvec.train(lines, algorithm="cbow", dim=8, terms=["Sabotier"], **SMALL)
    assert list(shrunk(base, words=4)) == [*base.words[:3], "sabotier"]
    assert not (tmp_path / "small/training").exists()
    domain = [*topics.sentences(300, seed=1), *["Le juge lit le bail."] * 6]
    adapted = motvec.adapt(shrunk(base, dtype="int8"), domain, **SMALL)
    small = shrunk(adapted, words=6)
    assert small.counts.tolist() == [adapted.counts[adapted.index(word)] for word in small.words]


def test_the_words_of_every_adaptation_are_kept_whether_new_or_not(shrunk):
    words = [f"mot{n}" for n in range(100)]
    base = Vectors([*words, "bail"], np.eye(101, 8) + 1, counts=[1000] * 100 + [5])
    first = motvec.adapt(base, ["le bail du preneur"] * 9, threads=1, sample=0)
    second = motvec.adapt(first, ["le congé du salarié"] * 9, threads=1, sample=0)
    small = shrunk(shrunk(second, words=50), words=20)
    assert {"bail", "preneur", "congé", "salarié", "mot0"} < set(small.words)


def test_the_command_gives_sizes_and_scores_before_and_after(tmp_path, capsys):
    with_ngrams().save(tmp_path / "large")
    (tmp_path / "pairs").write_text("le été 1\nle cœur 2\nété cœur 3\nle trône 4\n", "utf-8")
    arguments = [
        "shrink",
        tmp_path / "large",
        "-o",
        tmp_path / "small",
        "--pairs",
        tmp_path / "pairs",
    ]
    outputs = []
    for flags in (["--json"], []):
        with pytest.raises(SystemExit, match="0"):
            main([*map(str, arguments), "--words", "5", "--dim", "4", "--dtype", "int8", *flags])
        outputs.append(capsys.readouterr().out)
    before, after = (json.loads(outputs[0])[side] for side in ("before", "after"))
    keys = "words", "dim", "dtype", "ngram_rows"
    assert [[side[key] for key in keys] for side in (before, after)] == [
        [9, 8, "float32", 300],
        [5, 4, "int8", 1],
    ]
    assert (before["pairs"][0]["coverage"], after["pairs"][0]["coverage"]) == (1, 0.75)
    files = [file for file in (tmp_path / "small").rglob("*") if file.is_file()]
    assert after["bytes"] == sum(file.stat().st_size for file in files) < before["bytes"]
    assert "Dimensions      8 (float32)  4 (int8)" in outputs[1]
    assert "Spearman" in outputs[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dim": 3}, "has 2 dimensions, so it cannot shrink to 3"),
        ({"words": 0}, "words must be a whole number of 1 or more"),
        ({"dtype": "int4"}, "'int4'. Choose from float32, float16, int8"),
        ({"dtype": "float16"}, "1e\\+05 is too large for float16"),
        ({"analogy": "absent.txt"}, "no such file"),
    ],
)
def test_what_cannot_be_done_is_refused_before_anything_is_written(tmp_path, options, cause):
    with pytest.raises(MotvecError, match=cause):
        motvec.shrink(Vectors(["été"], [[1e5, 1]]), tmp_path / "small", **options)
    assert list(tmp_path.iterdir()) == []


def test_an_output_named_as_a_pack_is_a_pack(shrunk, tmp_path):
    report = motvec.shrink(with_ngrams(), path := tmp_path / "petit.motvec")
    assert report["after"]["bytes"] == len(path.read_bytes())
    assert motvec.load(path).similar("étés") == shrunk(with_ngrams()).similar("étés")
    with pytest.raises(FileError, match="Pass --overwrite"):
        motvec.shrink(path, path, words=3)
    motvec.shrink(path, path, words=3, overwrite=True)
    assert list(motvec.load(path)) == WORDS[:3]


def test_a_model_is_shrunk_in_place_only_if_asked(tmp_path):
    with_ngrams().save(tmp_path)
    with pytest.raises(FileError, match="another model is here"):
        motvec.shrink(tmp_path, tmp_path, words=3)
    report = motvec.shrink(tmp_path, tmp_path, words=3, overwrite=True)
    assert (report["before"]["words"], list(motvec.load(tmp_path))) == (9, WORDS[:3])
