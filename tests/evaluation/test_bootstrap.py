import math
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest

from motvec.evaluation.bootstrap import ItemScores, confidence_interval, holm, paired_test


def items(*runs, group_size=1):
    groups = [[str(n // group_size)] for n in range(len(runs[0]))]
    return ItemScores.of(np.array(runs, bool), groups)


def width(ends):
    return ends[1] - ends[0]


def test_the_interval_is_the_binomial_one():
    margin = 1.96 * math.sqrt(0.8 * 0.2 / 2000)
    ends = confidence_interval(items([1] * 1600 + [0] * 400))
    assert ends == pytest.approx([0.8 - margin, 0.8 + margin], abs=0.002)


def test_copies_of_an_item_count_as_one():
    right = np.repeat([1] * 300 + [0] * 200, 4)
    alone, grouped = (confidence_interval(items(right, group_size=size)) for size in (1, 4))
    assert width(grouped) / width(alone) == pytest.approx(2, rel=0.1)


def test_an_analogy_stands_or_falls_with_both_its_pairs():
    rng, crossed = np.random.default_rng(0), list(permutations(range(30), 2))
    names = [(str(a), str(b)) for a, b in crossed]
    sets = rng.normal(size=(300, 30))[:, crossed].sum(axis=2) > 0
    spread = sets.mean(axis=1).std()
    widths = [width(confidence_interval(ItemScores.of([each], names))) for each in sets[:10]]
    assert np.mean(widths) == pytest.approx(2 * 1.96 * spread, rel=0.12)


def test_a_few_items_cannot_tell_two_models_apart():
    assert paired_test(items([1, 1, 1]), items([0, 0, 0])).p == binomtest(3, 3).pvalue
    assert paired_test(items([1] * 50, group_size=50), items([0] * 50, group_size=50)).p == 1


def test_runs_that_disagree_widen_the_interval():
    steady = items(*[[1] * 700 + [0] * 300] * 4)
    erratic = items(*[[1] * n + [0] * (1000 - n) for n in (500, 600, 800, 900)])
    assert steady.accuracy == erratic.accuracy == 0.7
    assert width(confidence_interval(erratic)) > 3 * width(confidence_interval(steady))


def test_the_paired_test_agrees_with_mcnemar_s():
    a = items([1] * 60 + [0] * 40 + [1] * 900)
    b = items([0] * 60 + [1] * 40 + [1] * 900)
    size, ends, p = paired_test(a, b)
    assert size == pytest.approx(0.02)
    assert ends == pytest.approx([0, 0.04], abs=0.003)
    assert p == pytest.approx(binomtest(60, 100).pvalue, abs=0.02)


def test_pairing_finds_a_gap_that_overlapping_intervals_hide():
    a, b = items([1] * 520 + [0] * 480), items([1] * 500 + [0] * 500)
    assert confidence_interval(a)[0] < confidence_interval(b)[1]
    assert paired_test(a, b).p < 0.001
    assert paired_test(a, a) == (0, [0, 0], 1)


def test_equal_models_are_told_apart_one_time_in_twenty():
    rng = np.random.default_rng(0)
    tests = [paired_test(*(items(rng.random(200) < 0.7) for _ in "ab")) for _ in range(60)]
    assert sum(test.p < 0.05 for test in tests) <= 7
    assert np.median([test.p for test in tests]) == pytest.approx(0.5, abs=0.2)


def test_models_are_compared_on_the_items_that_count_for_both():
    a = items([1, 1, 1, 0, 0]).subset(np.array([1, 1, 1, 1, 0], bool))
    b = items([0, 1, 0, 0, 1]).subset(np.array([0, 1, 1, 1, 1], bool))
    assert (a.accuracy, b.accuracy, paired_test(a, b).difference) == (
        0.75,
        0.5,
        pytest.approx(1 / 3),
    )
    nothing = a.subset(np.zeros(5, bool))
    assert nothing.accuracy is confidence_interval(nothing) is paired_test(nothing, b) is None


def test_pooled_sets_keep_their_groups_apart():
    joined = ItemScores.concatenate([items([1, 1, 0]), items([0, 0])])
    assert (joined.accuracy, len(np.unique(joined.groups))) == (0.4, 5)


def test_holm_s_correction():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])
