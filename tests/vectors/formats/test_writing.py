"""GloVe's files and the Embedding Projector's."""

import numpy as np
import pytest
from gensim.models import KeyedVectors

import motvec
from models_made import WORDS, with_ngrams
from motvec import FileError, MotvecError, Vectors


def test_gensim_reads_the_glove_file(tmp_path):
    with_ngrams().save(tmp_path / "v.txt", format="glove")
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v.txt", no_header=True)
    assert theirs.index_to_key == WORDS
    np.testing.assert_array_equal(theirs.vectors, with_ngrams().matrix)


@pytest.mark.parametrize("first", ["1789", "<html>", "\ufeffle", "BZh9"])
def test_no_glove_file_starts_as_another_kind_of_file(tmp_path, first):
    with pytest.raises(MotvecError, match="could not be read back"):
        Vectors([first, "roi"], [[2], [3]]).save(tmp_path / "v.txt", format="glove")
    assert list(tmp_path.iterdir()) == []


def test_the_projector_gets_a_label_for_each_row(tmp_path):
    vectors = Vectors(["été", "\xa0", "le\tmans"], [[0.5, 1], [2, 3], [-4, 0.25]])
    vectors.save(tmp_path / "out", format="projector")
    assert {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()} == {
        "vectors.tsv": "0.5\t1\n2\t3\n-4\t0.25\n",
        "metadata.tsv": "été\n\\xa0\nle_mans\n",
        "projector_config.pbtxt": 'embeddings {\n  tensor_name: "motvec"\n'
        '  tensor_path: "vectors.tsv"\n  metadata_path: "metadata.tsv"\n}\n',
    }


def test_the_projector_replaces_its_own_files_alone(tmp_path):
    for _ in range(2):
        with_ngrams().save(tmp_path, format="projector")
    (tmp_path / "notes.txt").write_text("mes notes")
    with pytest.raises(FileError, match="holds other files"):
        with_ngrams().save(tmp_path, format="projector")
    with pytest.raises(FileError, match="this is a file"):
        with_ngrams().save(tmp_path / "notes.txt", format="projector", overwrite=True)
    Vectors(["seul"], [[1]]).save(tmp_path, format="projector", overwrite=True)
    assert (tmp_path / "metadata.tsv").read_text() == "seul\n"
    assert (tmp_path / "notes.txt").read_text() == "mes notes"


@pytest.mark.parametrize("name", ["droit.motvec", "model/words.txt"])
def test_a_model_is_not_written_over_unasked(tmp_path, name):
    vectors = Vectors(["été", "roi"], [[1, 2], [3, 4]])
    vectors.save(tmp_path / "model")
    motvec.pack(vectors, tmp_path / "droit.motvec")
    with pytest.raises(FileError, match="a motvec model would be lost"):
        vectors.save(tmp_path / name, format="glove")
    for _ in range(2):
        vectors.save(tmp_path / "model/vectors.txt", format="glove")
    vectors.save(tmp_path / name, format="glove", overwrite=True)
    assert (tmp_path / name).read_text("utf-8") == "été 1 2\nroi 3 4\n"
