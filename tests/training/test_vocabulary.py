import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motvec.training.vocabulary import alias_table, noise_distribution


@given(st.lists(st.integers(1, 5) | st.integers(1, 10**10), min_size=2, max_size=60))
@pytest.mark.slow
def test_alias_table_gives_each_word_its_share(counts):
    shares = noise_distribution(np.array(sorted(counts, reverse=True)), 0.75)
    chances, others = alias_table(shares).T
    drawn = chances / 2**32 + np.bincount(others, 1 - chances / 2**32, len(counts))
    assert drawn / len(counts) == pytest.approx(shares, abs=1e-8)
