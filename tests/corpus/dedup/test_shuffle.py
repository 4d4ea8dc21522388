from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motvec.corpus.dedup.shuffle import Shuffle, group_and_number, places_in

KEYS = st.sampled_from([0, 1, 2**62, 2**63 - 1, 2**63, 2**64 // 3, 2**64 - 1])


@given(st.lists(st.lists(KEYS), min_size=1, max_size=4), st.integers(1, 5))
@pytest.mark.slow
def test_files_agree_with_a_dictionary_in_memory(groups, partitions):
    firsts = {}
    expected = [
        [firsts.setdefault(key, (group, number)) for number, key in enumerate(keys)]
        for group, keys in enumerate(groups)
    ]
    with TemporaryDirectory() as folder:
        shuffle = Shuffle(Path(folder), len(groups), partitions)
        for group, keys in enumerate(groups):
            shuffle.emit(group, np.array(keys, np.uint64), places_in(group, np.arange(len(keys))))
        for partition in reversed(range(partitions)):
            shuffle.reduce(partition)
        found = [shuffle.earliest(group).tolist() for group in range(len(groups))]
    assert [list(map(group_and_number, places)) for places in found] == expected
