import json
from collections import Counter

import numpy as np
import pytest

from motvec import FileError, MotvecError, Vectors, evaluate
from motvec.evaluation.data.labelled import read_tasks

GOOD = ["superbe", "génial", "drôle", "émouvant", "réussi", "brillant"]
BAD = ["raté", "fade", "lent", "nul", "pénible"]
EXAMPLES = [(f"Un film, {word}", "pour") for word in GOOD] + [
    (f"Un film, {word}", "contre") for word in BAD
]


def table(header="texte,label", row='"{text}",{label}'):
    rows = [row.format(n=n, text=text, label=label) for n, (text, label) in enumerate(EXAMPLES)]
    return "\n".join([header, *rows, ""])


@pytest.fixture
def write(tmp_path):
    def write(text, name="avis.csv", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def read(path, text_column=None, label_column=None):
    [task] = read_tasks(path, text_column, label_column)
    return task


def examples(task):
    return sorted(zip(task.texts, task.labels, strict=True))


def test_vectors_carry_over_to_words_that_tfidf_has_not_seen(write):
    """Each adjective stands in one text, so only vectors that know it can classify that text."""
    knowing = Vectors(GOOD + BAD, [[1, 0]] * len(GOOD) + [[0, 1]] * len(BAD))
    blind = Vectors(["film"], [[1, 1]])
    models = evaluate([knowing, blind], classify=write(table()))["models"]
    [first], [second] = (model["classify"] for model in models)
    assert second["tfidf"] == first.pop("tfidf")
    assert first == {
        "name": "avis.csv",
        "texts": 11,
        "classes": {"contre": 5, "pour": 6},
        "rare_classes": {},
        "dropped": {},
        "coverage": 1 / 3,
        "accuracy": 1,
        "deviation": 0,
        "f1": 1,
        "majority": 6 / 11,
    }
    assert max(second["accuracy"], second["tfidf"]["accuracy"]) <= 6 / 11
    json.dumps(models, allow_nan=False)


def test_tfidf_learns_the_words_that_a_model_lacks(write):
    rows = [f"{word} numéro {n},{word}" for word in ("chat", "chien", "lapin") for n in range(10)]
    path = write("\n".join(["text,label", *rows]))
    [result] = evaluate(Vectors(["vélo"], [[1]]), classify=path)["models"][0]["classify"]
    assert (result["coverage"], result["accuracy"], result["tfidf"]["accuracy"]) == (0, 1 / 3, 1)


def test_texts_without_words_are_refused(write):
    path = write("text,label\n" + "".join(f"{'!' * n},{n % 2}\n" for n in range(1, 11)))
    with pytest.raises(MotvecError, match="the texts hold no words"):
        evaluate(Vectors(["vélo"], [[1]]), classify=path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table(), "utf-8"),
        (table().replace("\n", "\r\n"), "utf-8-sig"),
        (table("Catégorie;Avis", "{label};{text}"), "cp1252"),
        (table("id\ttext\tlabel", "{n}\t{text}\t{label}"), "utf-16"),
        (table("Avis, mars\n\nid,texte,classe", '{n},"{text}",{label}'), "utf-8"),
        (table("texte,verdict"), "utf-8"),
        (table().replace("film, ", "film,\n"), "utf-8"),
    ],
    ids=["plain", "Windows", "semicolons", "tabs", "title", "two columns", "line breaks"],
)
def test_tables_in_many_forms(write, text, encoding):
    task = read(write(text, encoding=encoding))
    assert (examples(task), task.dropped) == (sorted(EXAMPLES), {})


def test_columns_can_be_named(write):
    path = write(table("texte,corps,thème", '{n},"{text}",{label}'))
    assert examples(read(path, "Corps", "theme")) == sorted(EXAMPLES)
    with pytest.raises(FileError, match=r"'corp' and 'thème', found \['texte', 'corps', 'thème'\]"):
        read(path, "corp", "thème")


def test_naming_the_text_is_enough_for_two_columns(write):
    assert examples(read(write(table("corps,verdict")), "corps")) == sorted(EXAMPLES)


def test_quotes_in_a_scripts_tsv_are_text(write):
    task = read(write(table("text\tlabel", "{text}\t{label}") + '"Bof" dit-il\tcontre\n'))
    assert task.texts[-1] == '"Bof" dit-il'


def test_what_is_left_out_is_counted(write):
    more = '"Un  film, nul",contre\nMoyen,pour\nMoyen,contre\n,pour\nSans avis,\nBravo,POUR\n'
    task = read(write(table() + more))
    assert task.dropped == {"repeated": 1, "conflicting labels": 2, "no text": 1, "no label": 1}
    assert examples(task) == sorted([*EXAMPLES, ("Bravo", "pour")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a header"),
        ("texte\nUn film\n", r"found \['texte'\]"),
        (table(header=""), "expected a header"),
        (table(row="{text},{label}"), "line 2: expected 2 fields, found 3. Put the text in double"),
        (
            "texte,label\n" + "".join(f"{'oui, ' * n}pour\n" for n in range(1, 9)),
            "line 3: expected 2 fields, found 3",
        ),
        (table() + '"Bof,contre\n', "line 13: a quoted field is not closed"),
        (table(row='"{text}",pour'), "two classes or more; found 1"),
        (table(row='"{text}",'), "found 0. Left out: no label: 11"),
        ("texte,label\nBof,1\nBien,2\n", "two classes of 5 distinct texts; found 0"),
    ],
    ids=range(9),
)
def test_bad_tables(write, text, cause):
    with pytest.raises(FileError, match=cause):
        read(write(text))


def test_a_rare_class_is_named_and_the_others_are_scored(write, caplog):
    rare = "".join(f"Bof {number},neutre\n" for number in range(4))
    scores = evaluate(Vectors(["film"], [[1, 1]]), classify=write(table() + rare))
    [task] = scores["models"][0]["classify"]
    assert (task["texts"], task["rare_classes"], task["dropped"]) == (
        11,
        {"neutre": 4},
        {"rare class": 4},
    )
    assert "'neutre' (4)" in caplog.text


def test_a_folder_per_class(write, tmp_path):
    for n, (text, label) in enumerate(EXAMPLES):
        write(text + "\n", f"avis/{label}/{n}.txt")
    write("À lire", "avis/LISEZMOI")
    write("", "avis/pour/vide.txt")
    write("%PDF-1.4", "avis/pour/affiche.pdf")
    write("{\\rtf1}", "avis/pour/lettre.rtf")
    write("Un **très** bon film", "avis/pour/note.md")
    task = read(tmp_path / "avis")
    assert (task.name, examples(task)) == (
        "avis",
        sorted([*EXAMPLES, ("Un très bon film", "pour")]),
    )
    assert task.dropped == {
        "outside any class folder": 1,
        "no text": 1,
        "damaged": 1,
        "not text": 1,
    }


def test_train_and_test_folders_are_not_taken_for_classes(write, tmp_path):
    for n, (text, label) in enumerate(EXAMPLES):
        write(text, f"{'train' if n % 2 else 'test'}/{label}/{n}.txt")
    with pytest.raises(FileError, match="'test' is a part of a data set, not a class"):
        read(tmp_path)


def reviews(words, stars):
    items = (f"<item><rating>{stars}</rating><text>Très {word}</text></item>" for word in words)
    return f'<?xml version="1.0" encoding="utf-8"?>\n<items>{"".join(items)}</items>'


@pytest.mark.parametrize("given", [".", "cls-acl10-unprocessed", "cls-acl10-unprocessed/fr"])
def test_cls_gives_a_task_per_domain(write, tmp_path, given):
    for domain in ("dvd", "books"):
        write(reviews(GOOD, 4.0), f"cls-acl10-unprocessed/fr/{domain}/train.review")
        three = "<item><rating>3.0</rating><text>Moyen</text></item></items>"
        test = reviews(BAD, 2.0).replace("</items>", three)
        write(test, f"cls-acl10-unprocessed/fr/{domain}/test.review")
    books, dvd = read_tasks(tmp_path / given, None, None)
    assert (books.name, dvd.name, dvd.dropped) == ("books", "dvd", {"three stars": 1})
    assert (dvd.texts[0], dvd.labels) == ("Très superbe", ["positive"] * 6 + ["negative"] * 5)


@pytest.mark.parametrize(
    "text", [reviews(GOOD, 5)[:-20], reviews(GOOD, "cinq"), reviews(GOOD, "NaN")], ids=range(3)
)
def test_bad_cls_files(write, text):
    with pytest.raises(FileError, match="not a file of rated CLS reviews"):
        read(write(text, "train.review"))


@pytest.mark.slow
def test_a_real_cls_file(data):
    path = data / "flue/cls-acl10-unprocessed/fr/books/train.review"
    counts = Counter(word for text in read(path).texts for word in text.lower().split())
    words = [word for word, _ in counts.most_common(2000)]
    noise = Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    [result] = evaluate(noise, classify=path)["models"][0]["classify"]
    assert result["classes"] == {"negative": 973, "positive": 993}
    assert result["dropped"] == {"repeated": 34}
    assert result["tfidf"]["accuracy"] == pytest.approx(0.816, abs=0.01)
    assert 0.45 < result["accuracy"] < 0.62
