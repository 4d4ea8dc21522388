import html
import json
import re
import shutil
from collections import Counter

import pytest

import flue_made
from documents_made import as_parquet
from flue_made import BOOK, FRUIT, LAWYER, tsv, write
from motvec import FileError, MotvecError
from motvec.evaluation.flue.data import pairs
from motvec.evaluation.flue.data.examples import Target, targets_of
from motvec.evaluation.flue.data.reading import read_task
from motvec.evaluation.flue.data.senses import read_synsets, read_ufsac


def sizes(dataset):
    return len(dataset.train), len(dataset.dev), len(dataset.test)


def labels(examples):
    return Counter(target.labels[0] for target in targets_of(examples))


def groups(examples):
    return {example.group for example in examples}


def test_cls_holds_out_a_stratified_fifth(made):
    books, dvd, music = read_task("cls", made)
    assert (books.subset, dvd.subset, music.subset) == ("books", "dvd", "music")
    assert sizes(books) == (64, 16, 60)
    assert labels(books.dev) == {"positive": 8, "negative": 8}
    assert books.repeated == [False] * 56 + [True] * 4
    assert books.stand_in.startswith(
        "books/train.review has 80 reviews, and the official one 2,000"
    )


def test_a_repeated_review_is_not_in_both_train_and_dev(tmp_path):
    rated = [*flue_made.reviews(40, 1)] * 2
    flue_made.write_reviews(tmp_path / "avis/train.review", [*rated, ("Moyen.", 3)])
    flue_made.write_reviews(tmp_path / "avis/test.review", [("L’œuvre est NULLE !", 2)])
    [dataset] = read_task("cls", tmp_path / "avis")
    assert (dataset.subset, sizes(dataset)) == ("avis", (64, 16, 1))
    assert not groups(dataset.train) & groups(dataset.dev)
    assert dataset.dropped == {"three stars": 1}
    assert dataset.test[0].texts == (("L'", "œuvre", "est", "NULLE"),)


@pytest.mark.parametrize("place", ["x-final", "x-final/fr", "x-final/fr/dev_2k.tsv"])
def test_data_may_name_a_set_s_own_folder_or_file(made, place):
    assert sizes(*read_task("pawsx", made / place)) == (80, 50, 40)


def test_a_file_that_would_not_be_read_is_refused(tmp_path):
    flue_made.write_pawsx(tmp_path)
    with pytest.raises(FileError, match="not one of PAWS-X's files"):
        read_task("pawsx", write(tmp_path / "x-final/fr/mes_paires.tsv", "a\tb\t1\n"))


@pytest.mark.parametrize("task", ["cls", "pawsx", "xnli", "nsd"])
def test_missing_data_gives_the_command_that_fetches_it(task, tmp_path):
    with pytest.raises(
        MotvecError, match=f"not in the download cache.*`motvec download {task}`\\."
    ):
        read_task(task, None)
    with pytest.raises(MotvecError, match=f"`motvec download {task}`, and leave out --data"):
        read_task(task, tmp_path)
    with pytest.raises(FileError, match="no such file or folder"):
        read_task(task, tmp_path / "absent")


def test_the_default_place_is_the_download_cache(cache):
    flue_made.write_pawsx(cache / "data")
    assert sizes(*read_task("pawsx", None)) == (80, 50, 40)


def test_only_data_of_the_official_size_is_no_stand_in(made, monkeypatch):
    assert (
        "The train set has 80 pairs, and the official one 49,401."
        in read_task("pawsx", made)[0].stand_in
    )
    monkeypatch.setattr(pairs, "PAWSX_PAIRS", {"train": 80, "dev": 50, "test": 40})
    assert read_task("pawsx", made)[0].stand_in is None


def test_pawsx_without_its_training_file_trains_on_dev(tmp_path):
    flue_made.write_pawsx(tmp_path, train=False)
    [dataset] = read_task("pawsx", tmp_path)
    assert sizes(dataset) == (40, 10, 40)
    assert not groups(dataset.train) & groups(dataset.dev)
    assert "Trained on 40 pairs of the dev file" in dataset.stand_in


def test_pawsx_has_no_quoting_and_drops_untranslated_rows(tmp_path):
    flue_made.write_pawsx(tmp_path)
    rows = [(1, '"Oui, dit-il.', "Il dit oui.", 1), (2, "NS", "Non.", 0), (3, 'Un "mot', "Été", 0)]
    text = tsv([("id", "sentence1", "sentence2", "label"), *rows, ()])
    (tmp_path / "x-final/fr/test_2k.tsv").write_bytes(
        text.replace("\n", "\r\n").encode("utf-8-sig")
    )
    [dataset] = read_task("pawsx", tmp_path)
    assert [example.texts for example in dataset.test] == [
        (("Oui", "dit", "il"), ("Il", "dit", "oui")),
        (("Un", "mot"), ("Été",)),
    ]
    assert [target.labels for target in targets_of(dataset.test)] == [
        ("paraphrase",),
        ("different",),
    ]
    assert dataset.dropped == {"sentence not translated": 1}


def test_a_rare_bad_row_is_counted_and_many_are_refused(tmp_path):
    flue_made.write_pawsx(tmp_path)
    path, rows = tmp_path / "x-final/fr/translated_train.tsv", [*flue_made.pairs(200, 1, "10")]
    write(path, tsv([*rows, ("Une phrase coupée",)]))
    assert read_task("pawsx", tmp_path)[0].dropped == {"malformed row": 1}
    write(path, tsv([*rows[:3], ("Oui.", "Non.", "vrai")]))
    with pytest.raises(FileError, match="line 4: expected two sentences and a label among 0, 1"):
        read_task("pawsx", tmp_path)


def test_xnli_takes_the_french_rows_and_one_name_for_contradiction(made):
    [dataset] = read_task("xnli", made)
    assert labels(dataset.train) == dict.fromkeys(["entailment", "contradiction", "neutral"], 30)
    assert labels(dataset.test) == dict.fromkeys(["entailment", "contradiction", "neutral"], 15)
    assert {example.texts[1][0] for example in dataset.dev} == {"Il"}


def test_xnli_s_french_part_alone(tmp_path):
    rows = [{"premise": "Qu' il dorme .", "hypothesis": "Il rêve.", "label": n} for n in (0, 1, 2)]
    for part in ("train", "test"):
        write(tmp_path / f"xnli-fr/{part}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    write(tmp_path / "xnli-fr/dev-fr.tsv", "Il dort.\tIl court.\tcontradiction\n")
    [dataset] = read_task("xnli", tmp_path)
    assert list(labels(dataset.train)) == ["entailment", "neutral", "contradiction"]
    assert dataset.train[0].texts == (("Qu'", "il", "dorme"), ("Il", "rêve"))
    assert labels(dataset.dev) == {"contradiction": 1}
    assert "The train set has 3 pairs, and the official one 392,702." in dataset.stand_in


def test_senses_are_synsets_whose_offset_counts_with_its_part_of_speech(made, tmp_path):
    sentence = [
        ("L'", ""),
        ("Avocat", f"{LAWYER};attorney%1:18:00::;{FRUIT}"),
        ("plaide", "plead%2:41:00::"),
        ("ici", "here%1:15:00::"),
    ]
    path, dropped = flue_made.write_ufsac(tmp_path / "a.xml", [sentence, [("Oui", "")]]), Counter()
    [example] = read_ufsac(path, read_synsets(made / "WordNet-3.0/dict/index.sense"), dropped)
    assert example.targets == (
        Target(("10249950-n", "07764847-n"), 1, "avocat"),
        Target(("10249950-v",), 2, "plaide"),
    )
    assert dropped == {"sense not in WordNet 3.0": 1, "sentence with no target": 1}


def test_nsd_trains_on_both_files_and_prefers_them_to_frsemcor(made, tmp_path):
    shutil.copytree(made, tmp_path / "data")
    write(tmp_path / "data/frsemcor/sequoia-9.1.frsemcor", "")
    [dataset] = read_task("nsd", tmp_path / "data")
    assert (dataset.subset, sizes(dataset)) == ("nsd", (72, 18, 30))
    (tmp_path / "data/nsd/wngt.fr.xml").write_text(f'<corpus><sentence><word wn30_key="{BOOK}"')
    with pytest.raises(FileError, match=r"wngt\.fr\.xml: not a whole UFSAC file"):
        read_task("nsd", tmp_path / "data")


def test_frsemcor_s_senses_of_words_and_of_expressions(tmp_path):
    def sentence(number):
        words = [
            ("Conseil", "conseil", "1:Institution"),
            ("d'", "de", "1"),
            ("insertion", "insertion", "1;Act"),
            ("Association", "association", "2:Institution;Group"),
            ("Lois", "loi", "Act/Cognition"),
            (str(number), str(number), "*"),
        ]
        rows = [
            (n, form, lemma, "NC", "_", sense) for n, (form, lemma, sense) in enumerate(words, 1)
        ]
        return f"# sent_id = {number}\n{tsv(rows)}\n"

    path = write(
        tmp_path / "sens.txt", "".join(map(sentence, range(20))) + "1\tOui\toui\tI\t_\t*\n"
    )
    [dataset] = read_task("nsd", path)
    assert (sizes(dataset), dataset.dropped) == ((16, 2, 2), {"sentence with no target": 1})
    assert dataset.test[0].targets == (
        Target(("Institution",), 0, "conseil"),
        Target(("Act",), 2, "insertion"),
        Target(("Group",), 3, "association"),
        Target(("Act/Cognition",), 4, "loi"),
    )
    assert "FrSemCor" in dataset.stand_in
    with pytest.raises(FileError, match="too little to train and test on"):
        read_task("nsd", write(path, sentence(1)))
    with pytest.raises(FileError, match="line 2: expected FrSemCor's id, form"):
        read_task("nsd", write(path, "# sent_id = 1\n1 Oui oui\n"))


@pytest.mark.slow
def test_the_real_data_sets(data):
    cls = read_task("cls", data / "flue")
    assert [(*sizes(d), sum(d.repeated), d.stand_in) for d in cls] == [
        (1600, 400, 2000, repeated, None) for repeated in (54, 53, 199)
    ]
    [pawsx], [xnli], [nsd] = (read_task(task, data / "flue") for task in ("pawsx", "xnli", "nsd"))
    assert (sizes(pawsx), pawsx.dropped) == ((1594, 398, 1986), {"sentence not translated": 22})
    assert sizes(xnli) == (9000, 2490, 5010)
    assert xnli.stand_in == "The train set has 9,000 pairs, and the official one 392,702."
    assert sum(sizes(nsd)) + nsd.dropped["sentence with no target"] == 3099


def test_the_official_test_file_of_nsd_has_its_1445_targets(data):
    path, dropped = data / "flue/nsd/semeval2013task12.fr.xml", Counter()
    # Each key stands for its own synset here, since WordNet is not among the test data.
    lists = re.findall(r'wn30_key="([^"]+)"', html.unescape(path.read_text("utf-8")))
    examples = read_ufsac(path, {k: k for keys in lists for k in keys.lower().split(";")}, dropped)
    assert len(targets_of(examples)) == 1445
    assert len(examples) + dropped["sentence with no target"] == 306


def test_pawsx_as_hugging_face_has_it(tmp_path):
    (folder := tmp_path / "paws-x/fr").mkdir(parents=True)
    for part, count in [("train", 30), ("validation", 20), ("test", 10)]:
        rows = [(f"Un {n}", f"Deux {n}", n % 2) for n in range(count)] + [("", "", -1)]
        table = [{"id": 0, "sentence1": a, "sentence2": b, "label": label} for a, b, label in rows]
        (folder / f"{part}-00000-of-00001.parquet").write_bytes(as_parquet(table))
    [dataset] = read_task("pawsx", tmp_path)
    assert (sizes(dataset), dataset.dropped) == ((30, 20, 10), {"sentence not translated": 3})
