"""word2vec's text and binary files, and GloVe's, read and written."""

import gzip
import pickle
import struct
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import motvec
from motvec import FileError, MotvecError, Vectors
from motvec.vectors.formats import word2vec_text

WORDS = ["été", "cœur", "l'eau"]
MATRIX = [[0.5, -1.25], [1.5, 0.25], [0.125, 3.0]]
ROWS = "été 0.5 -1.25\ncœur 1.5 0.25\nl'eau 0.125 3\n".encode()
TEXT = b"3 2\n" + ROWS
FORMATS = ["word2vec-text", "word2vec-bin"]
FILES = [*FORMATS, "glove", "fasttext-bin"]


def binary(words, end=b"\n", count=None):
    rows = [
        b"%b %b%b" % (w, struct.pack("<2f", *r), end) for w, r in zip(words, MATRIX, strict=True)
    ]
    return b"%d 2\n" % (count or len(rows)) + b"".join(rows)


KEYS = [word.encode() for word in WORDS]
BINARY = binary(KEYS)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "vectors.bin"


@pytest.fixture(scope="module", params=["usual", "with NumPy alone, in tiny blocks"])
def load(path, request):
    def load(content):
        path.write_bytes(content)
        with pytest.MonkeyPatch.context() as patch:
            if request.param != "usual":
                patch.setitem(sys.modules, "orjson", None)
                patch.setattr(word2vec_text, "BLOCK_BYTES", 7)
            return motvec.load(path)

    return load


SAME = {
    "text": TEXT,
    "no header": ROWS,
    "CRLF": TEXT.replace(b"\n", b"\r\n"),
    "byte-order mark": b"\xef\xbb\xbf" + TEXT,
    "byte-order mark and no header": b"\xef\xbb\xbf" + ROWS,
    "gzip": gzip.compress(TEXT),
    "trailing spaces": TEXT.replace(b"\n", b" \n"),
    "no last line break": TEXT.rstrip(),
    "blank lines": TEXT.replace(b"\n", b"\n\n"),
    "tabs": TEXT.replace(b" ", b"\t"),
    "tabs and spaces": TEXT.replace(b" ", b"\t "),
    "aligned columns": TEXT.replace(b" ", b"   "),
    "indented": TEXT.replace(b"\n", b"\n  "),
    "exponents": TEXT.replace(b"0.5", b"+5E-1"),
    "binary": BINARY,
    "binary without line breaks": binary(KEYS, end=b""),
    "binary gzip": gzip.compress(BINARY),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_vectors(load, form):
    vectors = load(SAME[form])
    assert (list(vectors), vectors.matrix.tolist()) == (WORDS, MATRIX)
    assert vectors.info()["repairs"] == {}


@pytest.mark.parametrize("pattern", ["%.6f", "%.9g", "%.17e", "%.0f"])
def test_the_fast_parser_gives_numpys_numbers_bit_for_bit(path, monkeypatch, pattern):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(50, 20)) * 10.0 ** rng.integers(-45, 18, (50, 20))
    lines = [" ".join(pattern % number for number in row) for row in numbers]
    path.write_text("".join(f"mot{n} {line}\n" for n, line in enumerate(lines)))
    expected = np.loadtxt(lines, np.float32)
    monkeypatch.delattr(np, "loadtxt")
    assert motvec.load(path).matrix.tobytes() == expected.tobytes()


@pytest.mark.parametrize("end", [b"\n", b""])
@pytest.mark.parametrize("shape", [(3, 2), (40, 300)])
@pytest.mark.parametrize("bits", [16, 64])
def test_binary_numbers_of_another_size_are_named(path, bits, shape, end):
    matrix = np.random.default_rng(0).normal(size=shape).astype(f"float{bits}")
    rows = [b"mot%d %b%b" % (n, row.tobytes(), end) for n, row in enumerate(matrix)]
    path.write_bytes(b"%d %d\n" % shape + b"".join(rows))
    with pytest.raises(FileError, match=f"holds {bits}-bit numbers"):
        motvec.load(path)


def test_a_word_cut_inside_a_character_gets_its_own_key_and_is_reported(load, caplog):
    vectors = load(binary([b"caf", b"caf\xc3", b"caf\xc5"]))
    assert (list(vectors), vectors.matrix.tolist()) == (["caf", r"caf\xc3", r"caf\xc5"], MATRIX)
    assert vectors.info()["repairs"] == {"damaged words escaped": 2}
    assert "damaged words escaped: 2" in caplog.text


@pytest.mark.parametrize("format", [*FILES, "motvec"])
def test_only_ascii_space_separates(tmp_path, format):
    words = ["\xa0", "10\xa0000", "a\u2028b", "fin\x85"]
    Vectors(words, np.eye(4)).save(tmp_path / "out", format=format)
    vectors = motvec.load(tmp_path / "out")
    assert [vectors.index(word) for word in words] == [0, 1, 2, 3]


@pytest.mark.parametrize("header", [b"4 2\n", b""])
def test_the_last_fields_are_the_numbers(load, header):
    vectors = load(header + b"le mans\t1 2\ntop 50 3 4\n1789 5 6\nchat 7 8\n")
    assert list(vectors) == ["le mans", "top 50", "1789", "chat"]
    assert vectors.matrix.tolist() == [[1, 2], [3, 4], [5, 6], [7, 8]]


def test_repeated_and_empty_words_are_left_out_and_counted(load):
    vectors = load(b"4 2\nchat 1 0\nchien 1 1\nchat 0 1\n 2 2\n")
    assert vectors["chat"].tolist() == [1, 0]
    assert [word for word, _ in vectors.similar("chien")] == ["chat"]
    assert vectors.info()["repairs"] == {"repeated words left out": 1, "empty words left out": 1}


REFUSED = {
    "says 5 words, but the file has 3. The file looks cut short": b"5 2\n" + ROWS,
    "says 2 words, but the file has 3. Correct the header": b"2 2\n" + ROWS,
    "says 5 words, but the file has 3": binary(KEYS, count=5),
    "says 2 words, but the file has 3": binary(KEYS, count=2),
    "says 999999999999 words, but the file has 3": binary(KEYS, count=999_999_999_999),
    "says 3 words, but the file has 2 and part of another": BINARY[:-4],
    "line 4: expected 2 numbers, found 1. The file looks cut short": TEXT[:-3],
    "line 3: expected a word and 2 numbers, found 'x'": TEXT.replace(b"1.5", b"x"),
    "line 2: expected a word and 2 numbers, found 'n/a'": TEXT.replace(b"-1.25", b"n/a"),
    # Each number and its separator take four bytes, as in a binary file.
    "line 2: expected a word and 2 numbers, found '0,1'": b"2 2\nun 0,1 0,2\ndeux 0,3 0,4\n",
    "line 3: expected a word and 2 numbers, found 'true'": TEXT.replace(b"1.5", b"true"),
    "line 3: expected 2 numbers, found 1.": TEXT.replace(b"1.5 0.25", b"1,5"),
    "says 1 dimensions, but the rows hold more": b"3 1\n" + ROWS,
    "lines end with CR alone": TEXT.replace(b"\n", b"\r"),
    "'cœur' holds NaN": TEXT.replace(b"1.5", b"nan"),
    "'cœur' holds NaN or a number too large": TEXT.replace(b"1.5", b"1e99"),
    "99,999 dimensions": b"3 99999\n" + ROWS,
    "over the limit": TEXT + b"a" * 20_000,
    "is empty": b"",
    "holds no vectors": b"0 300\n",
    "not a vector file": "Il était une fois.\n".encode(),
    "a web page": b"<!DOCTYPE html><title>404</title>",
    "a NumPy array": b"\x93NUMPY\x01\x00",
    "a tar archive": b"vectors.txt".ljust(257, b"\0") + b"ustar\x0000",
    "a Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\nsize 12\n",
    "a zip archive": b"PK\x03\x04\x14\x00",
    "UTF-16": TEXT.decode().encode("utf-16"),
    "compressed data is cut short": gzip.compress(TEXT)[:-12],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(load, cause):
    with pytest.raises(FileError) as caught:
        load(REFUSED[cause])
    assert cause in str(caught.value)
    assert "vectors.bin" in str(caught.value)


def test_a_pickle_is_named_and_never_opened(load, tmp_path):
    class Trace:
        def __reduce__(self):
            return (tmp_path / "opened").touch, ()

    with pytest.raises(FileError, match=r"(?s)a Python pickle.*\.kv.*save_word2vec_format"):
        load(pickle.dumps(Trace()))
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize("suffix", [".bz2", ".xz", ".zst", ".gz"])
@pytest.mark.parametrize("name", ["vectors", "vectors.gz", "vectors.xz"])
def test_compression_is_known_by_content(tmp_path, suffix, name):
    Vectors(WORDS, MATRIX).save(tmp_path / f"out{suffix}", format="word2vec-bin")
    assert list(motvec.load((tmp_path / f"out{suffix}").rename(tmp_path / name))) == WORDS
    (tmp_path / name).write_bytes(TEXT)  # as a browser leaves a file that it has decompressed
    assert list(motvec.load(tmp_path / name)) == WORDS


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match="absent: no such model folder or vector file"):
        motvec.load(tmp_path / "absent")


@pytest.mark.parametrize("format", FILES)
def test_spaces_are_written_as_underscores_unless_two_words_would_merge(path, format, caplog):
    Vectors(["le mans", "a\tb"], np.eye(2)).save(path, format=format)
    assert "written as underscores: 2" in caplog.text
    with pytest.raises(MotvecError, match="two words become 'le_mans'"):
        Vectors(["le mans", "le_mans"], np.eye(2)).save(path, format=format)
    assert list(motvec.load(path)) == ["le_mans", "a_b"]


def test_what_could_not_be_read_back_is_not_written(tmp_path):
    with pytest.raises(MotvecError, match="words of under 10,000 bytes"):
        Vectors(["é" * 5000], [[1]]).save(tmp_path / "out", format="word2vec-bin")
    with pytest.raises(MotvecError, match="Unknown format 'csv'"):
        Vectors(WORDS, MATRIX).save(tmp_path / "out", format="csv")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", ["", ".gz"])
@pytest.mark.parametrize("format", FORMATS)
def test_gensim_and_motvec_read_each_other(tmp_path, format, suffix):
    words = [*WORDS, *(f"mot{n}" for n in range(1100))]  # past the writer's batch
    matrix = np.random.default_rng(0).normal(size=(len(words), 8)).astype(np.float32)
    is_binary = format == "word2vec-bin"
    Vectors(words, matrix).save(tmp_path / f"ours{suffix}", format=format)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / f"ours{suffix}", binary=is_binary)
    theirs.save_word2vec_format(str(tmp_path / f"theirs{suffix}"), binary=is_binary)
    back = motvec.load(tmp_path / f"theirs{suffix}")
    assert theirs.index_to_key == list(back) == words
    np.testing.assert_array_equal(theirs.vectors, matrix)
    np.testing.assert_array_equal(back.matrix, matrix)


def test_a_binary_file_larger_than_the_read_buffer(path):
    matrix = np.random.default_rng(0).normal(size=(2000, 300)).astype(np.float32)
    Vectors([f"mot{n}" for n in range(2000)], matrix).save(path, format="word2vec-bin")
    np.testing.assert_array_equal(motvec.load(path).matrix, matrix)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("lee_fasttext.vec", {}),
        ("word2vec_pre_kv_c", {}),
        ("test_glove.txt", {"no_header": True}),
        ("pang_lee_polarity_fasttext.vec", {"unicode_errors": "backslashreplace"}),
    ],
)
def test_real_files_load_as_in_gensim(data, name, options):
    ours = motvec.load(data / "vectors" / name)
    theirs = KeyedVectors.load_word2vec_format(data / "vectors" / name, **options)
    assert list(ours) == theirs.index_to_key
    np.testing.assert_array_equal(ours.matrix, theirs.vectors)


@st.composite
def models(draw):
    letters = st.characters(codec="utf-8", exclude_characters=" \t\n\r\f\v\0")
    word = st.text(letters, min_size=1) | st.sampled_from(["1", "nan", "0.5", "#", '"', "\1"])
    words = draw(st.lists(word, min_size=1, max_size=6, unique=True))
    numbers = st.floats(-(2.0**50), 2.0**50, width=32)
    shape = len(words), draw(st.integers(1, 5))
    return Vectors(words, draw(arrays(np.float32, shape, elements=numbers)))


@pytest.mark.slow
@pytest.mark.parametrize("format", [*FILES, "motvec"])
@settings(max_examples=25)
@given(vectors=models())
def test_round_trips_are_exact(path, format, vectors):
    try:
        vectors.save(path.with_name(format), format=format, overwrite=True)
    except MotvecError:
        assume(format != "glove")  # which refuses a first line that would mislead
        raise
    back = motvec.load(path.with_name(format))
    assert back.words == vectors.words
    assert back.matrix.tobytes() == vectors.matrix.tobytes()


@pytest.mark.parametrize("form", ["text", "binary", "gzip"])
def test_a_file_cut_anywhere_is_refused_or_whole(load, form):
    for size in range(len(SAME[form])):
        try:
            vectors = load(SAME[form][:size])
        except MotvecError:
            continue
        assert (list(vectors), vectors.matrix.tolist()) == (WORDS, MATRIX), size


JUNK = st.binary(max_size=4) | st.sampled_from([b" ", b"\n", b"\r", b"\t", b"\x1c", b"\xa0", b"e"])


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.sampled_from([TEXT, ROWS, BINARY, SAME["gzip"], b"2 1\nun 1\ndeux 2\n"]),
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 4), JUNK), min_size=1, max_size=3),
)
def test_a_damaged_file_raises_only_our_error(load, content, edits):
    for at, size, junk in edits:
        content = content[:at] + junk + content[at + size :]
    try:
        vectors = load(content)
    except MotvecError:
        return
    assert len(set(vectors.words)) == len(vectors.matrix) > 0
    assert np.isfinite(vectors.matrix).all()
