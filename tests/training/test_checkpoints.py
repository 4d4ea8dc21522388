import errno
import json
import logging
import os
import signal
import subprocess
import sys
import time
import zipfile
from zipfile import ZipFile

import numpy as np
import pytest

import motvec
import topics
from motvec.training import checkpoints
from motvec.training.glove.model import Glove
from motvec.training.word2vec.model import Word2Vec

pytestmark = pytest.mark.slow

LINES = topics.sentences(600)
SMALL = {"dim": 24, "sample": 0, "epochs": 3, "threads": 1}


def stop_after(monkeypatch, jobs):
    """Ctrl-C comes after this many jobs. Gives the list of those that were started."""
    started = []
    for model in (Word2Vec, Glove):

        def train_job(self, job, real=model.train_job):
            started.append(job)
            if len(started) > jobs:
                raise KeyboardInterrupt
            return real(self, job)

        monkeypatch.setattr(model, "train_job", train_job)
    return started


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        stop_after(patch, 12)
        with pytest.raises(KeyboardInterrupt):
            motvec.train(LINES, tmp_path, checkpoint_every=0, algorithm="cbow", **SMALL)
    return tmp_path


@pytest.mark.parametrize(
    "method",
    [{"algorithm": "cbow"}, {"algorithm": "skipgram", "ngrams": "3-6"}, {"algorithm": "glove"}, {}],
    ids=str,
)
def test_a_resumed_run_gives_the_bytes_of_an_unbroken_one(tmp_path, monkeypatch, method):
    with monkeypatch.context() as patch:
        jobs = stop_after(patch, 10**9)
        whole = motvec.train(LINES, **method, **SMALL)
    with monkeypatch.context() as patch:
        stop_after(patch, len(jobs) // 2)
        with pytest.raises(KeyboardInterrupt):
            motvec.train(LINES, tmp_path, checkpoint_every=0, **method, **SMALL)
    with pytest.raises(motvec.FileError, match="unfinished"):
        motvec.load(tmp_path)

    rest = stop_after(monkeypatch, 10**9)
    resumed = motvec.train(LINES, tmp_path, **method, **SMALL)
    assert len(rest) == len(jobs) - len(jobs) // 2
    assert np.array_equal(resumed.matrix, whole.matrix)
    assert resumed.info() == whole.info()
    assert not (tmp_path / "checkpoint.zip").exists()


def test_a_run_goes_on_with_other_threads(stopped, caplog):
    with caplog.at_level(logging.INFO, "motvec"):
        vectors = motvec.train(LINES, stopped, algorithm="cbow", **SMALL | {"threads": 4})
    assert "Resuming from the checkpoint, in epoch 2." in caplog.messages
    assert len(vectors.info()["training"]["losses"]) == 3


@pytest.mark.parametrize(
    ("lines", "options", "difference"),
    [
        (LINES[1:], {}, "text"),
        (LINES, {"window": 2}, "window"),
        (LINES, {"learning_rate": 0.03}, "learning rate"),
    ],
)
def test_another_runs_checkpoint_is_not_used(stopped, caplog, lines, options, difference):
    options = SMALL | options | {"algorithm": "cbow"}
    vectors = motvec.train(lines, stopped, **options)
    assert f"the checkpoint here differs in {difference}." in caplog.text
    assert np.array_equal(vectors.matrix, motvec.train(lines, **options).matrix)


def test_divergence_keeps_the_last_good_checkpoint_for_a_lower_rate(stopped, monkeypatch, caplog):
    good, train_job = (stopped / "checkpoint.zip").read_bytes(), Word2Vec.train_job
    options = SMALL | {"algorithm": "cbow", "checkpoint_every": 0}
    with monkeypatch.context() as patch:
        patch.setattr(
            Word2Vec,
            "train_job",
            lambda self, job: train_job(self, job._replace(rates=(50.0, 50.0))),
        )
        with pytest.raises(motvec.MotvecError, match=r"diverged in epoch 2.*last good checkpoint"):
            motvec.train(LINES, stopped, **options)
    assert (stopped / "checkpoint.zip").read_bytes() == good
    with caplog.at_level(logging.INFO, "motvec"):
        motvec.train(LINES, stopped, learning_rate=0.02, **options)
    assert "Resuming from the checkpoint, in epoch 2, at a lower learning rate." in caplog.messages


@pytest.mark.parametrize("damage", [lambda b: b[:-40], lambda b: b[:3000] + b"abcd" + b[3004:]])
def test_a_damaged_checkpoint_is_named(stopped, damage):
    path = stopped / "checkpoint.zip"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(motvec.FileError, match=r"checkpoint.zip: .*damaged.*Delete it"):
        motvec.train(LINES, stopped, algorithm="cbow", **SMALL)


def test_a_later_versions_checkpoint_is_left_alone(stopped):
    with ZipFile(stopped / "checkpoint.zip", "w") as archive:
        archive.writestr("state.json", json.dumps({"version": 99}))
    with pytest.raises(motvec.FileError, match="Upgrade motvec"):
        motvec.train(LINES, stopped, algorithm="cbow", **SMALL)


def test_a_process_killed_three_times_ends_with_the_same_model(tmp_path):
    text, folder = topics.write(tmp_path / "a.txt"), tmp_path / "model"
    command = [sys.executable, "-m", "motvec", "train", text, "-o", folder, "--algorithm", "cbow"]
    command += ["--dim", "24", "--epochs", "12", "--threads", "1", "--checkpoint-every", "0"]
    for _ in range(3):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if line.startswith("Epoch"))
            time.sleep(0.01)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    last = subprocess.run(command, check=True, capture_output=True, text=True)
    assert "Resuming" in last.stderr
    assert "Epoch 2 of" not in last.stderr
    whole = motvec.train(text, algorithm="cbow", dim=24, epochs=12, threads=1)
    assert np.array_equal(motvec.load(folder).matrix, whole.matrix)


def test_a_long_runs_checkpoint_is_not_thrown_away_unasked(stopped):
    with zipfile.ZipFile(stopped / "checkpoint.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["state.json"] = json.dumps(json.loads(members["state.json"]) | {"seconds": 3600})
    with zipfile.ZipFile(stopped / "checkpoint.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    options = SMALL | {"algorithm": "cbow", "window": 2}
    with pytest.raises(motvec.FileError, match=r"60 minutes.* differs in window.*--overwrite"):
        motvec.train(LINES, stopped, **options)
    assert (stopped / "checkpoint.zip").exists()
    assert len(motvec.train(LINES, stopped, overwrite=True, **options)) > 40


def test_another_way_to_refine_needs_no_new_epochs(stopped, caplog):
    with caplog.at_level(logging.INFO, "motvec"):
        motvec.train(LINES, stopped, algorithm="cbow", refine=True, ngrams="3-6", **SMALL)
    assert "Resuming from the checkpoint, in epoch 2." in caplog.messages


def test_a_checkpoint_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch, caplog):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(checkpoints, "chunks_of", fail)
    assert len(motvec.train(LINES, tmp_path, checkpoint_every=0, **SMALL)) > 40
    assert "no checkpoint could be written: No space left on device." in caplog.text


def test_ctrl_c_keeps_the_work_done_though_no_checkpoint_was_due(tmp_path, monkeypatch):
    jobs = stop_after(monkeypatch, 10**9)
    whole, count = motvec.train(LINES, **SMALL), len(jobs)
    counting = Word2Vec.train_job

    def train_job(self, job):
        if len(jobs) == count + count // 2:
            os.kill(os.getpid(), signal.SIGINT)
        return counting(self, job)

    monkeypatch.setattr(Word2Vec, "train_job", train_job)
    with pytest.raises(KeyboardInterrupt):
        motvec.train(LINES, tmp_path, checkpoint_every=10**6, **SMALL)
    assert np.array_equal(motvec.train(LINES, tmp_path, **SMALL).matrix, whole.matrix)
    assert len(jobs) == 2 * count
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
