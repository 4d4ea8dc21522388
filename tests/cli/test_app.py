import json
import os
import pty
import re
import signal
import subprocess
import sys
import termios
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pytest
from gensim.models import KeyedVectors

import motvec
import topics
from motvec.cli.app import main

MOTVEC = [sys.executable, "-m", "motvec"]
SMALL = ["--dim", "24", "--sample", "0", "--epochs", "3"]


class Ended(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        with pytest.raises(SystemExit) as end:
            main(list(map(str, arguments)))
        return Ended(end.value.code, *capsys.readouterr())

    return call


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    return topics.write(tmp_path_factory.mktemp("text") / "texte.txt")


@pytest.fixture(scope="module")
def model(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("model")
    motvec.train(text, folder, algorithm="cbow", dim=24, sample=0, threads=1)
    return folder


@pytest.mark.slow
def test_stages_one_by_one_give_the_model_of_build(cli, text, tmp_path):
    summary = cli("corpus", text, "-o", tmp_path / "corpus", "--json").json
    assert summary["records"] == summary["documents"] > 40
    assert (summary["dropped"], summary["damaged"]) == ({}, [])
    assert summary["words"] == len(text.read_text("utf-8").split())
    assert cli("export", tmp_path / "corpus", "-o", tmp_path / "t.txt", "--tokenized").status == 0
    flags = [*SMALL, "--threads", "1", "--json"]
    info = cli("train", tmp_path / "t.txt", "--tokenized", "-o", tmp_path / "model", *flags).json

    built = cli("build", text, "-o", tmp_path / "out", *flags).json
    assert built["corpus"] == summary
    assert built["model"]["training"]["losses"] == info["training"]["losses"]
    assert built["scores"]["models"][0]["analogy"]["questions"] >= 2000
    assert built["report"] == str(tmp_path / "out" / "report.html")


@pytest.mark.parametrize("command", ["train", "build"])
@pytest.mark.slow
def test_every_flag_reaches_the_settings(cli, text, tmp_path, command):
    values = {"preset": "paper-w20", "algorithm": "cbow", "dim": 24, "window": 2, "min_count": 3}
    values |= {"epochs": 2, "negative": 11, "learning_rate": 0.01, "sample": 0.1, "seed": 9}
    values |= {"max_words": 5000, "noise_power": 0.5}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    switches = dict.fromkeys(["keep_case", "tokenized", "positions", "refine", "phrases"], True)
    flags += [f"--{name.replace('_', '-')}" for name in switches]
    (terms := text.with_name("termes.txt")).write_text("court après\n", "utf-8")
    flags += ["--ngrams", "3-5", "--terms", terms, "--memory", "2", "--checkpoint-every", "0"]
    ended = cli(command, text, "-o", tmp_path, *flags)
    assert "Epoch 2 of 2: mean loss" in ended.err
    assert "Epoch" not in ended.out
    settings = cli("info", tmp_path, "--json").json["training"]["settings"]
    assert settings == values | switches | {"ngrams": [3, 5], "terms": ["court après"]}
    assert "negative 11, ngrams 3-5, positions, refine, learning" in cli("info", tmp_path).out


@pytest.mark.slow
def test_adapt_and_build_from_list_the_words_that_moved(cli, model, tmp_path):
    lines = [line.replace("jambon", "canard") for line in topics.sentences() if "table" in line]
    lines += [line for line in topics.sentences() if "table" not in line and "canard" not in line]
    (text := tmp_path / "cuisine.txt").write_text("\n".join(lines), "utf-8")
    shown = cli("adapt", model, text, "-o", tmp_path / "adapted", "--sample", "0").out
    assert re.search(r"^canard +0\.\d\d +before: .*chien.*\n +after: ", shown, re.MULTILINE)

    built = cli("build", text, "--from", model, "-o", tmp_path / "out", "--sample", "0", "--json")
    moved = built.json["model"]["training"]["adaptation"]["moved"]
    [duck] = [row for row in moved if row["word"] == "canard"]
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert f"<td>{', '.join(duck['before'])}</td><td>{', '.join(duck['after'])}</td>" in page


def test_queries_say_which_form_they_used(cli, model):
    vectors = motvec.load(model)
    ended = cli("similar", model, "BOEUF", "--top", "3", "--json")
    assert ended.err == "Using 'bœuf' for 'BOEUF'.\n"
    expected = [{"word": word, "score": score} for word, score in vectors.similar("bœuf", 3)]
    assert ended.json == {"query": ["bœuf"], "unseen": [], "results": expected}

    word, score = vectors.analogy("chat", "chien", "pain")[0]
    lines = cli("analogy", model, "chat", "chien", "pain").out.splitlines()
    assert (len(lines), lines[0].split()) == (10, [word, f"{score:.3f}"])

    score = vectors.similarity("chat", "chien")
    assert cli("similarity", model, "chat", "chien", "--json").json["score"] == score
    assert cli("similarity", model, "chat", "chien").out == f"{score:.3f}\n"


@pytest.mark.parametrize("format", ["word2vec-bin", "word2vec-text"])
def test_gensim_loads_what_convert_writes(cli, model, tmp_path, format):
    assert cli("convert", model, "-o", tmp_path / "v", "--format", format).status == 0
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v", binary=format == "word2vec-bin")
    assert theirs.index_to_key == list(motvec.load(model))
    assert np.array_equal(theirs.vectors, motvec.load(model).matrix)


def test_evaluate_sets_models_side_by_side(cli, model, tmp_path):
    motvec.Vectors(["chat", "chien"], np.eye(2)).save(tmp_path / "tiny")
    (tmp_path / "q.txt").write_text(": essai\nchat chien pain beurre\nun roi une reine\n")
    (tmp_path / "p.txt").write_text("chat chien 9\nchat pain 1\n")
    arguments = [model, tmp_path / "tiny", "--analogy", tmp_path / "q.txt"]
    out = cli("evaluate", *arguments, "--pairs", tmp_path / "p.txt").out
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert "Coverage 50.0% of 2 0.0% of 2" in lines
    assert "Right, of those that all answer none answered none answered" in lines
    assert "Spearman 1.000 -" in lines


def test_a_strangers_word_cannot_steer_the_terminal(cli, tmp_path):
    motvec.Vectors(["chat", "\x1b[2J\x9b[b]"], np.ones((2, 2))).save(tmp_path)
    assert cli("similar", tmp_path, "chat").out == "\\u001b[2J\\u009b[b]  1.000\n"
    assert cli("similar", tmp_path, "chat", "--json").json["results"][0]["word"] == "\x1b[2J\x9b[b]"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "similar {model} fromge --exact",
            "'fromge' is not in the vocabulary. Did you mean: fromage",
        ),
        ("similar {model} chat --top 0", "top must be a whole number"),
        ("info absent", "absent: no such model folder or vector file."),
        ("info {text}", "not a vector file"),
        ("export {model} -o {new}", "holds a motvec model, not a corpus"),
        ("train {text} -o {model}", "Pass --overwrite"),
        ("train {text} -o {text}/model", "Not a directory"),
        ("train {text} -o {new} --dim 24 --learning-rate 50", "diverged"),
        ("train {text} -o {new} --memory 0", "memory must be gigabytes, above 0"),
        ("train {text} -o {new} --terms absent.txt", "absent.txt"),
        ("adapt {model} {text} -o {model} --overwrite", "this is the model to start from"),
        ("build {text} --from {model} -o {new} --preset fast", "--preset does not apply"),
        ("build absent -o {new}", "absent: no such file or folder."),
    ],
)
@pytest.mark.slow
def test_a_mistake_is_a_short_message(cli, model, text, tmp_path, arguments, message):
    paths = {"model": model, "text": text, "new": tmp_path / "new"}
    ended = cli(*(argument.format(**paths) for argument in arguments.split()))
    assert (ended.status, ended.out) == (1, "")
    assert ended.err.splitlines()[-1].startswith("Error: ")
    assert message in ended.err


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "motvec", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "motvec.cli.app" in imported
    assert not imported & {"numpy", "numba", "rich", "sklearn"}


@pytest.mark.slow
@pytest.mark.parametrize("kill", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_model_and_can_be_run_again(cli, text, tmp_path, kill):
    command = [*MOTVEC, "train", text, "-o", tmp_path / "m", "--dim", "24", "--epochs", "50000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Epoch"))
        process.send_signal(kill)
        notes = process.stderr.read()
    assert "Traceback" not in notes
    assert ("The same command goes on" in notes) == (kill == signal.SIGINT)
    assert process.returncode == (130 if kill == signal.SIGINT else -kill)
    assert cli("info", tmp_path / "m").status == 1
    assert cli("train", text, "-o", tmp_path / "m", *SMALL, "--json").json["dim"] == 24


@pytest.mark.slow
def test_a_terminal_gets_a_bar_with_rate_and_time_left(text, tmp_path):
    screen, terminal = pty.openpty()
    command = [*MOTVEC, "train", text, "-o", tmp_path, *SMALL, "--json"]
    termios.tcsetwinsize(terminal, (24, 100))
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as run:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", 0) as file:  # Linux ends it with EIO
            while more := file.read(4096):
                shown += more
        assert json.load(run.stdout)["dim"] == 24
    assert re.search(rb"%\|.*<.* words/s", shown)


def test_ctrl_c_during_start_up_gives_no_traceback():
    script = (
        "import sys, motvec.__main__\n"
        "class Finder:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'typer': raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Finder)\n"
        "motvec.__main__.main()"
    )
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert (ended.returncode, ended.stderr) == (130, "Stopped.\n")
