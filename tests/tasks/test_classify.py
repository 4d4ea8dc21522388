import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import motvec

SMALL = Path(__file__).parents[1] / "stored" / "v1" / "build"
WORDS = {
    "animal": "chat chien cheval vache lapin mouton",
    "cuisine": "pain beurre fromage soupe gâteau salade",
    "justice": "juge avocat tribunal procès verdict notaire",
}
ROWS = [(f"Voici un {word}.", label) for label, words in WORDS.items() for word in words.split()]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))


def write_csv(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.mark.slow
def test_vectors_tell_of_words_that_no_example_has(fr, tmp_path):
    made = motvec.train_classifier(fr, TEXTS, LABELS)
    new = ["Une chèvre", "Des pâtes à la crème", "des pates a la creme", "Le magistrat condamne"]
    answers = made.predict(new)
    assert [answer.label for answer in answers] == ["animal", "cuisine", "cuisine", "justice"]
    assert answers[1] == answers[2] == made.predict(new[1])
    made.save(path := tmp_path / "a.clf")
    assert motvec.load_classifier(path).predict(new) == answers
    assert path.stat().st_size < 1 << 20
    np.testing.assert_allclose(made.probabilities(new).sum(axis=1), 1, rtol=1e-5)
    assert made.predict("").confidence < 0.6


def test_pairs_of_words_tell_what_vectors_cannot():
    texts = [
        f"{a} mord {b} {n}" for n in range(20) for a, b in (("chat", "chien"), ("chien", "chat"))
    ]
    made = motvec.train_classifier(SMALL, texts, np.array([0, 1] * 20))
    assert [label for label, _ in made.predict(["chien mord chat", "chat mord chien"])] == [1, 0]
    assert made.info()["accuracy"] == 1
    assert json.dumps(made.labels) == "[0, 1]"


def test_the_confidence_is_the_share_of_right_answers():
    draw = random.Random(0)

    def examples(count):  # a fifth of the labels are wrong
        kinds = draw.choices(["chat", "pain"], k=count)
        texts = [f"{kind} mot{draw.randrange(10**9)}" for kind in kinds]
        return texts, [(kind == "chat") == (draw.random() < 0.8) for kind in kinds]

    made = motvec.train_classifier(SMALL, *examples(600))
    confidences = [confidence for _, confidence in made.predict(examples(200)[0])]
    assert made.info()["accuracy"] == pytest.approx(0.8, abs=0.05)
    assert np.mean(confidences) == pytest.approx(0.8, abs=0.05)
    assert sum(each["texts"] for each in made.info()["confusions"]) == pytest.approx(120, abs=30)


@pytest.mark.slow
def test_a_rare_class_is_learnt(fr):
    made = motvec.train_classifier(fr, [*TEXTS, "Un violon et un piano."], [*LABELS, "musique"])
    assert made.predict("violon, piano").label == "musique"
    assert made.info()["labels"][-1] == {"label": "musique", "texts": 1, "recall": None}
    pair = motvec.train_classifier(fr, ["un chat", "du pain"], ["a", "b"])
    assert (pair.predict("un chien").label, pair.info()["accuracy"]) == ("a", None)


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        (["a", "b"], ["x"], "2 texts need as many labels, not 1"),
        (["a", "b"], ["x", "x"], "two classes"),
        (["a", "b"], None, "a list of labels"),
        (["*", "**"], ["x", "y"], "no words"),
        (["xyz", "zyx"], ["x", "y"], "knows no word"),
        (TEXTS, TEXTS, "18 texts have 18 labels"),
    ],
)
def test_wrong_examples_are_refused(texts, labels, cause):
    with pytest.raises(motvec.MotvecError, match=cause):
        motvec.train_classifier(SMALL, texts, labels)


@pytest.fixture
def trained(cli):
    write_csv("train.csv", [("texte", "classe"), *ROWS, ROWS[0], ("", "animal")])
    summary = cli("classify", "train", SMALL, "train.csv", "-o", "a.clf", "--json")
    assert (summary["texts"], summary["dropped"]) == (18, {"no text": 1, "repeated": 1})


@pytest.mark.usefixtures("trained")
def test_a_table_comes_back_with_its_labels(cli):
    write_csv("new.csv", [("n", "texte"), ("-3", "Un chat, noir"), ("=1+1", "du pain"), ("4", "")])
    printed = cli("classify", "predict", "a.clf", "--input", "new.csv")
    header, first, second, third = csv.reader(io.StringIO(printed))
    assert header == ["n", "texte", "label", "confidence"]
    assert first[:3] == ["-3", "Un chat, noir", "animal"]
    assert (second[:3], third[0]) == (["'=1+1", "du pain", "cuisine"], "4")
    found = cli("classify", "predict", "a.clf", "--input", "new.csv", "-o", "new.xlsx", "--json")
    assert found["results"][0] == {"label": "animal", "confidence": float(first[3])}
    cell = openpyxl.load_workbook("new.xlsx").active["A3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    same = ["classify", "predict", "a.clf", "--input", "new.csv", "-o", "new.csv"]
    assert "the file to read" in cli(*same, status=1)


@pytest.mark.usefixtures("trained")
def test_json_lines_give_the_same_file_and_another_needs_overwrite(cli):
    rows = [json.dumps({"label": label, "text": text}) for text, label in ROWS]
    Path("train.jsonl").write_text("\n".join([*rows, rows[0], '{"label": "animal"}']))
    cli("classify", "train", SMALL, "train.jsonl", "-o", "a.clf")
    Path("train.jsonl").write_text("\n".join(rows[1:]))
    assert "--overwrite" in cli("classify", "train", SMALL, "train.jsonl", "-o", "a.clf", status=1)
    assert "18 texts in 3 classes" in cli("info", "a.clf")


@pytest.mark.usefixtures("trained")
def test_a_damaged_file_is_refused(cli):
    Path("cut.clf").write_bytes(Path("a.clf").read_bytes()[:-100])
    for name, cause in {
        "cut.clf": "damaged",
        "train.csv": "not a classifier",
        "no": "no such",
    }.items():
        assert cause in cli("classify", "predict", name, "chat", status=1)
