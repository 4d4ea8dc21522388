"""fastText's binary models, read and written."""

import gzip
import struct

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from hypothesis import given, settings
from hypothesis import strategies as st

import motvec
import peers
import topics
from models_made import UNSEEN, WORDS, with_ngrams
from motvec import FileError, MotvecError, Vectors
from motvec.vectors.formats import fasttext

KEYS = ["été".encode(), "cœur".encode(), b"</s>", b"caf\xc3", b"\xa9le"]
BUCKETS = 13
INPUTS = np.random.default_rng(0).normal(size=(len(KEYS) + BUCKETS, 3)).astype("<f4")


def made(version=12, keys=KEYS, labels=(), model=2, lengths=(3, 4), buckets=BUCKETS, **changes):
    """A file laid out by hand. Version 0 is the old format."""
    field = {"pairs": -1, "quantised": 0, "words": len(keys), "rows": len(INPUTS)} | changes
    entries = [(key, 0) for key in keys] + [(label, 1) for label in labels]
    return b"".join(
        [
            struct.pack("<2i", 793712314, version) * bool(version),
            struct.pack("<12id", 3, 5, 5, 1, 5, 1, 2, model, buckets, *lengths, 100, 1e-4),
            struct.pack("<3iq", field["words"] + len(labels), field["words"], len(labels), 99),
            struct.pack("<q", field["pairs"]) * bool(version),
            *(key + struct.pack("<xqb", 9 - n, kind) for n, (key, kind) in enumerate(entries)),
            bytes([field["quantised"]]) * bool(version),
            struct.pack("<2q", field["rows"], 3) + INPUTS.tobytes(),
            b"\0" * bool(version) + struct.pack("<2q", len(keys), 3) + bytes(12 * len(keys)),
        ]
    )


def expected(key, version=12):
    """fastText's rule, a byte at a time."""
    word, rows = b"<%b>" % key, [KEYS.index(key)] if key in KEYS else []
    cuts = [at for at, byte in enumerate(word) if byte & 0xC0 != 0x80] + [len(word)]
    for first, start in enumerate(cuts if key != b"</s>" or version == 0 else []):
        for end in cuts[first + 3 : first + 5]:
            code = 2166136261
            for byte in struct.unpack(f"{end - start}b", word[start:end]):
                code = (code ^ byte % 2**32) * 16777619 % 2**32
            rows.append(len(KEYS) + code % BUCKETS)
    return INPUTS[rows].mean(axis=0)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "vectors.bin"

    def load(content):
        path.unlink(missing_ok=True)  # an earlier model may still map it
        path.write_bytes(content)
        return motvec.load(path)

    return load


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("version", [0, 11, 12])
@pytest.mark.parametrize("block", [5, 1 << 20])
def test_a_word_is_the_mean_of_its_row_and_its_ngrams(load, monkeypatch, version, compress, block):
    monkeypatch.setattr(fasttext, "BLOCK_BYTES", block)
    vectors = load(compress(made(version)))
    assert list(vectors) == ["été", "cœur", "</s>", r"caf\xc3", r"\xa9le"]
    assert vectors.counts.tolist() == [9, 8, 7, 6, 5]
    assert vectors.info()["repairs"] == {"damaged words escaped": 2}
    np.testing.assert_allclose(vectors.matrix, [expected(k, version) for k in KEYS], atol=1e-6)
    np.testing.assert_allclose(vectors["Œuvrées"], expected("Œuvrées".encode()), atol=1e-6)


def test_a_converted_model_keeps_its_ngrams(load, tmp_path):
    load(made()).save(tmp_path)
    np.testing.assert_allclose(motvec.load(tmp_path)["étés"], expected("étés".encode()), atol=1e-6)


@pytest.mark.parametrize(("version", "lengths"), [(12, (0, 0)), (11, (3, 6))])
def test_a_classifier_gives_its_words_without_its_labels(load, version, lengths):
    vectors = load(made(version, labels=[b"__label__oui"], model=3, lengths=lengths))
    np.testing.assert_array_equal(vectors.matrix, INPUTS[: len(KEYS)])
    assert vectors.info()["ngrams"] is None


def test_a_repeated_word_keeps_its_first_row(load):
    vectors = load(made(keys=[b"un", b"deux", b"un", b"trois", b""], lengths=(0, 0)))
    assert (list(vectors), vectors.counts.tolist()) == (["un", "deux", "trois"], [9, 8, 6])
    np.testing.assert_array_equal(vectors.matrix, INPUTS[[0, 1, 3]])


REFUSED = {
    "a quantised fastText classifier": made(quantised=1),
    "quantised fastText classifier, which": made(pairs=0),
    "of version 13; motvec reads up to 12": made(13),
    "the header says 2000000000 words, but the file has": made(words=2_000_000_000),
    "2,000,000,000 buckets": made(buckets=2_000_000_000),
    "ends too soon. The file looks cut short": made(buckets=40_000_000, rows=40_000_005),
    "1,000 characters in an n-gram": made(lengths=(3, 1000)),
    "its matrix does not fit its dictionary": made(rows=7),
    "sizes do not add up": made(words=-1),
    "a word is over 10,000 bytes": made(keys=[b"a" * 20_000]),
    "'été' holds NaN": made().replace(INPUTS[0, 0].tobytes(), struct.pack("<f", np.nan)),
}


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_model_is_refused_with_its_cause(load, cause, compress):
    with pytest.raises(FileError, match=cause):
        load(compress(REFUSED[cause]))


@pytest.mark.parametrize("version", [0, 12])
@pytest.mark.slow
def test_a_model_cut_anywhere_is_refused_or_whole(load, version):
    whole = made(version)
    matrix = load(whole).matrix.tolist()
    for size in range(len(whole)):
        try:
            vectors = load(whole[:size])
        except FileError:
            continue
        assert size >= whole.index(INPUTS.tobytes()) + INPUTS.nbytes
        assert vectors.matrix.tolist() == matrix


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.sampled_from([made(0), made(12)]),
    st.lists(st.tuples(st.integers(0, 420), st.integers(0, 2), st.binary(max_size=2)), max_size=3),
    st.sampled_from([bytes, gzip.compress]),
)
def test_a_damaged_model_raises_only_our_error(load, content, edits, compress):
    for at, size, junk in edits:
        content = content[:at] + junk + content[at + (size or len(junk)) :]
    try:
        vectors = load(compress(content))
        assert np.isfinite(vectors.matrix).all()
        assert np.isfinite(vectors["étés"]).all()
    except MotvecError:
        pass


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lee_fasttext", "lee_fasttext_new", "non_ascii_fasttext"])
def test_real_models_load_as_in_gensim(data, name):
    ours = motvec.load(data / "vectors" / f"{name}.bin")
    theirs = load_facebook_vectors(str(data / "vectors" / f"{name}.bin"))
    assert list(ours) == theirs.index_to_key
    differing = {"</s>"} if name.endswith("new") else set()  # gensim always gives it n-grams
    for word in {*ours.words, "été", *UNSEEN} - differing:
        np.testing.assert_allclose(ours[word], theirs[word], atol=1e-5)


@pytest.mark.slow
def test_a_real_model_gives_the_vectors_that_fasttext_wrote_beside_it(data):
    ours = motvec.load(data / "vectors/lee_fasttext.bin")
    theirs = KeyedVectors.load_word2vec_format(data / "vectors/lee_fasttext.vec")
    np.testing.assert_allclose(ours.matrix, theirs.vectors, atol=1e-4)


@pytest.mark.slow
def test_a_real_model_loads_as_in_fasttext(data):
    path = data / "vectors/lee_fasttext_new.bin"
    ours = motvec.load(path)
    words = [*ours.words, "été", *UNSEEN]
    assert "</s>" in words
    np.testing.assert_allclose(
        [ours[word] for word in words], peers.fasttext_vectors(path, words), atol=1e-6
    )


@pytest.mark.slow
def test_what_fasttext_trains_is_read_as_fasttext_reads_it(tmp_path):
    lines = [f"__label__{n % 2} {line}\n" for n, line in enumerate(topics.sentences(300))]
    (tmp_path / "text").write_text("".join(lines), "utf-8")
    script = """
import fasttext
# With under 10 threads, fastText leaves some of its memory uninitialised.
folder, small = sys.argv[1], dict(dim=8, bucket=500, thread=12, epoch=1, verbose=0)
fasttext.train_unsupervised(f"{folder}/text", minn=1, **small).save_model(f"{folder}/words.bin")
model = fasttext.train_supervised(f"{folder}/text", wordNgrams=2, minn=2, maxn=4, **small)
model.save_model(f"{folder}/labels.bin")
model.quantize(cutoff=300)
model.save_model(f"{folder}/labels.ftz")
print(0)
"""
    peers.run(script, tmp_path)
    for path in tmp_path.glob("*.bin"):
        ours = motvec.load(path)
        words = [*ours.words, *UNSEEN]
        theirs = peers.fasttext_vectors(path, words)
        np.testing.assert_allclose([ours[word] for word in words], theirs, atol=1e-6)
        assert "bœuf" in words
        assert "__label__0" not in words
    with pytest.raises(FileError, match="a quantised fastText classifier"):
        motvec.load(tmp_path / "labels.ftz")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / "ours.bin"
    with_ngrams().save(path, format="fasttext-bin")
    return path


def test_motvec_and_gensim_read_what_is_written(written):
    ours, theirs = with_ngrams(), load_facebook_vectors(str(written))
    back = motvec.load(written)
    assert list(back) == theirs.index_to_key == WORDS
    assert back.counts.tolist() == ours.counts.tolist()
    for word in [*WORDS[:-1], *UNSEEN]:
        np.testing.assert_allclose([back[word], theirs[word]], [ours[word]] * 2, atol=1e-5)


@pytest.mark.slow
def test_fasttext_gives_our_vectors_for_unseen_words_too(written):
    ours = [with_ngrams()[word] for word in [*WORDS, *UNSEEN]]
    np.testing.assert_allclose(peers.fasttext_vectors(written, [*WORDS, *UNSEEN]), ours, atol=1e-5)


@pytest.mark.slow
def test_fasttext_reads_a_model_without_ngrams_or_counts(tmp_path):
    Vectors(["été", "hiver"], [[1, 2], [3, 4]]).save(tmp_path / "v.bin", format="fasttext-bin")
    assert peers.fasttext_vectors(tmp_path / "v.bin", ["hiver", "hivers"]) == [[3, 4], [0, 0]]


def test_a_word_respelt_with_underscores_keeps_its_vector(tmp_path):
    ours = with_ngrams(words=["le mans", "été"])
    ours.save(tmp_path / "v.bin", format="fasttext-bin")
    np.testing.assert_allclose(motvec.load(tmp_path / "v.bin")["le_mans"], ours["le mans"], 0, 1e-5)


def test_no_compressed_model_is_written(tmp_path):
    with pytest.raises(FileError, match="fastText reads no compressed model"):
        with_ngrams().save(tmp_path / "v.bin.gz", format="fasttext-bin")
