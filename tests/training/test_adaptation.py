import random

import numpy as np
import pytest

import motvec
import topics

SMALL = {"dim": 24, "sample": 0, "epochs": 3, "threads": 1}
FLAGS = {"sample": 0, "threads": 1}


def cookery():
    """Here a duck is food, and so is a new word. No trade is named."""
    draw, food = random.Random(0), [*topics.TOPICS["food"], "confit", *["canard"] * 8]
    frame = "À table, nous mangeons du {} avec du {} puis encore du {} pour {} euros."
    lines = [frame.format(*draw.sample(food, 3), n) for n in range(1500)]
    return lines + [
        line for line in topics.sentences(900) if "pré" in line and "canard" not in line
    ]


@pytest.fixture(scope="module", params=["cbow", "skipgram", "best", "word2vec-bin"])
def base(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("base") / "général"
    method = {"algorithm": request.param} if request.param in ("cbow", "skipgram") else {}
    vectors = motvec.train(topics.sentences(), **method, **SMALL)
    vectors.save(path, format="word2vec-bin" if request.param == "word2vec-bin" else "motvec")
    return path


def snapshot(path):
    return {file: file.read_bytes() for file in [path, *path.rglob("*")] if file.is_file()}


def test_words_move_and_join_and_the_rest_stays(base, tmp_path):
    files, before = snapshot(base), motvec.load(base)
    after = motvec.adapt(base, cookery(), tmp_path, **FLAGS)

    assert snapshot(base) == files
    assert list(after.words) == [*before.words, "confit"]
    assert all(np.array_equal(after[word], before[word]) for word in topics.TOPICS["trades"])
    assert after.similarity("canard", "jambon") > before.similarity("canard", "jambon") + 0.15
    assert after.similarity("confit", "jambon") > after.similarity("confit", "chien")
    adaptation = after.info()["training"]["adaptation"]
    assert (adaptation["model"], adaptation["new_words"]) == ("général", 1)
    cosines = [moved["similarity"] for moved in adaptation["moved"]]
    assert cosines == sorted(cosines)
    [duck] = [moved for moved in adaptation["moved"][:5] if moved["word"] == "canard"]
    assert duck["count"] == " ".join(cookery()).count("canard")
    assert duck["before"] == [word for word, _ in before.similar("canard", 6)]
    assert duck["after"] == [word for word, _ in after.similar("canard", 6)]
    assert after.info()["ngrams"] == before.info()["ngrams"]


def test_adapting_again_does_nothing_and_nothing_is_replaced_unasked(base, tmp_path):
    motvec.adapt(base, cookery(), tmp_path, **FLAGS)
    files = snapshot(tmp_path)
    motvec.adapt(base, cookery(), tmp_path, **FLAGS)
    with pytest.raises(motvec.FileError, match="adapted from another model"):
        motvec.adapt(motvec.train(cookery(), **SMALL), cookery(), tmp_path, **FLAGS)
    with pytest.raises(motvec.FileError, match="this is the model to adapt"):
        motvec.adapt(tmp_path, cookery(), tmp_path, overwrite=True)
    assert snapshot(tmp_path) == files


def test_another_tools_spellings_are_trained_and_not_repeated():
    words = ["Jambon", "coeur", "notaire"]
    base = motvec.Vectors(words, np.random.default_rng(0).normal(size=(3, 24)))
    after = motvec.adapt(base, ["jambon cœur rôti", "JAMBON rôti cœur"] * 50, **FLAGS)
    assert list(after.words) == [*words, "rôti"]
    assert (after.matrix[:3] != base.matrix).any(axis=1).tolist() == [True, True, False]


def test_a_models_phrases_are_joined_in_the_new_text():
    base = motvec.train(topics.sentences(), terms=["court après"], **SMALL)
    after = motvec.adapt(base, cookery(), terms=["du confit"], **FLAGS)
    row = base.index("court après")
    assert after.counts[row] == base.counts[row] + " ".join(cookery()).count("court après")
    assert after.words[len(base) :] == ["du_confit"]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["the quick brown fox"] * 9, {}, "has none of this text's words"),
        (cookery(), {"dim": 100}, "--dim does not apply in adapting"),
    ],
)
def test_what_cannot_be_adapted_is_refused(lines, options, message):
    with pytest.raises(motvec.MotvecError, match=message):
        motvec.adapt(motvec.Vectors(["chat", "pain"], np.eye(2, 24)), lines, **options)
