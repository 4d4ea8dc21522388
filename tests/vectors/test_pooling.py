import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

import motvec
import topics
from motvec import FileError, Vectors
from motvec.vectors.pooling import Pooling
from motvec.vectors.queries import contents_of, from_contents

WORDS = [a + b + c + "ure" for a in "bcdfglmnpr" for b in "aeiou" for c in "bcdfglmnpr"]


@pytest.fixture(scope="module")
def plain():
    """Its words all lean one way, as trained ones do."""
    return Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 64)) + 2)


@pytest.fixture
def fitted(plain, tmp_path):
    motvec.convert(plain, tmp_path / "fitted")
    return motvec.load(tmp_path / "fitted")


def test_converting_tells_unrelated_texts_apart_and_keeps_the_words(plain, fitted):
    texts = [" ".join(WORDS[start::50]) for start in range(50)]
    before, after = (
        np.triu(rows @ rows.T, 1) for rows in (plain.embed(texts), fitted.embed(texts))
    )
    assert before.sum() > 0.9 * 1225
    assert abs(after.sum()) < 0.2 * 1225
    assert np.array_equal(fitted.matrix, plain.matrix)
    assert fitted.similar("babure cacure") == plain.similar("babure cacure")


def test_without_whitening_a_text_is_the_mean_of_its_words(plain, fitted):
    assert np.array_equal(fitted.embed(WORDS, whiten=False), plain.embed(WORDS))
    assert not np.allclose(fitted.embed(WORDS), plain.embed(WORDS), atol=0.1)


def test_saving_changes_no_sentence_vector(plain, tmp_path):
    plain.save(tmp_path)
    assert np.array_equal(motvec.load(tmp_path).embed(WORDS), plain.embed(WORDS))


def test_unseen_names_and_numbers_match_themselves(fitted):
    asked, same, other = fitted.embed(["Zworykin 1923", "1923, Zworykin", "Kuznetsov 1932"])
    assert asked @ same == pytest.approx(1)
    assert asked @ other < 0.5
    assert not fitted.embed("... !").any()


def test_the_stored_method_gives_the_same_numbers_in_every_release():
    plain = contents_of(Vectors(["chat", "12"], [[3, 0, 0, 0], [0, 2, 0, 0]]))
    pooling = Pooling(projection=np.diag(np.float32([1, 2, 3, 4])), weights=np.float32([0.5, 1]))
    vector = from_contents(replace(plain, pooling=pooling)).embed("chat 12 élan")
    assert vector.tolist() == pytest.approx([0.6422, 0.6252, 0.074, -0.4374], abs=1e-4)


def test_a_text_does_not_depend_on_the_others_nor_on_the_cache(fitted, monkeypatch):
    texts = [f"{word} mot{n} {WORDS[-n]}" for n, word in enumerate(WORDS)]
    together = fitted.embed(texts)
    monkeypatch.setattr("motvec.vectors.sentences._CACHED_NUMBERS", 640)
    monkeypatch.setattr("motvec.vectors.batches._BATCH_CHARACTERS", 200)
    fresh = pickle.loads(pickle.dumps(fitted))
    assert fresh.embed(iter(texts[::-1]))[::-1] == pytest.approx(together, abs=1e-6)
    assert fresh.embed(texts[7]) == pytest.approx(together[7], abs=1e-6)


def test_a_later_method_is_refused(fitted, tmp_path):
    path = tmp_path / "fitted" / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"sentences": {"method": 2}}))
    with pytest.raises(FileError, match="Upgrade motvec"):
        motvec.load(path.parent)


@pytest.mark.slow
@pytest.mark.parametrize("terms", [[], ["pain rassis"]])
def test_underscores_are_joined_only_in_a_model_that_has_phrases(terms, tmp_path):
    text = [*topics.sentences(300), *["le chat_chien et le pain rassis"] * 20]
    motvec.pack(motvec.train(text, dim=24, terms=terms, threads=1), tmp_path / "m.motvec")
    vectors = motvec.load(tmp_path / "m.motvec")
    assert vectors.info()["sentences"]
    pair = "pain rassis" if terms else "chat chien"
    spaced, joined = vectors.embed([pair, pair.replace(" ", "_")])
    assert np.allclose(spaced, joined) == bool(terms)
