import shutil

import pytest

import clustered
import motvec
from motvec.web.models import open_models

pytestmark = pytest.mark.slow  # they need a build


@pytest.fixture
def copy(build, tmp_path):
    return shutil.copytree(build, tmp_path / "copie")


def test_models_are_named_after_their_folders_and_told_apart(build, folder):
    given = [build, build / "model", folder / "adapté.bin", clustered.vectors()]
    assert list(open_models(given)) == ["village", "village-2", "adapté.bin", "model 4"]


def test_no_model_is_refused():
    with pytest.raises(motvec.MotvecError, match="at least one model"):
        open_models([])


def test_a_build_brings_its_corpus_and_its_scores(build):
    served = open_models(build / "model")["village"]
    assert served.corpus.path == build / "corpus"
    [scores] = served.scores()["models"]
    assert (scores["name"], scores["analogy"]["name"]) == ("village", "questions.txt")


def test_a_model_trained_again_since_is_scored_afresh(copy):
    motvec.train(copy / "corpus", dim=24, epochs=1, threads=1).save(copy / "model", overwrite=True)
    served = open_models(copy)["copie"]
    assert served.scores()["models"][0]["analogy"]["name"] == "built-in probes"
    assert served.corpus.path == copy / "corpus"


def test_a_corpus_that_was_replaced_or_deleted_is_not_quoted(copy, folder):
    shutil.rmtree(copy / "corpus")
    assert open_models(copy)["copie"].corpus is None
    shutil.copytree(folder / "corpus", copy / "corpus")
    assert open_models(copy)["copie"].corpus is None


def test_each_model_takes_its_own_corpus_or_else_the_first_named(build, folder):
    models = {"own": motvec.load(build), "other": folder / "général"}
    served = open_models(models, [folder / "corpus", build]).values()
    assert [model.corpus.path for model in served] == [build / "corpus", folder / "corpus"]
