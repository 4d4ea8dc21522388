import math

import pytest

from motvec import FileError, Vectors, evaluate
from motvec.evaluation.data.word_pairs import read_pairs

WORDS = ["chat", "chaton", "tigre", "chien", "cœur", "vélo"]
# Each word is further from chat than the one before.
FAN = Vectors(WORDS, [[math.cos(n / 4), math.sin(n / 4)] for n in range(6)])


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "paires.csv").write_bytes(text.encode())
        return tmp_path / "paires.csv"

    return write


def score(path):
    [result] = evaluate(FAN, pairs=path)["models"][0]["pairs"]
    return result


def test_spearman_and_its_interval_worked_by_hand(write):
    path = write("chat chaton 9\nchat tigre 6\nChat chien 7\nchat coeur 2\nchat vélo 1\nchat x 5\n")
    # One swap of ranks: 1 - 6 * 2 / (5 * 24) = 0.9. Then tanh(1.4722 ± 1.96 * sqrt(1.405 / 2)).
    assert score(path) == {
        "name": "paires.csv",
        "pairs": 6,
        "answered": 5,
        "coverage": 5 / 6,
        "spearman": pytest.approx(0.9),
        "interval": pytest.approx([-0.1689, 0.9961], abs=1e-4),
    }


def test_tied_ratings_share_their_rank(write):
    result = score(write("chat chaton 5\nchat tigre 5\nchat chien 1\n"))
    assert (result["spearman"], result["interval"]) == (pytest.approx(3**0.5 / 2), [-1, 1])


def test_a_perfect_order_has_a_finite_interval(write):
    result = score(write("".join(f"chat {word} {n}\n" for n, word in enumerate(WORDS))))
    assert [result["spearman"], *result["interval"]] == pytest.approx([-1, -1, -1])


@pytest.mark.parametrize(
    "text",
    ["un deux 3\n", "chat chien 3\n", "chat chien 3\nchat vélo 3\n", "chat chat 1\nvélo vélo 2\n"],
)
def test_an_undefined_coefficient_is_none(write, text):
    result = score(write(text))
    assert (result["spearman"], result["interval"]) == (None, None)


@pytest.mark.parametrize(
    "text",
    [
        "chat chien 7.5\nété hiver 4\n",
        "chat chien 7,5\nété hiver 4,0\n",
        "# un commentaire\nchat\tchien\t7.5\n\nété\thiver\t4\n",
        "chat;chien;7,5\r\nété;hiver;4\r\n",
        '\ufeffmot1,mot2,score\nchat,chien,"7,5"\nété, hiver, 4\n,,\n',
        "sep=;\nMes paires;;\nMot 1;Mot 2;Similarité\nchat;chien;7,5\nété;hiver;4\n",
        "#id;word1;word2;score;\n0;chat;chien;7.5;\n1;été;hiver;4;\n",
        "chat chien\t7,5\nété hiver\t4\n",
        "chat\tchien\t7.5\nété\t\thiver\t4\n",
        ";;;;\n;;chat;chien;7,5\n;;e\u0301te\u0301;hiver;4\n",
        "1,chat,chien,7.5\n2,été,hiver,4\n",
        ",word1,word2,score\n0,chat,chien,7.5\n1,été,hiver,4\n",
        "score,mot1,mot2\n7.5,chat,chien\n4,été,hiver\n",
        "mot1,mot2,score,écart,remarque\nchat,chien,7.5,0.3,sûr\nété,hiver,4,1.1,\n",
    ],
)
def test_pair_files_in_many_forms(write, text, caplog):
    assert read_pairs(write(text)).rated == [("chat", "chien", 7.5), ("été", "hiver", 4)]
    assert caplog.text == ""


def test_an_unknown_heading_is_reported(write, caplog):
    assert read_pairs(write("gauche,droite,avis\nchat,chien,7\n")).rated == [("chat", "chien", 7)]
    assert "rows taken for headings, above line 2: 1" in caplog.text


@pytest.mark.parametrize(
    "row", ["un,deux,NaN", "un,deux,n/a", "un,deux,", "un,,3", "un,deux,7,5", "un,deux,env. 3"]
)
def test_a_bad_first_pair_is_not_taken_for_a_heading(write, row):
    with pytest.raises(FileError, match="line 2: expected two words and a score, found 'un"):
        read_pairs(write(f"mot1,mot2,score\n{row}\nchat,chien,7\nété,hiver,4\n"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no row holds two words"),
        ("mot1,mot2,score\n", "no row holds two words"),
        ("7.5 chat chien\n", "A header can name them"),
        ("chat chien 7.5 0.3\n", "line 1: expected two words and a score"),
        ("chat chien 7\npomme de terre 3\n", "line 2: expected two words and a score"),
    ],
)
def test_bad_pair_files(write, text, cause):
    with pytest.raises(FileError, match=cause):
        read_pairs(write(text))


@pytest.mark.parametrize(
    ("name", "count"),
    [("rg65_french.txt", 65), ("fr-ws353.dataset", 353), ("fr-simlex.dataset", 999)],
)
def test_real_files_are_read_whole(data, name, count):
    path = data / "similarity" / name
    lines = [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]
    rows = [line.split(";")[1:4] if ";" in line else line.split() for line in lines]
    assert len(rows) == count
    assert read_pairs(path).rated == [(a.strip(), b.strip(), float(s)) for a, b, s in rows]
