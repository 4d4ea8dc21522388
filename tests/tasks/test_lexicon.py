import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import motvec
from motvec.text.inflection import inflections


@pytest.mark.parametrize(
    "forms",
    [
        "cheval chevaux",
        "bail baux",
        "heureux heureuse heureuses",
        "acteur actrices",
        "ancien anciennes",
        "lever lève levaient lèvera",
        "placer plaçons",
        "appeler appelle",
        "finir finissent finira",
        "vendre vend vendue vendra",
    ],
)
def test_regular_forms_are_kin(forms):
    known = {*forms.split(), "chevalier", "levier", "final"}
    for word in forms.split():
        assert inflections(word, known.__contains__).keys() == set(forms.split()) - {word}


def test_each_word_stands_once_under_its_singular(fr):
    lexicon = motvec.expand(fr, ["Voiture", "maison"], top=60)
    by_word = {entry.word: entry for entry in lexicon.entries}
    assert by_word["automobile"][1:3] == (["automobiles"], "voiture")
    assert by_word["villa"].seed == "maison"
    words = [word for e in lexicon.seeds + lexicon.entries for word in (e.word, *e.forms)]
    assert len(words) == len(set(words))
    assert not {f"{word}s" for word in [*by_word, "voiture"]} & by_word.keys()
    assert "port" not in motvec.expand(fr, "porte").seeds[0].forms


def test_words_to_avoid_push_their_kin_out(fr):
    def found(**options):
        return {entry.word for entry in motvec.expand(fr, "chaud", top=15, **options).entries}

    assert {"froid", "brûlant"} <= found()
    assert found(avoid="froid") & {"froid", "froide", "glacial", "brûlant"} == {"brûlant"}
    with pytest.raises(motvec.MotvecError, match="both a seed"):
        motvec.expand(fr, "chaud", avoid="Chaud")


def test_similar_takes_several_words_or_a_vector(fr, cli):
    both = fr.similar(["pomme", "poire"], 5)
    mean = sum(fr[word] / np.linalg.norm(fr[word]) for word in ("pomme", "poire"))
    assert [word for word, _ in fr.similar(mean, 7)][2:] == [word for word, _ in both]
    printed = cli("similar", "fr", "pomme", "poire", "--top", "5", "--json")
    assert printed["results"] == [near._asdict() for near in both]
    for wrong in ([], np.zeros(fr.dim), [1.0, 2.0]):
        with pytest.raises(motvec.MotvecError):
            fr.similar(wrong)


def test_similar_can_leave_out_inflections(fr):
    assert {"voitures", "automobile", "automobiles"} <= dict(fr.similar("voiture", 30)).keys()
    near = dict(fr.similar("voiture", 30, inflections=False))
    assert (len(near), near.keys() & {"voitures", "automobile", "automobiles"}) == (
        30,
        {"automobile"},
    )


def test_a_reviewed_sheet_is_kept_and_exported(cli):
    cli("expand", "fr", "voiture", "--top", "3", "-o", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    for keep, word, *_ in book.active.iter_rows(min_row=2):
        keep.value = "oui" if word.value == "automobile" else None
    book.save("a.xlsx")
    assert "--overwrite" in cli("expand", "fr", "voiture", "-o", "a.xlsx", status=1)
    cli("synonyms", "a.xlsx", "-o", "solr.txt")
    assert Path("solr.txt").read_text() == "voiture, automobile, automobiles\n"
    cli("synonyms", "a.xlsx", "-o", "a.json", "--format", "meilisearch")
    assert json.loads(Path("a.json").read_text())["automobile"] == ["voiture", "automobiles"]


def test_words_stay_text_in_the_sheet_and_in_solr(tmp_path):
    words = ["mise_à_l'_écart", "=a,b=>c", "#x"]
    motvec.expand(motvec.Vectors(words, [[1, 0], [1, 0.1], [1, 0.2]]), words[0]).save(
        tmp_path / "a"
    )
    assert '"\'=a,b=>c"' in (tmp_path / "a").read_text("utf-8")
    motvec.export_synonyms(tmp_path / "a", tmp_path / "b")
    assert (tmp_path / "b").read_text("utf-8") == "mise à l'écart, \\=a\\,b\\=>c, \\#x\n"


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("keep;word;seed\npeut-être;auto;voiture", "line 2: `keep` must be yes or no"),
        ("keep;word;seed\nnon;auto;voiture", "no word is kept"),
        ("keep;word;seed\nx;auto;", "needs a word and a seed"),
        ("mot;note\nauto;1", "expected a sheet"),
    ],
)
def test_a_wrong_sheet_is_refused(tmp_path, sheet, cause):
    (tmp_path / "a.csv").write_text(sheet, "utf-8")
    with pytest.raises(motvec.FileError, match=cause):
        motvec.export_synonyms(tmp_path / "a.csv", tmp_path / "b")
