import json
from dataclasses import replace

import numpy as np
import pytest
from model2vec import StaticModel
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

import motvec
from motvec import FileError, MotvecError, Vectors
from motvec.text import tokenizer
from motvec.text.huggingface import tokenizer_json
from motvec.vectors.queries import contents_of, from_contents

pytestmark = pytest.mark.slow

TEXTS = [
    "Peut-être est-ce là-bas qu’il va aujourd'hui, jusqu'à la presqu'île ?",
    "L’Oeuvre du prud'homme : un coeur, de la moelle, ex æquo, ﬁn.",
    "Donne-le-moi ce jour-là, a-t-il dit ; va-t'en au rendez-vous de celui-ci.",
    "C'est-à-dire l'arc-en-ciel.",
    "3,14 et 20% de 12\u202f500 € en 1914-1918, le 14/07, covid-19.",
    "Voir www.exemple.fr ou zoé@exemple.fr, étudiant·e·s, aujourd' hui, quelqu'un, quelqu'autre.",
    "Qu'est-ce qu'un e\u0301te\u0301 ? 'Cité' et _italique_, sous-en-tête, vice-amiral.",
]


def cut(settings, text):
    ours = Tokenizer.from_str(json.dumps(tokenizer_json(settings, ["?"], "?")))
    normalized = ours.normalizer.normalize_str(text) if ours.normalizer else text
    return [token for token, _ in ours.pre_tokenizer.pre_tokenize_str(normalized)]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    "settings", [tokenizer.Tokenizer(), tokenizer.Tokenizer(lowercase=False), tokenizer.WHITESPACE]
)
def test_the_exported_tokeniser_cuts_as_ours(settings, text):
    assert cut(settings, text) == settings(text)


@pytest.fixture
def vectors(tmp_path):
    words = list(dict.fromkeys(motvec.tokenize(" ".join(TEXTS))))
    plain = Vectors(words, np.random.default_rng(0).normal(size=(len(words), 16)))
    french = from_contents(replace(contents_of(plain), tokenizer=tokenizer.Tokenizer()))
    return motvec.convert(french, tmp_path / "export", format="model2vec")


def test_model2vec_and_load_give_our_sentence_vectors(vectors, tmp_path):
    texts = [*TEXTS, "un ete", ""]
    theirs = StaticModel.from_pretrained(tmp_path / "export").encode(texts)
    assert theirs == pytest.approx(vectors.embed(texts), abs=1e-5)
    assert motvec.load(tmp_path / "export").embed(texts) == pytest.approx(theirs, abs=1e-5)


def test_an_unseen_word_of_an_export_counts_as_its_longest_known_start(tmp_path):
    words = ["fromage", "maison", "12"]
    Vectors(words, np.eye(3, 64)).save(tmp_path / "plain")
    vectors = motvec.convert(tmp_path / "plain", tmp_path / "pooled", format="motvec")
    vectors.save(tmp_path / "export", format="model2vec")
    encode = StaticModel.from_pretrained(tmp_path / "export").encode
    assert encode("fromages") == pytest.approx(vectors.embed("fromage"), abs=1e-5)
    assert encode("fromen maison") == pytest.approx(vectors.embed("fromen maison"), abs=1e-5)
    assert not encode("121").any()


def test_an_export_replaces_nothing_unasked(vectors, tmp_path):
    with pytest.raises(FileError, match="not empty"):
        vectors.save(tmp_path / "export", format="model2vec")
    (tmp_path / "export" / "model.safetensors").unlink()  # as if it had been stopped
    vectors.save(tmp_path / "export", format="model2vec")
    assert motvec.load(tmp_path / "export").dim == 16


@pytest.fixture
def theirs(tmp_path):
    """Subwords, with weights and shared rows."""
    pieces = ["<unk>", "▁", "▁chat", "▁chien", "s", "▁le"]
    subwords = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0))
    subwords.pre_tokenizer = pre_tokenizers.Metaspace()
    table = np.random.default_rng(0).normal(size=(5, 8)).astype(np.float32)
    weights, mapping = np.arange(1, 7, dtype=np.float32), np.array([0, 1, 2, 3, 4, 1])
    model = StaticModel(table, subwords, normalize=True, weights=weights, token_mapping=mapping)
    model.save_pretrained(tmp_path / "theirs")
    return model


def test_their_model_embeds_as_in_model2vec_and_finds_words(theirs, tmp_path):
    texts, vectors = (
        ["le chat", "chiens chat ж", "le " * 600 + "chien"],
        motvec.load(tmp_path / "theirs"),
    )
    assert vectors.embed(texts) == pytest.approx(theirs.encode(texts, max_length=None), abs=1e-4)
    assert "chien" in vectors
    assert motvec.evaluate(vectors)["models"][0]["words"] == 6
    with pytest.raises(MotvecError, match="needs a model of words"):
        vectors.save(tmp_path / "lost")


def test_a_model_of_the_hub_is_fetched(theirs, tmp_path, monkeypatch):
    folder = tmp_path / "theirs"
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda _, name, **__: folder / name)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: folder)
    assert motvec.load("hf://owner/name").dim == 8
    (folder / "modules.json").write_text("[]")
    with pytest.raises(FileError, match="not a static model"):
        motvec.load("hf://owner/name")


def test_a_transformer_or_a_cut_file_is_refused(theirs, tmp_path):
    path = tmp_path / "theirs" / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(FileError, match="not a static model"):
        motvec.load(path.parent)
    save_file({"encoder.weight": np.zeros(3)}, path)
    with pytest.raises(FileError, match="can be a --teacher"):
        motvec.load(path.parent)
