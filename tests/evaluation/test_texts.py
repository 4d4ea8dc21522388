"""`evaluate --sts` and `--retrieval`."""

import json

import numpy as np
import pytest

import motvec
import topics
from motvec import FileError, Vectors
from motvec.cli.app import main
from motvec.evaluation.data.beir import read_retrieval_set
from motvec.evaluation.retrieval import ndcg

ROWS = [("Un chat, gris.", "Le chien.", 4.5), ("Du pain", "un chat", 0), ("chat pain", "chat", 3)]


@pytest.fixture(scope="module")
def vectors():
    words = [word for own in topics.TOPICS.values() for word in own]
    return Vectors(words, np.eye(3).repeat(8, axis=0))


@pytest.mark.parametrize(
    "text",
    [
        "sentence1,sentence2,score\n" + "".join(f'"{a}",{b},{s}\n' for a, b, s in ROWS),
        "".join(f'"{a}",{b},{s}\r\n' for a, b, s in ROWS),
        "id;Note;Phrase 1;Phrase 2\n"
        + "".join(f"7;{str(s).replace('.', ',')};{a};{b}\n" for a, b, s in ROWS),
        "".join(
            json.dumps({"sentence1": a, "sentence2": b, "score": s}) + "\n" for a, b, s in ROWS
        ),
    ],
)
def test_sentence_pairs_in_their_usual_layouts(vectors, tmp_path, text):
    (tmp_path / "sts").write_text(text, "utf-8")
    [result] = motvec.evaluate(vectors, sts=tmp_path / "sts")["models"][0]["sts"]
    assert (result["pairs"], result["spearman"]) == (3, pytest.approx(1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row holds two sentences"),
        ("sentence1,sentence2,score\na,b,1\na,b\n", "line 3: expected two sentences"),
        ("sentence1,sentence2,score\na,b,1\na,b,1,5\n", "line 3: expected two sentences"),
        ('{"sentence1": "a", "sentence2": "b", "score": 1}\n{"sent', "line 2: expected a JSON"),
    ],
)
def test_a_bad_pair_is_refused(vectors, tmp_path, text, message):
    (tmp_path / "sts").write_text(text, "utf-8")
    with pytest.raises(FileError, match=message):
        motvec.evaluate(vectors, sts=tmp_path / "sts")


@pytest.mark.slow
def test_ndcg_is_scikit_learns_with_grades_and_ties():
    from sklearn.metrics import ndcg_score

    draw = np.random.default_rng(0)
    for _ in range(20):
        scores, gains = draw.integers(12, size=30) / 12, draw.choice(3, 30, p=[0.6, 0.2, 0.2])
        relevant = {document: gain for document, gain in enumerate(gains) if gain}
        assert ndcg(scores, relevant) == pytest.approx(ndcg_score([gains], [scores], k=10))


def test_retrieval_is_scored_with_its_interval(vectors, tmp_path, capsys):
    folder = topics.write_retrieval_set(tmp_path / "faq")
    qrels = folder / "qrels" / "test.tsv"
    judged = qrels.read_text("utf-8").replace("mouton\tanimals\t1", "mouton\tanimals\t0")
    qrels.write_text(judged.replace("beurre\tfood", "beurre\ttrades"), "utf-8")
    [result] = motvec.evaluate(vectors, retrieval=folder)["models"][0]["retrieval"]
    assert (result["queries"], result["unjudged"], result["documents"]) == (11, 1, 3)
    assert result["ndcg_at_10"] == pytest.approx((10 + (1 / np.log2(3) + 1 / 2) / 2) / 11)
    assert result["interval"][0] < result["ndcg_at_10"] < result["interval"][1]
    vectors.save(tmp_path / "model")
    with pytest.raises(SystemExit):
        main(["evaluate", str(tmp_path / "model"), "--retrieval", str(folder)])
    assert "0.960" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("qrels/test.tsv", "juge\tlost\t1", "corpus.jsonl has no 'lost'"),
        ("qrels/test.tsv", "juge\tfood", "expected a query's id"),
        ("corpus.jsonl", '{"_id": "food", "text": "x"}', "line 4: the id 'food' is given twice"),
        ("queries.jsonl", '{"_id": "x"}', "expected an `_id` and a `text`"),
    ],
)
def test_a_bad_retrieval_set_is_refused(vectors, tmp_path, name, line, message):
    with (topics.write_retrieval_set(tmp_path / "faq") / name).open("a") as file:
        file.write(line)
    with pytest.raises(FileError, match=message):
        motvec.evaluate(vectors, retrieval=tmp_path / "faq")


def test_judgements_are_read_by_their_column_names(tmp_path):
    folder = topics.write_retrieval_set(tmp_path / "faq")
    (folder / "qrels" / "test.tsv").write_text(
        "score\tby\tcorpus-id\tquery-id\n2\tme\tfood\tjuge\n"
    )
    data = read_retrieval_set(folder)
    assert data.queries == ["\njuge"]
    assert [list(gains.values()) for gains in data.relevant] == [[2]]
