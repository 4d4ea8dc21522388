import json

import numpy as np
import pytest

from motvec import FileError, MotvecError, Vectors, evaluate
from motvec.evaluation.data.questions import read_questions

COURT = {
    "homme": [1, 0, 0],
    "femme": [0, 1, 0],
    "roi": [1, 0, 1],
    "reine": [0, 1, 1],
    "trône": [0, 0, 1],
    "sœur": [0, 1, -1],
}


def court(*without):
    words = [word for word in COURT if word not in without]
    return Vectors(words, [COURT[word] for word in words])


@pytest.fixture
def write(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "questions.txt").write_bytes(text.encode(encoding))
        return tmp_path / "questions.txt"

    return write


def score(vectors, path, **options):
    return evaluate(vectors, analogy=path, **options)["models"][0]["analogy"]


def test_one_answerable_question_in_ten(write):
    path = write(": rois\nhomme femme roi reine\n: autres\n" + "homme femme duc duchesse\n" * 9)
    result = score(court(), path)
    assert (result["questions"], result["answered"], result["correct"]) == (10, 1, 1)
    assert (result["accuracy"], result["accuracy_all"], result["coverage"]) == (1, 0.1, 0.1)
    assert [(s["name"], s["accuracy"]) for s in result["sections"]] == [("rois", 1), ("autres", 0)]
    json.dumps(result, allow_nan=False)


def test_no_answerable_question_scores_zero(write):
    result = score(court(), write("un deux trois quatre\n"))
    assert [result[key] for key in ("answered", "accuracy", "accuracy_common")] == [0, 0, 0]


def test_case_is_folded_and_nothing_else(write):
    path = write("HOMME Femme Roi reine\nhomme femme roi soeur\nhomme femme roi trone\n")
    assert score(court(), path)["answered"] == 1


def test_models_are_compared_on_the_questions_that_all_answer(write):
    path = write("homme femme roi reine\nhomme femme roi trône\nhomme femme roi sœur\na b c d\n")
    models = evaluate({"tout": court(), "moins": court("sœur")}, analogy=path)["models"]
    keys = "answered", "accuracy", "accuracy_all", "common", "accuracy_common"
    assert {m["name"]: [m["analogy"][key] for key in keys] for m in models} == {
        "tout": [3, 1 / 3, 1 / 4, 2, 1 / 2],
        "moins": [2, 1 / 2, 1 / 4, 2, 1 / 2],
    }


def test_models_are_named_by_path_or_by_place(tmp_path):
    court().save(tmp_path / "cour")
    models = evaluate([tmp_path / "cour", court("roi")])["models"]
    assert [(m["name"], m["words"], m["dim"]) for m in models] == [
        (str(tmp_path / "cour"), 6, 3),
        ("model 2", 5, 3),
    ]


def test_bad_arguments_are_refused_before_a_model_is_opened(tmp_path):
    with pytest.raises(MotvecError, match="at least one model"):
        evaluate([])
    with pytest.raises(MotvecError, match="restrict must be a whole number of 1 or more"):
        evaluate("absent", restrict=0)
    with pytest.raises(FileError, match=r"questions\.txt: no such file"):
        evaluate("absent", analogy=tmp_path / "questions.txt")


def assert_as_gensim(words, matrix, path, restrict):
    from gensim.models import KeyedVectors  # slow to import

    theirs = KeyedVectors(matrix.shape[1])
    theirs.add_vectors(words, matrix)
    *sections, _ = theirs.evaluate_word_analogies(path, restrict_vocab=restrict)[1]
    ours = score(Vectors(words, matrix), path, restrict=restrict)
    assert [(s["name"], s["answered"], s["correct"]) for s in ours["sections"]] == [
        (s["section"], len(s["correct"]) + len(s["incorrect"]), len(s["correct"])) for s in sections
    ]
    assert 0 < ours["correct"] < ours["answered"] < ours["questions"]


@pytest.mark.slow
@pytest.mark.parametrize("restrict", [300_000, 2500])
@pytest.mark.parametrize(
    "cases",
    [[str], [str, str.upper], [str, str.upper, str.title, lambda word: word.title().swapcase()]],
    ids=["lower", "two cases", "enough cases to use up gensim's five candidates"],
)
def test_counts_equal_gensims(write, cases, restrict):
    rng = np.random.default_rng(0)
    stems, endings = rng.normal(size=(30, 16)), 0.5 * rng.normal(size=(3, 16))
    rows = {f"bruit{n}": rng.normal(size=16) for n in range(3000)}
    for stem, ending in np.ndindex(30, 3):
        centre = stems[stem] + endings[ending] + 0.4 * rng.normal(size=16)
        for case in cases:
            rows[case(f"été{stem}_{ending}")] = centre + 0.2 * rng.normal(size=16)
    words = rng.permutation(list(rows)).tolist()
    lines = []
    for ending in (1, 2):
        lines.append(f": fin {ending}")
        for a, b in rng.integers(32, size=(200, 2)):
            lines.append(f"été{a}_0 Été{a}_{ending} été{b}_0 ÉTÉ{b}_{ending}")
    matrix = np.array([rows[word] for word in words], np.float32)
    assert_as_gensim(words, matrix, write("\n".join(lines)), restrict)


@pytest.mark.slow
def test_counts_equal_gensims_on_a_tenth_of_the_real_questions(data, write):
    whole = data / "analogy/questions-words-fr.txt"
    questions = read_questions(whole).questions
    assert len(questions) == 31_688
    lines = enumerate(whole.read_text("utf-8").splitlines())
    path = write("\n".join(line for n, line in lines if n % 10 == 0 or ":" in line))
    rng = np.random.default_rng(0)
    shift, rows = rng.normal(size=12), {}
    for a, b in dict.fromkeys(pair for q in questions for pair in (q[:2], q[2:])):
        rows.setdefault(a, rng.normal(size=12))
        rows.setdefault(b, rows[a] + shift + 0.5 * rng.normal(size=12))
    words = rng.permutation(list(rows)).tolist()
    matrix = np.array([rows[word] for word in words], np.float32)
    assert_as_gensim(words, matrix, path, restrict=len(words) * 3 // 4)


QUESTIONS = ": la famille\npère mère frère sœur\n: pays\nFrance Paris Grèce Athènes\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (QUESTIONS, "utf-8"),
        (QUESTIONS.replace("\n", " \r\n\r\n"), "utf-8-sig"),
        (QUESTIONS, "utf-16"),
        (QUESTIONS.replace(" ", "\xa0"), "utf-8"),
        (QUESTIONS.replace(" ", "\t"), "utf-8"),
        (QUESTIONS.replace(" ", "\t\t"), "utf-8"),
        (QUESTIONS.replace(" mère ", "\tmère\t").replace(" Paris ", "\tParis\t"), "utf-8"),
        (QUESTIONS.replace("è", "e\u0300"), "utf-8"),
        ("# Mes trois questions\n#à revoir\nMot1 Mot2 Mot3 Mot4\n" + QUESTIONS, "utf-8"),
        (
            ";A;B;C;D\n;: la famille\n;père;mère;frère;sœur\n;: pays\n;France;Paris;Grèce;Athènes",
            "cp1252",
        ),
        (":la famille;;;\npère;mère;frère;sœur\n: pays;;;\nFrance;Paris;Grèce;Athènes", "utf-8"),
    ],
)
def test_question_files_in_many_forms(write, text, encoding):
    read = read_questions(write(text, encoding))
    assert read.sections == ["la famille", "pays"]
    assert read.questions == [
        ("père", "mère", "frère", "sœur"),
        ("France", "Paris", "Grèce", "Athènes"),
    ]


def test_a_question_may_hold_a_hashtag_or_several_words(write):
    rows = [("#Paris", "#France", "#Rome", "#Italie"), ("La Haye", "Pays-Bas", "Rome", "Italie")]
    assert read_questions(write("\n".join(map("\t".join, rows)))).questions == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (QUESTIONS + "un deux trois\n", "line 5: expected 4 words or `: section`, found 3"),
        (": vide\n", "holds no questions"),
        ("", "holds no questions"),
    ],
)
def test_bad_question_files(write, text, cause):
    with pytest.raises(FileError, match=cause):
        read_questions(write(text))
