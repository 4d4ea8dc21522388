import numpy as np
import pytest
from scipy.stats import permutation_test, spearmanr

from motvec.evaluation.correlation import permutation_p_value, spearman

pytestmark = pytest.mark.slow  # importing SciPy


def test_the_coefficient_is_scipys_with_ties():
    xs, noise = np.random.default_rng(0).integers(10, size=(2, 200))
    assert spearman(xs, noise - xs) == pytest.approx(spearmanr(xs, noise - xs).statistic)
    assert spearman([], []) is spearman([1, 2, 3], [5, 5, 5]) is None


def test_the_p_value_is_exact_for_a_few_values():
    assert permutation_p_value([1, 2, 3, 4], [10, 20, 30, 90]) == pytest.approx(2 / 24)
    xs, ys = [1, 1, 1, 2, 3], [7, 5, 7, 7, 2]
    theirs = permutation_test(
        [xs], lambda order: spearmanr(order, ys).statistic, permutation_type="pairings"
    )
    assert permutation_p_value(xs, ys) == pytest.approx(theirs.pvalue)


def test_the_p_value_of_many_values_is_sampled_and_never_zero():
    xs, ys = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3], [2, 7, 1, 8, 2, 8, 1, 8, 2, 8]
    assert permutation_p_value(xs, ys) == pytest.approx(spearmanr(xs, ys).pvalue, abs=0.03)
    assert permutation_p_value(range(20), range(20)) == pytest.approx(2 / 40_321)
