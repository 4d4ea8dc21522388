import csv
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

import flue_made
import motvec
from motvec import FileError, MotvecError
from motvec.cli.app import main
from motvec.evaluation.flue.data import pairs
from motvec.evaluation.flue.settings import PRESETS
from motvec.evaluation.flue.trainer import Trainer
from motvec.workflows.benchmark import plots
from motvec.workflows.benchmark.models import check_models

ODD = "=A1|<b>x</b>_*[é](//a) 5% & \\input{z}"

pytestmark = pytest.mark.slow


class Page(HTMLParser):
    """Its tags, and its tables by the heading above each."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.tables, self._texts = [], {}, []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("h3", "summary", "th", "td"):
            self._texts = []
        elif tag == "table":
            self._rows = self.tables[getattr(self, "_caption", len(self.tables))] = []
        elif tag == "tr":
            self._rows.append([])

    def handle_data(self, data):
        if self.tags and self.tags[-1][1].get("class") == "key":
            self.tags.append(("", {}))  # a model's number is no part of its name
        else:
            self._texts.append(data)

    def handle_endtag(self, tag):
        if tag in ("h3", "summary"):
            self._caption = "".join(self._texts)
        elif tag in ("th", "td"):
            self._rows[-1].append("".join(self._texts).strip())

    def table(self, start):
        header, *rows = next(rows for name, rows in self.tables.items() if name.startswith(start))
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def shrink_presets(patch):
    """Only CLS needs to be learnt."""
    flue_made.shrink_presets(patch, epochs=1, batch=64, hidden=8)
    cls = replace(PRESETS["cpu"]["cls"], epochs=3, batch=16)
    patch.setitem(PRESETS["cpu"], "cls", cls)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return flue_made.write_all(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def done(made, tmp_path_factory):
    """The folder and the results. PAWS-X passes for the official set, and the others do not."""
    folder, good = tmp_path_factory.mktemp("benchmark"), flue_made.vectors()
    models = {
        "bon": good,
        ODD: flue_made.vectors(informed=False),
        "pareil": good,
        "random": "random",
    }
    with pytest.MonkeyPatch.context() as patch:
        shrink_presets(patch)
        patch.setattr(pairs, "PAWSX_PAIRS", {"train": 80, "dev": 50, "test": 40})
        return folder, motvec.benchmark(models, folder, data=made, threads=1)


@pytest.fixture(scope="module")
def page(done):
    return Page((done[0] / "report.html").read_text("utf-8"))


def row(results, name, subset):
    [model] = [model for model in results["models"] if model["name"] == name]
    return next(row for row in model["results"] if row["subset"] == subset)


def test_the_scores_are_those_of_flue_and_evaluate(done, made, monkeypatch, tmp_path):
    folder, results = done
    assert json.loads((folder / "results.json").read_bytes()) == results
    monkeypatch.setenv("MOTVEC_CACHE", str(tmp_path))
    shrink_presets(monkeypatch)
    poor = flue_made.vectors(informed=False)
    alone = motvec.flue("cls", poor, data=made, threads=1)
    assert row(results, ODD, "dvd")["accuracy"] == alone["results"][1]["accuracy"]
    assert row(results, ODD, "mean")["accuracy"] == pytest.approx(alone["accuracy"])
    assert row(results, ODD, "mean")["unseen"]["targets"] == 3 * 56
    [scores] = motvec.evaluate(poor, analogy=made / "questions-words-fr.txt")["models"]
    assert row(results, ODD, "analogy").items() >= scores["analogy"].items()


def test_it_says_which_differences_are_noise(done, page):
    tests = {
        frozenset([pair["better"], pair["worse"]]): pair
        for pair in done[1]["comparisons"]
        if pair["subset"] == "mean"
    }
    assert len(tests) == 10
    clear, nil = tests[frozenset(["bon", ODD])], tests[frozenset(["bon", "pareil"])]
    assert (clear["better"], clear["noise"], clear["interval"][0] > 0.2) == ("bon", False, True)
    assert (nil["difference"], nil["noise"]) == (0, True)
    assert tests[frozenset([ODD, "majority class"])]["noise"]
    table = page.table("Table 3. ")
    assert table[ODD]["Against the best"].endswith(", p < 0.001")
    assert table["pareil"]["Against the best"] == "0.0, noise"
    assert table["bon"]["Mean"] == f"{100 * row(done[1], 'bon', 'mean')['accuracy']:.1f}"


def test_a_model_that_knows_a_few_easy_analogies_is_not_the_best(tmp_path, capsys):
    pairs = [(f"roi{n}", f"reine{n}") for n in range(20)]
    lines = [" ".join(a + b) for a in pairs for b in pairs if a != b]
    questions = flue_made.write(tmp_path / "questions.txt", "\n".join([": genre", *lines]))
    words = [word for pair in pairs for word in pair]
    perfect = np.c_[np.repeat(np.eye(20), 2, axis=0), np.tile([0.5, -0.5], 20)]
    chance = np.random.default_rng(0).normal(size=perfect.shape)
    motvec.Vectors(words[:4], perfect[:4]).save(tmp_path / "narrow")
    motvec.Vectors(words, np.r_[perfect[:36], chance[36:]]).save(tmp_path / "wide")
    motvec.Vectors(words, chance).save(tmp_path / "poor")
    models = [tmp_path / name for name in ("narrow", "wide", "poor")]
    flags = ["-o", tmp_path / "out", "--tasks", "analogy", "--analogy", questions]
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, ["benchmark", *models, *flags])))
    table = Page((tmp_path / "out/report.html").read_text("utf-8")).table("Table 2. ")
    narrow, wide, poor = table.values()
    assert float(narrow["Accuracy"]) == 100 > float(wide["Accuracy"])
    assert wide["Against the best"] == "best"
    assert poor["Against the best"].startswith("\N{MINUS SIGN}84.7, p ")
    printed = capsys.readouterr().out
    assert f"{poor['Accuracy']}*" not in printed
    assert "flatters a small vocabulary" in " ".join(printed.split())


def test_the_report_has_the_six_tables_and_quotes_the_paper_s(page):
    captions = "\n".join(page.tables)
    assert " ".join(re.findall(r"^Table (\w+)\. ", captions, re.MULTILINE)) == "1 2 3 3b 4 5 6"
    assert re.findall(r"Table (\d) of the paper, quoted", captions) == list("123456")
    quoted = page.table("Table 3 of")["fr_w2v_fl_w20"]
    assert (quoted["Books"], quoted["DVD"], quoted["Music"]) == ("82.38", "82.43", "82.58")
    assert (len(page.table("Table 2 of")), len(page.table("Table 6 of"))) == (9, 6)
    assert page.table("Table 3b")["reviews left out"]["Books"] == "4"
    assert page.table("Table 6. ")["most frequent sense"]["F1"] == "77.8"


def test_only_official_data_stands_beside_the_paper_s_figures(page):
    assert page.table("Table 4. ")["the paper's best, quoted: fr_w2v_web_w20"]["Accuracy"] == "78.0"
    assert not any("paper" in name for name in page.table("Table 5. "))
    assert "Table 5. XNLI: accuracy on inference, on stand-in data" in page.tables
    assert "Table 5 of the paper, quoted: not comparable with the figures above" in page.tables
    assert {"PAWS-X", "XNLI†"} < set(page.table("Scores")["bon"])


def test_analogies_are_plotted_and_correlated_with_each_task(done, page):
    cls = done[1]["correlations"][0]
    above = row(done[1], "bon", "analogy")["accuracy"] > row(done[1], ODD, "analogy")["accuracy"]
    assert (cls["task"], cls["models"]) == ("cls", 3)
    assert (cls["spearman"], cls["p"]) == pytest.approx((1 if above else -1, 2 / 3))
    assert page.table("Rank")["CLS†"]["Reading"].startswith("no link that chance would not explain")
    assert sum(attributes.get("class") == "point" for _, attributes in page.tags) == 3 * 4


def test_models_that_score_alike_keep_their_numbers_apart_on_a_plot(done):
    bon, _, pareil = next(plots.scatters(done[1])).points
    assert (bon.name, pareil.name, bon.dot) == ("bon", "pareil", pareil.dot)
    assert abs(bon.label - pareil.label) >= 13


def test_the_page_needs_no_other_file(page):
    assert not {tag for tag, _ in page.tags} & {"script", "link", "img"}
    assert all(a["href"].startswith("#") for _, a in page.tags if "href" in a)


def test_a_model_s_name_stays_text_in_every_format(done, page):
    folder, results = done
    assert ODD in page.table("Table 1. ")
    markdown = Page(MarkdownIt().enable("table").render((folder / "report.md").read_text("utf-8")))
    assert [cells[0] for cells in markdown.tables[0]][1:3] == ["bon", ODD]
    assert {len(cells) for cells in markdown.tables[0]} == {6}
    latex = r"=A1\textbar{}\textless{}b\textgreater{}x\textless{}/b\textgreater{}\_{*}{[}é{]}(//a)"
    assert latex + r" 5\% \& \textbackslash{}input\{z\} & " in (folder / "tables.tex").read_text(
        "utf-8"
    )
    with (folder / "results.csv").open(encoding="utf-8-sig") as file:
        [books] = [
            r for r in csv.DictReader(file) if (r["model"], r["subset"]) == (f"'{ODD}", "books")
        ]
    expected = row(results, ODD, "books")
    assert [float(books[key]) for key in ("accuracy", "low", "high", "unseen")] == pytest.approx(
        [expected["accuracy"], *expected["interval"], expected["unseen"]["accuracy"]], abs=1e-6
    )


def test_latex_rows_fit_their_columns(done):
    text = (done[0] / "tables.tex").read_text("utf-8")
    tables = re.findall(r"\\begin{tabular}{([lr]+)}(.*?)\\end{tabular}", text, re.DOTALL)
    assert len(tables) == 15
    for columns, body in tables:
        rows = [line for line in body.split("\n") if line.endswith(r"\\")]
        assert {len(re.split(r"(?<!\\)&", line)) for line in rows} == {len(columns)}


def test_run_again_it_trains_only_what_is_new(made, tmp_path, monkeypatch):
    shrink_presets(monkeypatch)
    step, steps = Trainer.step, []
    monkeypatch.setattr(Trainer, "step", lambda *given: steps.append(1) or step(*given))

    def count(models):
        steps.clear()
        motvec.benchmark(models, tmp_path, data=made, tasks=["pawsx"], threads=1)
        return len(steps)

    assert count({"a": flue_made.vectors()}) == 2
    assert count({"renamed": flue_made.vectors(), "random": "random"}) == 2
    assert count({"renamed": flue_made.vectors(dim=8), "random": "random"}) == 2
    assert count({"renamed": flue_made.vectors(dim=8), "random": "random"}) == 0


def test_missing_data_is_skipped_with_the_command_that_fetches_it(made, tmp_path, capsys):
    (tmp_path / "data").mkdir()
    flue_made.vectors().save(tmp_path / "model")
    flags = ["--data", tmp_path / "data", "--analogy", made / "questions-words-fr.txt"]
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, ["benchmark", tmp_path / "model", "-o", tmp_path / "out", *flags])))
    results = json.loads((tmp_path / "out/results.json").read_bytes())
    commands = [f"motvec download {name}" for name in ("cls", "pawsx", "xnli", "nsd")]
    assert [skip["command"] for skip in results["skipped"]] == commands
    reports = ("report.html", "report.md", "tables.tex")
    texts = [capsys.readouterr().out, *((tmp_path / "out" / n).read_text("utf-8") for n in reports)]
    assert all(command in text for command in commands for text in texts)


def test_with_nothing_to_score_it_fails_and_keeps_the_last_report(made, tmp_path, capsys):
    (tmp_path / "data").mkdir()
    motvec.benchmark(flue_made.vectors(), tmp_path / "out", data=made, tasks="analogy")
    report = (tmp_path / "out/report.html").read_bytes()
    with pytest.raises(SystemExit, match="1"):
        main(["benchmark", "random", "-o", str(tmp_path / "out"), "--data", str(tmp_path / "data")])
    assert re.search(r"motvec download nsd.*Nothing was scored", capsys.readouterr().err, re.DOTALL)
    assert (tmp_path / "out/report.html").read_bytes() == report


def test_a_trained_model_is_described_on_one_line(made, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "stored/v1/ngrams", tmp_path / "a\nb")
    results = motvec.benchmark(tmp_path / "a\nb", tmp_path / "out", data=made, tasks="analogy")
    [model] = results["models"]
    assert (model["name"][-4:], model["tool"]) == ("a\\nb", "motvec")
    assert model["method"] == "cbow, window 15, positions, n-grams"


def test_analogies_and_evaluate_need_no_extra(made, tmp_path):
    flue_made.vectors().save(tmp_path / "model")
    flue_made.write(tmp_path / "pairs.txt", "livre roman 9\nlivre film 5\nlivre nul 1\n")
    script = f"""
import sys, motvec
sys.modules.update(dict.fromkeys(["torch", "scipy", "sklearn", "matplotlib"]))
motvec.benchmark(["model", "random"], "out", data={str(made)!r}, tasks="analogy")
motvec.evaluate("model", pairs="pairs.txt", classify={str(made / "cls-acl10-unprocessed/fr/dvd")!r})
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    page = Page((tmp_path / "out/report.html").read_text("utf-8"))
    assert page.table("Table 2. ").keys() == {"model"}


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([], {}, "at least one model"),
        (["random", "random"], {}, "Two rows would be named 'random'"),
        (["random", "absent.vec"], {}, "absent.vec: no such model"),
        (["random"], {"tasks": "cls,sst"}, "must be among analogy, cls, pawsx, xnli, nsd"),
        (["random"], {"tasks": "analogy"}, "Nothing was scored: `random` has no score"),
        (["random"], {"analogy": "absent.txt"}, "absent.txt: no such file"),
    ],
)
def test_mistakes_are_refused_before_any_work(made, tmp_path, models, options, message):
    with pytest.raises(MotvecError, match=message):
        motvec.benchmark(models, tmp_path / "out", data=made, **options)
    assert not (tmp_path / "out").exists()


def test_a_stranger_s_folder_is_left_alone(made, tmp_path):
    (tmp_path / "report.md").write_text("à moi", "utf-8")
    with pytest.raises(FileError, match="holds other files"):
        motvec.benchmark("random", tmp_path, data=made)
    assert (tmp_path / "report.md").read_text("utf-8") == "à moi"


def test_a_report_names_no_absolute_path(tmp_path):
    paths = [tmp_path / name for name in ("a/model", "b/model", "autre")]
    for path in paths:
        path.mkdir(parents=True)
    assert list(check_models(paths)) == ["a/model", "b/model", "autre"]
