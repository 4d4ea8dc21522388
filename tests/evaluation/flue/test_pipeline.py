import json
import logging
import shutil
import statistics
from dataclasses import replace

import numpy as np
import pytest
import torch

import flue_made
import motvec
from motvec import MotvecError, extras
from motvec.cli.app import main
from motvec.evaluation.flue import checkpoints
from motvec.evaluation.flue.data.examples import Dataset, Example, Target
from motvec.evaluation.flue.data.reading import read_task
from motvec.evaluation.flue.devices import torch_settings
from motvec.evaluation.flue.encoding import encode
from motvec.evaluation.flue.metrics import FitResult, History, score_baseline, score_subset
from motvec.evaluation.flue.settings import PRESETS
from motvec.evaluation.flue.trainer import Trainer

BOOKS = "cls-acl10-unprocessed/fr/books"

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def small(monkeypatch):
    flue_made.shrink_presets(monkeypatch)


def flue(task, data, model=None, **options):
    return motvec.flue(task, model or flue_made.vectors(), data=data, **{"threads": 1} | options)


def timeless(scores):
    return json.loads(json.dumps(scores), object_hook=lambda found: found | {"seconds": 0})


def test_cls_has_a_row_for_each_domain_and_several_processes_give_the_scores_of_one(made):
    scores = flue("cls", made)
    assert [row["subset"] for row in scores["results"]] == ["books", "dvd", "music"]
    assert (scores["finetune"], scores["accuracy"] > 0.95) == (False, True)
    books = scores["results"][0]
    assert books["baseline"] == {"name": "majority class", "accuracy": 0.5}
    assert (books["targets"], books["unseen"]["targets"], books["deviation"]) == (60, 56, None)
    assert timeless(flue("cls", made, threads=2)) == timeless(scores)


def test_vectors_that_lack_the_telling_words_score_as_chance(made, caplog, monkeypatch):
    [row] = flue("cls", made / BOOKS, flue_made.vectors(informed=False))["results"]
    assert row["interval"][0] < 0.5 < row["interval"][1]
    assert 0.5 < row["coverage"] < 0.7
    flue_made.shrink_presets(monkeypatch, epochs=1, batch=80)
    flue("pawsx", made, motvec.Vectors(["est"], [[1, 2]]))
    assert "model 1 has only 25% of PAWS-X's words." in caplog.text


def test_pairs_are_learnt_from_random_vectors_too(made, monkeypatch):
    flue_made.shrink_presets(monkeypatch, epochs=12, input_dropout=0, word_dropout=0)
    scores = flue("xnli", made, "random")
    [row] = scores["results"]
    assert (scores["finetune"], row["coverage"], row["baseline"]["accuracy"]) == (True, 1, 1 / 3)
    assert row["accuracy"] > 0.9


def test_nsd_reads_the_context_and_so_beats_the_most_frequent_sense(made, monkeypatch):
    flue_made.shrink_presets(monkeypatch, epochs=6)
    [row] = flue("nsd", made, runs=1, seed=5)["results"]
    assert row["baseline"] == {"name": "most frequent sense", "accuracy": 35 / 45}
    assert row["f1"] == row["accuracy"] > 0.95
    assert row["runs"][0]["seed"] == 5


def test_the_ensemble_averages_the_softmax_and_does_not_vote(made):
    [dataset] = read_task("nsd", made)
    encoded = encode("nsd", dataset, None, PRESETS["cpu"]["nsd"], False)
    gold = encoded.test.labels[:, 0]
    sure, wavering = np.eye(3)[gold], 0.45 * np.eye(3)[gold] + 0.55 * np.eye(3)[(gold + 1) % 3]
    shared = {
        "title": "",
        "seed": 1,
        "learning_rate": 1,
        "parameters": 1,
        "history": History([0.5], [1]),
    }
    fits = [
        FitResult(predicted=p.argmax(1), probabilities=p, **shared)
        for p in (sure, wavering, wavering)
    ]
    row = score_subset(dataset, encoded, fits).row
    assert (row["f1"], row["ensemble"]) == (1 / 3, 1)
    assert row["deviation"] == pytest.approx(statistics.stdev([1, 0, 0]))


def test_the_most_frequent_sense_is_training_s_and_falls_back_on_the_commonest():
    def examples(*senses):
        return [
            Example((), (Target((sense,), 0, lemma),), str(n))
            for n, (lemma, sense) in enumerate(senses)
        ]

    train = examples(*[("vol", "Act")] * 2, ("vol", "Event"), *[("roi", "Person")] * 3)
    test = examples(("vol", "Event"), ("vol", "Event"), ("vol", "Act"), ("reine", "Person"))
    items = score_baseline(Dataset(subset="", train=train, dev=[], test=test))
    assert items.correct.tolist() == [[False, False, True, True]]


def test_the_rate_and_the_epoch_are_chosen_on_dev_whatever_the_test_says(
    made, tmp_path, monkeypatch
):
    flue_made.shrink_presets(monkeypatch, learning_rates=(1e-9, 0.02, 1e-8))
    shutil.copytree(made / BOOKS, tmp_path / "books")
    reversed_ = [(text, 6 - stars) for text, stars in flue_made.reviews(56, 11)]
    flue_made.write_reviews(tmp_path / "books/test.review", reversed_)
    [row] = flue("cls", tmp_path / "books")["results"]
    [run] = row["runs"]
    assert (run["learning_rate"], run["dev_accuracy"]) == (0.02, 1)
    assert row["accuracy"] < 0.15


def test_the_best_epoch_is_tested_and_patience_ends_the_fit(made, monkeypatch):
    flue_made.shrink_presets(monkeypatch, epochs=30, patience=2, anneal=False)
    step, steps = Trainer.step, []

    def forget_after_three_epochs(trainer, samples, rate, number):
        steps.append(number)
        if number > 3 * 4:
            trainer.load_weights({name: 0 * w for name, w in trainer.copy_weights().items()})
        return step(trainer, samples, rate, number)

    monkeypatch.setattr(Trainer, "step", forget_after_three_epochs)
    monkeypatch.setattr(
        History, "best_epoch", property(lambda history: min(3, len(history.losses)))
    )
    [row] = flue("cls", made / BOOKS)["results"]
    assert (len(steps), row["runs"][0]["epoch"]) == (5 * 4, 3)
    assert row["accuracy"] > 0.95


def test_the_best_epoch_is_the_earliest_of_equals():
    history = History([0.5, 0.7, 0.6, 0.7, 0.7])
    assert (history.best_epoch, history.should_stop(PRESETS["paper"]["cls"])) == (2, False)
    assert replace(history, dev_accuracies=[*history.dev_accuracies, 0.6]).should_stop(
        PRESETS["paper"]["cls"]
    )


@pytest.fixture
def losses(monkeypatch):
    """Of every step taken. A checkpoint is always due, and step `stop_at` is a Ctrl-C."""

    class Losses(list):
        stop_at = None

    step, taken = Trainer.step, Losses()

    def watched(trainer, *arguments):
        if len(taken) == taken.stop_at:
            taken.stop_at = None
            raise KeyboardInterrupt
        taken.append(step(trainer, *arguments))
        return taken[-1]

    monkeypatch.setattr(Trainer, "step", watched)
    monkeypatch.setattr(checkpoints.Checkpoint, "is_due", True)
    flue_made.shrink_presets(monkeypatch, epochs=2, batch=32)  # 2 steps an epoch
    return taken


@pytest.mark.parametrize("model", [None, "random"])
def test_a_stopped_run_takes_the_very_steps_of_an_unbroken_one(made, cache, losses, model, caplog):
    caplog.set_level(logging.INFO)
    unbroken, expected = flue("cls", made / BOOKS, model, runs=2), losses.copy()
    losses.clear()
    losses.stop_at = 4 + 3  # the middle of the second run's second epoch
    with pytest.raises(KeyboardInterrupt):
        flue("cls", made / BOOKS, model, runs=2)
    for path in (kept := list(cache.rglob("*.npz"))):
        with np.load(path, allow_pickle=False) as arrays:
            assert all(arrays[name].dtype != object for name in arrays)
    assert len(kept) == 2
    assert [run["seed"] for run in unbroken["results"][0]["runs"]] == [1, 2]
    assert timeless(flue("cls", made / BOOKS, model, runs=2)) == timeless(unbroken)
    assert losses == expected
    assert "run 2 of 2: resuming in epoch 2." in caplog.text
    assert not any((cache / "flue").iterdir())


def test_a_damaged_checkpoint_is_trained_again(made, cache, losses, caplog):
    losses.stop_at = 3
    with pytest.raises(KeyboardInterrupt):
        flue("cls", made / BOOKS)
    [path] = cache.rglob("*.npz")
    path.write_bytes(path.read_bytes()[:999])
    flue("cls", made / BOOKS)
    assert (len(losses), losses[3:6]) == (3 + 4, losses[:3])
    assert "is damaged" in caplog.text


def test_it_works_without_a_cache_to_write_in(made, cache, caplog):
    cache.write_text("a file")
    assert flue("cls", made / BOOKS)["accuracy"] > 0.9
    assert "If stopped, this run must start again" in caplog.text


def test_two_models_of_one_name_keep_their_own_checkpoints(made, cache, losses):
    losses.stop_at = 3
    with pytest.raises(KeyboardInterrupt):
        flue("cls", made / BOOKS)
    flue("cls", made / BOOKS, flue_made.vectors(dim=8))
    flue("cls", made / BOOKS)
    assert len(losses) == 2 * 4


def test_a_gpu_that_fails_is_named_with_the_way_round_it():
    message = r"GPU failed: CUDA error: no kernel image\.\n.*CUDA_VISIBLE_DEVICES="
    with pytest.raises(MotvecError, match=message), torch_settings("cuda", 1):
        raise RuntimeError("CUDA error: no kernel image\nCUDA kernel errors might be reported")


def test_with_a_driver_too_old_for_pytorch_the_cpu_is_used(made, monkeypatch, caplog):
    """The driver then counts a GPU, on which CUDA cannot start."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    scores = flue("cls", made / BOOKS)
    assert (scores["device"], scores["accuracy"] > 0.9) == ("cpu", True)
    assert caplog.text.count("NVIDIA driver is too old") == 1


def test_the_caller_s_pytorch_is_left_as_it_was(made):
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    with torch.no_grad():
        flue("cls", made / BOOKS)
    assert (torch.equal(state, torch.get_rng_state()), torch.get_num_threads()) == (True, threads)
    assert np.float32(1e-30) * np.float32(1e-10) > 0


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("sst", {}, "'sst'. Choose from cls, pawsx, xnli, nsd"),
        ("cls", {"preset": "gpu"}, "'gpu'. Choose from cpu, paper"),
        ("cls", {"runs": 0}, "runs must be a whole number from 1 to 100, not 0"),
        ("cls", {"seed": -1}, "seed must be a whole number"),
        ("cls", {"model": "absent.vec"}, "absent.vec: no such model"),
    ],
)
def test_mistakes_are_named(made, task, options, message):
    with pytest.raises(MotvecError, match=message):
        flue(task, made, **options)


def test_without_pytorch_the_install_command_is_given(made, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    with pytest.raises(MotvecError, match=r"pip install .*\[flue\]"):
        flue("cls", made)


def test_the_command_says_that_data_is_a_stand_in(made, capsys, monkeypatch):
    flue_made.shrink_presets(monkeypatch, epochs=2, epoch_size=30)

    def run(*flags):
        with pytest.raises(SystemExit, match="0"):
            main(["flue", "pawsx", "random", "--data", str(made), "--threads", "1", *flags])
        return capsys.readouterr().out

    [row], text = json.loads(run("--json"))["results"], " ".join(run().split())
    assert f"Accuracy {row['accuracy']:.1%}" in text
    assert "Majority class 50.0%" in text
    assert "Trained on 60 of 80" in text
    assert f"not comparable with the paper's figures. {row['stand_in']}" in text
