from itertools import combinations, product

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from transformers import BertConfig, BertModel, BertTokenizerFast

import motvec
import topics
from motvec import FileError, MotvecError, Vectors
from motvec.training.distill import sampling

pytestmark = pytest.mark.slow

TEXT = topics.sentences(600)
WORDS = sorted({word for line in TEXT for word in motvec.tokenize(line) if not word.isdigit()})


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTVEC_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    """A static model that knows the topics, and nothing else."""
    matrix = np.random.default_rng(0).normal(size=(len(WORDS), 16)) / 20
    for axis, words in enumerate(topics.TOPICS.values()):
        matrix[[WORDS.index(word) for word in words], axis] = 1
    vectors = Vectors(WORDS, matrix, counts=[9] * len(WORDS))
    vectors.save(folder := tmp_path_factory.mktemp("teacher"), format="model2vec")
    return folder


@pytest.fixture(scope="module")
def ignorant():
    return Vectors([*WORDS, "jargon"], np.random.default_rng(1).normal(size=(len(WORDS) + 1, 200)))


def test_sentence_transformers_loads_an_export(teacher):
    theirs = SentenceTransformer(str(teacher)).encode([*TEXT[:5], "le chat inconnu"])
    assert theirs == pytest.approx(
        motvec.load(teacher).embed([*TEXT[:5], "le chat inconnu"]), abs=1e-5
    )


def test_the_words_learn_what_the_teacher_knows(ignorant, teacher, tmp_path):
    taught = motvec.distill(ignorant, TEXT, tmp_path / "taught", teacher=teacher)
    faq = topics.write_retrieval_set(tmp_path / "faq")
    before, after = motvec.evaluate([ignorant, taught], retrieval=faq)["models"]
    assert before["retrieval"][0]["ndcg_at_10"] < 0.85 < 0.95 < after["retrieval"][0]["ndcg_at_10"]
    first, second, *_ = topics.TOPICS.values()
    alike = np.mean([taught.similarity(*pair) for pair in combinations(first, 2)])
    assert alike > np.mean([taught.similarity(*pair) for pair in product(first, second)]) + 0.1
    assert "jargon" in taught
    assert taught.info()["distillation"]["teachers"] == [teacher.name]
    assert str(teacher.parent) not in (tmp_path / "taught" / "manifest.json").read_text("utf-8")


def test_a_stopped_run_asks_only_what_is_left(ignorant, teacher, tmp_path, monkeypatch):
    asked, encode = [], SentenceTransformer.encode

    def counted(model, texts, **settings):
        asked.extend(texts)
        if len(asked) > limit:
            raise KeyboardInterrupt
        return encode(model, texts, **settings)

    monkeypatch.setattr(SentenceTransformer, "encode", counted)
    limit = len(ignorant) + 1
    with pytest.raises(KeyboardInterrupt):
        motvec.distill(ignorant, TEXT, tmp_path / "taught", teacher=teacher, sentences=100)
    asked, limit = [], 100
    for _ in range(2):
        motvec.distill(ignorant, TEXT, tmp_path / "taught", teacher=teacher, sentences=100)
    assert len(asked) == 100
    with pytest.raises(FileError, match="--overwrite"):
        motvec.distill(ignorant, TEXT[1:], tmp_path / "taught", teacher=teacher, sentences=100)


def test_build_learns_from_a_transformer_and_reports_on_texts(teacher, tmp_path):
    torch.manual_seed(0)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(tmp_path / "bert")
    vocabulary = {token: number for number, token in enumerate(tokens)}
    BertTokenizerFast(vocab=vocabulary).save_pretrained(tmp_path / "bert")
    text, faq = topics.write(tmp_path / "t.txt", 600), topics.write_retrieval_set(tmp_path / "faq")
    settings = {"dim": 24, "workers": 1, "threads": 1, "retrieval": faq}
    made = motvec.build(text, tmp_path / "out", teacher=[tmp_path / "bert", teacher], **settings)
    assert made.vectors.dim == 24 + 2 * 16
    assert "nDCG@10" in made.report.read_text("utf-8")
    with pytest.raises(FileError, match="taught by a teacher"):
        motvec.build(text, tmp_path / "out", **settings)


def test_what_cannot_work_is_refused(ignorant, teacher, tmp_path):
    with pytest.raises(FileError, match="no such folder"):
        motvec.distill(ignorant, TEXT, teacher=tmp_path / "missing")
    with pytest.raises(FileError, match="cannot be loaded"):
        motvec.distill(ignorant, TEXT, teacher=tmp_path)
    with pytest.raises(MotvecError, match="this text has 3"):
        motvec.distill(ignorant, TEXT[:3], teacher=teacher)


def test_a_long_sentence_is_cut_and_a_repeat_is_asked_once():
    long = " ".join(f"mot{number}" for number in range(30))
    found = sampling.candidates([f"Oui. Le chat dort. Le chat dort.\n{long}\n".encode()])
    assert sorted(len(sentence.split()) for sentence in found) == [3, 15, 15]
