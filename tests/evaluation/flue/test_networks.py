from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

import flue_made
from motvec.evaluation.flue.batches import Texts, collate, epoch_batches
from motvec.evaluation.flue.data.reading import read_task
from motvec.evaluation.flue.devices import torch_settings
from motvec.evaluation.flue.encoding import Sample, Split, encode
from motvec.evaluation.flue.layers import BiLSTM, last_states
from motvec.evaluation.flue.networks import NETWORKS
from motvec.evaluation.flue.settings import PRESETS
from motvec.evaluation.flue.trainer import Trainer

TASKS = ["cls", "xnli", "nsd"]
SHAPES = [(task, preset) for task in TASKS for preset in ("cpu", "paper")]
CPU = "cpu"

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def one_thread():
    with torch_settings("cpu", 1):
        yield


def encoded_task(made, task, preset, dim=16, **changes):
    settings = replace(PRESETS[preset][task], **changes)
    return encode(task, read_task(task, made)[0], flue_made.vectors(dim=dim), settings, False)


def network_for(encoded):
    return NETWORKS[encoded.task](encoded)


def test_the_bilstm_is_pytorch_s_on_packed_sequences():
    ours, theirs = BiLSTM(5, 7), torch.nn.LSTM(5, 7, batch_first=True, bidirectional=True)
    reverse = {f"{name}_reverse": w for name, w in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | reverse)
    inputs, lengths = torch.randn(3, 6, 5), torch.tensor([2, 6, 1])
    mask = torch.arange(6) < lengths[:, None]
    packed, (finals, _) = theirs(pack_padded_sequence(inputs, lengths, True, enforce_sorted=False))
    states = ours(inputs, mask)
    torch.testing.assert_close(states[mask], pad_packed_sequence(packed, True)[0][mask])
    torch.testing.assert_close(last_states(states, mask), torch.cat([*finals], dim=1))


@pytest.mark.parametrize(("task", "preset"), SHAPES)
def test_batch_size_changes_no_prediction(made, task, preset):
    def probabilities(batch):
        encoded = encoded_task(made, task, preset, hidden=12, batch=batch)
        samples = encoded.test.samples[:11]
        test = Split(samples[:-1], encoded.test.labels[: samples[-1].first_target])
        filled = np.full((len(test.labels), encoded.classes), np.nan)
        Trainer(encoded, 1, CPU).predict(test, filled)
        return filled

    alone = probabilities(1)
    assert alone.std(axis=0).min() > 1e-4
    assert probabilities(7) == pytest.approx(alone, abs=1e-6)  # the last, short batch included


@pytest.mark.parametrize(("task", "preset"), SHAPES)
def test_padding_changes_no_prediction_even_if_it_holds_words(made, task, preset):
    encoded = encoded_task(made, task, preset, hidden=12)
    network, batch = network_for(encoded).eval(), collate(encoded.test.samples[1:2], CPU)
    longer = [
        Texts(
            torch.cat([ids, torch.full((1, 9), 3)], 1),
            torch.cat([mask, torch.zeros(1, 9).bool()], 1),
        )
        for ids, mask in batch.texts
    ]
    torch.testing.assert_close(network(batch._replace(texts=longer)), network(batch))


@pytest.mark.parametrize("task", TASKS)
def test_each_network_can_overfit_labels_drawn_at_random(made, task):
    calm = {"dropout": 0, "input_dropout": 0, "word_dropout": 0}
    encoded = encoded_task(made, task, "cpu", hidden=24, width=24, **calm)
    rng, sides = np.random.default_rng(0), len(encoded.train.samples[0].texts)
    samples = [Sample(tuple(rng.integers(1, 8, (sides, 6))), (0,), n) for n in range(24)]
    train = encoded.train._replace(samples=samples, labels=rng.integers(2, size=(24, 1)))
    trainer = Trainer(replace(encoded, train=train), 1, CPU)
    losses = [trainer.step(samples, 0.01, number) for number in range(1, 41)]
    assert losses[0] > 0.5 > 0.05 > losses[-1]
    assert train.is_correct(trainer.predict(train)).all()


def lstm(inputs):
    """Both directions: four gates of 1500, each with two matrices and two biases."""
    return 2 * 4 * 1500 * (inputs + 1500 + 2)


def linear(inputs, outputs):
    return inputs * outputs + outputs


ESIM = lstm(300) + linear(12_000, 1500) + lstm(1500) + linear(12_000, 1500)
LAYER = 4 * linear(300, 300) + linear(300, 3072) + linear(3072, 300) + 2 * 600  # two norms


@pytest.mark.parametrize(
    ("task", "parameters", "total"),
    [
        ("cls", lstm(300) + lstm(3000) + linear(3000, 3000) + linear(3000, 2), 84_657_002),
        ("xnli", ESIM + linear(1500, 3), 93_655_503),
        ("nsd", 6 * LAYER + 600 + linear(300, 3), 13_255_335),
    ],
)
def test_the_paper_s_networks_have_its_sizes(made, task, parameters, total):
    encoded = encoded_task(made, task, "paper", dim=300)
    with torch.device("meta"):  # allocates nothing
        network = network_for(encoded)
    assert sum(weights.numel() for weights in network.parameters()) == parameters == total


@pytest.mark.parametrize("task", TASKS)
def test_a_step_of_the_paper_s_networks_moves_every_weight(made, task):
    encoded = encoded_task(made, task, "paper", dim=12, hidden=8, dropout=0)
    trainer, samples = Trainer(encoded, 1, CPU), encoded.train.samples[:4]
    before = trainer.copy_weights()
    losses = [trainer.step(samples, encoded.settings.learning_rates[0], n) for n in (1, 2)]
    assert losses[1] < losses[0]
    assert trainer.parameter_count == sum(weights.size for weights in before.values())
    assert not any(np.array_equal(before[name], w) for name, w in trainer.copy_weights().items())


def test_the_paper_s_preset():
    cls, pawsx, xnli, nsd = PRESETS["paper"].values()
    assert (cls.tokens, cls.batch, cls.epochs, cls.patience) == (512, 64, 30, 4)
    assert (cls.learning_rates, nsd.learning_rates) == ((5e-5, 2e-5, 5e-6), (1e-4,))
    assert (pawsx, xnli.tokens, xnli.batch) == (xnli, 32, 32)
    assert (nsd.tokens, nsd.heads, nsd.epochs, nsd.runs) == (80, 12, 20, 8)


def test_vectors_whose_width_does_not_divide_by_twelve_heads(made):
    encoded = encoded_task(made, "nsd", "paper", dim=200, hidden=8)
    network, batch = network_for(encoded), collate(encoded.test.samples[:2], CPU)
    attention = network.layers[0].self_attn
    assert (attention.embed_dim, attention.num_heads) == (204, 12)
    assert network(batch).shape == (3, 3)


def test_the_tagger_knows_the_order_of_words(made):
    network = network_for(encoded_task(made, "nsd", "paper", hidden=8)).eval()
    samples = [Sample((np.array(ids),), (0,), 0) for ids in ([1, 2, 3], [1, 3, 2])]
    a, b = network(collate(samples, CPU))
    assert (a - b).abs().max() > 1e-4


@pytest.mark.parametrize("task", TASKS)
def test_every_tensor_follows_the_network_to_its_device(made, task):
    encoded, device = encoded_task(made, task, "cpu"), "meta"
    logits = network_for(encoded).to(device)(collate(encoded.train.samples[:4], device))
    assert logits.device.type == device


@pytest.mark.parametrize(
    ("vectors", "finetune", "moves"),
    [(flue_made.vectors(), False, False), (flue_made.vectors(), True, True), (None, False, True)],
)
def test_vectors_are_frozen_unless_random_or_fine_tuned(made, vectors, finetune, moves):
    encoded = encode("cls", read_task("cls", made)[0], vectors, PRESETS["cpu"]["cls"], finetune)
    trainer = Trainer(encoded, 1, CPU)
    before = trainer.network.words.table.detach().clone()
    trainer.step(encoded.train.samples[:16], 0.01, 1)
    assert torch.equal(before, trainer.network.words.table) != moves
    assert not trainer.network.words.table[0].any()  # padding
    assert torch.equal(before, Trainer(encoded, 1, CPU).network.words.table)  # for the next run


def test_an_epoch_mixes_a_file_sorted_by_label_and_shows_each_item_once():
    samples = [Sample((np.zeros(5 + n % 40), np.zeros(3)), (0,), n) for n in range(3010)]
    settings = PRESETS["paper"]["xnli"]
    first, second = (
        [[i.first_target for i in b] for b in epoch_batches(samples, settings, 1, e)]
        for e in (0, 1)
    )
    assert sorted(np.concatenate(first)) == list(range(3010))
    assert all(len({n // 1004 for n in batch}) > 1 for batch in first if len(batch) == 32)
    assert not {frozenset(batch) for batch in first} & {frozenset(batch) for batch in second}


def test_a_large_training_set_is_spread_over_epochs():
    samples = [Sample((np.zeros(4),), (0,), n) for n in range(250)]
    settings = replace(PRESETS["cpu"]["cls"], epoch_size=100)
    seen = [
        [i.first_target for b in epoch_batches(samples, settings, 1, e) for i in b]
        for e in range(3)
    ]
    assert [len(epoch) for epoch in seen] == [100] * 3
    assert len({*seen[0], *seen[1]}) == 200
    assert len(set(np.concatenate(seen))) == 250
