import math
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest

from motvec.evaluation.bootstrap import Marks, difference, holm, interval


def marks(*runs, group_size=1):
    return Marks.of(np.array(runs, bool), [[str(n // group_size)] for n in range(len(runs[0]))])


def width(ends):
    return ends[1] - ends[0]


def test_the_interval_is_the_binomial_one():
    margin = 1.96 * math.sqrt(0.8 * 0.2 / 2000)
    ends = interval(marks([1] * 1600 + [0] * 400))
    assert ends == pytest.approx([0.8 - margin, 0.8 + margin], abs=0.002)


def test_copies_of_an_item_count_as_one():
    right = np.repeat([1] * 300 + [0] * 200, 4)
    alone, grouped = interval(marks(right)), interval(marks(right, group_size=4))
    assert width(grouped) / width(alone) == pytest.approx(2, rel=0.1)


def test_an_analogy_stands_or_falls_with_both_its_pairs():
    chance, crossed = np.random.default_rng(0), list(permutations(range(30), 2))
    names = [(str(a), str(b)) for a, b in crossed]
    sets = [Marks.of([chance.normal(size=30)[crossed].sum(axis=1) > 0], names) for _ in range(300)]
    spread = np.std([each.accuracy for each in sets])
    widths = [width(interval(each)) for each in sets[:10]]
    assert np.mean(widths) == pytest.approx(2 * 1.96 * spread, rel=0.12)


def test_a_few_items_cannot_tell_two_models_apart():
    assert difference(marks([1, 1, 1]), marks([0, 0, 0])).p == binomtest(3, 3).pvalue
    assert difference(marks([1] * 50, group_size=50), marks([0] * 50, group_size=50)).p == 1


def test_runs_that_disagree_widen_the_interval():
    steady = marks(*[[1] * 700 + [0] * 300] * 4)
    erratic = marks(*[[1] * n + [0] * (1000 - n) for n in (500, 600, 800, 900)])
    assert steady.accuracy == erratic.accuracy == 0.7
    assert width(interval(erratic)) > 3 * width(interval(steady))


def test_the_paired_test_agrees_with_mcnemar_s():
    a = marks([1] * 60 + [0] * 40 + [1] * 900)
    b = marks([0] * 60 + [1] * 40 + [1] * 900)
    size, ends, p = difference(a, b)
    assert size == pytest.approx(0.02)
    assert ends == pytest.approx([0, 0.04], abs=0.003)
    assert p == pytest.approx(binomtest(60, 100).pvalue, abs=0.02)


def test_pairing_finds_a_gap_that_overlapping_intervals_hide():
    a, b = marks([1] * 520 + [0] * 480), marks([1] * 500 + [0] * 500)
    assert interval(a)[0] < interval(b)[1]
    assert difference(a, b).p < 0.001
    assert difference(a, a) == (0, [0, 0], 1)


def test_equal_models_are_told_apart_one_time_in_twenty():
    chance = np.random.default_rng(0)
    tests = [difference(*(marks(chance.random(200) < 0.7) for _ in "ab")) for _ in range(60)]
    assert sum(test.p < 0.05 for test in tests) <= 7
    assert np.median([test.p for test in tests]) == pytest.approx(0.5, abs=0.2)


def test_models_are_compared_on_the_items_that_count_for_both():
    a = marks([1, 1, 1, 0, 0]).among(np.array([1, 1, 1, 1, 0], bool))
    b = marks([0, 1, 0, 0, 1]).among(np.array([0, 1, 1, 1, 1], bool))
    assert (a.accuracy, b.accuracy, difference(a, b).size) == (0.75, 0.5, pytest.approx(1 / 3))
    nothing = a.among(np.zeros(5, bool))
    assert nothing.accuracy is interval(nothing) is difference(nothing, b) is None


def test_pooled_sets_keep_their_groups_apart():
    pooled = Marks.pooled([marks([1, 1, 0]), marks([0, 0])])
    assert (pooled.accuracy, len(np.unique(pooled.groups))) == (0.4, 5)


def test_holm_s_correction():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])
