import json
from dataclasses import replace

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import ft_ngram_hashes
from hypothesis import given
from hypothesis import strategies as st

import motvec
from motvec import FileError, UnknownWordError, Vectors
from motvec.cli.app import main
from motvec.evaluation.data.word_pairs import Pairs
from motvec.evaluation.pairs import score_pairs
from motvec.text.tokenizer import Tokenizer
from motvec.vectors.ngrams import BUCKETS, Ngrams, buckets_of
from motvec.vectors.queries import contents_of, from_contents


def listed(words, *settings):
    starts, found = buckets_of(words, *settings)
    return [part.tolist() for part in np.split(found, starts[1:])[:-1]]


def court(tokenizer=None, dtype=np.float16):
    """Of the n-grams of 3 characters, only <tr, ne> and œur are known."""
    rows = np.full(BUCKETS, -1, np.int32)
    trone, coeur = listed(["trône", "cœur"], 3, 3, BUCKETS)
    rows[[trone[0], trone[-1], coeur[2]]] = [0, 0, 1]
    table = np.array([[10, 0], [0, 10]], dtype)
    plain = Vectors(["roi", "trône", "amour"], [[4, 3], [1, 0], [0, 1]], counts=[998, 1, 1])
    tokenizer = tokenizer or Tokenizer()
    known = Ngrams(3, 3, BUCKETS, rows, table)
    return from_contents(replace(contents_of(plain), tokenizer=tokenizer, ngrams=known))


def test_buckets_are_those_that_fasttext_gives():
    expected = [1908133, 59617, 999949, 187927, 196363, 1291535]
    assert listed(["</s>", "été"], 3, 6, BUCKETS) == [[], expected]
    assert listed(["été", "", "é"], 1, 1, 97) == [[6, 71, 6], [], [6]]


@given(st.lists(st.text("aeéœ'_<日😀", max_size=9)), st.integers(1, 6), st.integers(0, 4))
def test_buckets_are_gensims(words, shortest, more):
    settings = shortest, shortest + more, 1009
    assert listed(words, *settings) == [ft_ngram_hashes(word, *settings) for word in words]


def test_buckets_are_gensims_across_batches():
    words = [f"été{n}" * 20 for n in range(600)]  # 70,000 characters
    assert listed(words, 3, 3, 1009) == [ft_ngram_hashes(word, 3, 3, 1009) for word in words]


def test_an_unseen_word_is_the_mean_of_its_ngrams_known_or_not():
    assert court()["tranne"].tolist() == pytest.approx([10 / 3, 0])
    assert court()["tranne"].dtype == np.float32
    assert court()["Trône"].tolist() == [1, 0]


def test_an_unseen_word_is_spelt_as_in_training():
    assert court()[" Troene\u0301e\n"].tolist() == court()["troenée"].tolist()
    assert court()["COEURS"].tolist() == [0, 2]
    assert court(Tokenizer(lowercase=False))["Tranne"].tolist() == pytest.approx([10 / 6, 0])


@pytest.mark.parametrize("word", ["rois", "", " ", "\udce9"])
def test_a_word_with_no_known_ngram_is_unknown(word):
    with pytest.raises(UnknownWordError):
        court().similar(word, exact=True)


def test_queries_use_ngrams():
    vectors = court()
    assert vectors.similar("tranne", 2) == [("trône", 1), ("roi", pytest.approx(0.8))]
    assert vectors.similarity("tranne", "roi") == pytest.approx(0.8)
    assert vectors.analogy("trône", "tranne", "cœurs", exact=True)[0] == ("amour", 1)
    assert vectors.embed("Tranne, amour, zut") == pytest.approx(np.array([20, 3]) / 409**0.5)


def test_the_vocabulary_and_scores_do_not():
    vectors = court()
    assert "tranne" not in vectors
    assert vectors.coverage("tranne roi") == 0.5
    with pytest.raises(UnknownWordError, match="Did you mean: trône"):
        vectors.index("trone")
    pairs = Pairs("paires", [("roi", "tranne", 9), ("roi", "amour", 2)])
    assert score_pairs(vectors, pairs)["answered"] == 1


def test_the_command_line_says_so_and_offers_spellings(tmp_path, capsys):
    court().save(tmp_path)
    with pytest.raises(SystemExit):
        main(["similarity", str(tmp_path), "trone", "Trône", "--exact", "--json"])
    out, err = capsys.readouterr()
    unseen = [{"word": "trone", "suggestions": ["trône"]}]
    assert json.loads(out) == {"query": ["trone", "trône"], "unseen": unseen, "score": 1}
    assert "Did you mean: trône?\nUsing a vector built from the character n-grams" in err


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_ngrams_are_saved_and_described(tmp_path, dtype):
    court(dtype=dtype).save(tmp_path)
    vectors = motvec.load(tmp_path)
    assert vectors["tranne"].tolist() == pytest.approx([10 / 3, 0])
    described = {"shortest": 3, "longest": 3, "buckets": BUCKETS, "rows": 2, "dtype": dtype}
    assert vectors.info()["ngrams"] == described
    assert f"3 characters, 2 vectors ({dtype})" in (tmp_path / "card.md").read_text("utf-8")


def test_other_ngrams_make_another_model(tmp_path):
    court().save(tmp_path)
    other = court()
    contents_of(other).ngrams.table[1] = 7
    with pytest.raises(FileError, match="another model is here"):
        other.save(tmp_path)
    Vectors(["seul"], [[1]]).save(tmp_path, overwrite=True)
    assert not (tmp_path / "ngrams").exists()


def test_buckets_are_listed_only_if_that_takes_less_room(tmp_path):
    court().save(tmp_path / "few")
    assert np.load(tmp_path / "few/ngrams/rows.npy").shape == (3,)
    full = Ngrams(3, 3, 4, np.array([0, 0, -1, 0], np.int32), np.array([[2, 0]], np.float32))
    from_contents(replace(contents_of(court()), ngrams=full)).save(tmp_path / "few", overwrite=True)
    assert not (tmp_path / "few/ngrams/buckets.npy").exists()
    assert contents_of(motvec.load(tmp_path / "few")).ngrams.rows.tolist() == [0, 0, -1, 0]


def test_a_row_beyond_the_table_is_damage(tmp_path):
    court().save(tmp_path)
    np.save(tmp_path / "ngrams/rows.npy", np.full(3, 2, np.int32))
    with pytest.raises(FileError, match=r"damaged: ngrams/rows\.npy names a row"):
        motvec.load(tmp_path)


def test_a_vector_file_gets_the_words_alone(tmp_path):
    court().save(tmp_path / "v.vec", format="word2vec-text")
    assert KeyedVectors.load_word2vec_format(tmp_path / "v.vec").index_to_key == list(court())
