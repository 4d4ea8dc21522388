import numpy as np
import pytest
from gensim.models import Word2Vec

import topics
from motvec import tokenize
from motvec.training.encoding import encode
from motvec.training.examples import draw_examples
from motvec.training.settings import Settings
from motvec.training.sources import open_material
from motvec.training.vocabulary import ONE, choose_vocabulary


def prepared(lines, folder, **options):
    settings = Settings(**options)
    with encode(open_material(lines), settings.tokenizer, folder) as encoded:
        vocabulary = choose_vocabulary(encoded, settings)
        ids, random = encoded.read(encoded.spans), np.random.default_rng(0)
    return vocabulary, *draw_examples(ids, vocabulary.tables, settings, random)


def test_windows_stay_in_their_line_and_lines_are_shuffled(tmp_path):
    lines = [" ".join(f"mot{line}x{place}" for place in range(9)) for line in range(200)]
    vocabulary, examples, seen = prepared(lines, tmp_path, min_count=1, sample=0, window=3)
    words = [vocabulary.words[row] for row in examples.words[: len(examples.first)]]
    found = [" ".join(words[start : start + 9]) for start in range(0, len(words), 9)]
    assert seen == 1800
    assert found != lines
    assert sorted(found) == sorted(lines)
    line_starts = np.arange(1800) // 9 * 9
    assert (examples.first >= line_starts).all()
    assert (examples.stop <= line_starts + 9).all()
    middles = np.arange(4, 1800, 9)
    reaches = middles - examples.first[middles]
    assert (examples.stop[middles] - 1 - middles == reaches).all()
    assert np.bincount(reaches) / 200 == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3], abs=0.08)


def test_rare_words_leave_no_gap_and_lone_words_are_no_targets(tmp_path):
    lines = ["chat rare1 rare2 chien", "chat rare3", "chien rare4"]
    vocabulary, examples, seen = prepared(lines, tmp_path, min_count=2, sample=0, window=1)
    assert (vocabulary.words, seen) == (["chat", "chien"], 4)
    assert (examples.first.tolist(), examples.stop.tolist()) == ([0, 0], [2, 2])


def test_subsampling_and_noise_are_gensims(tmp_path):
    lines = topics.sentences(20_000)
    vocabulary, examples, _ = prepared(lines, tmp_path, sample=0.01)
    peer = Word2Vec(vector_size=4, sample=0.01)
    peer.build_vocab([tokenize(line) for line in lines])
    order = [peer.wv.key_to_index[word] for word in vocabulary.words]
    keep = peer.wv.expandos["sample_int"][order] / ONE
    noise = np.diff(peer.cum_table, prepend=0)[order] / peer.cum_table[-1]

    assert len(order) == len(peer.wv)
    assert vocabulary.tables.keep / ONE == pytest.approx(keep, abs=1e-6)
    assert keep.min() < 0.5
    kept = np.bincount(examples.words[: len(examples.first)])
    assert kept / vocabulary.counts == pytest.approx(keep, abs=0.02)
    assert np.bincount(examples.noise) / len(examples.noise) == pytest.approx(noise, rel=0.08)
