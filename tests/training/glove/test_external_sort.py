from collections import Counter

import numpy as np
import pytest

from motvec.training.glove import external_sort
from motvec.training.glove.external_sort import RunMerger, SortedRun
from motvec.workers.pool import Pool


@pytest.mark.parametrize("memory", [1, 5000, 1 << 30])
def test_uneven_runs_merge_into_exact_totals(memory, tmp_path, monkeypatch):
    monkeypatch.setattr(external_sort, "FAN_IN", 3)
    random, runs, totals = np.random.default_rng(0), RunMerger(tmp_path, Pool(), memory), Counter()
    for size in [0, 1, 300, 5, 0, 40, 2, 200, 7, 1, 90, 3, 60, 0]:
        keys = np.unique(random.integers(400, size=size)) + (1 << 53)
        entries = np.column_stack([keys, random.integers(1 << 58, size=len(keys))])
        totals.update(dict(entries.tolist()))
        runs.add(SortedRun.write([entries], tmp_path))
    assert len(list(tmp_path.iterdir())) == 4  # 14 is 112 in base 3
    size, (merged, batches) = runs.size, zip(*runs.drain(), strict=True)
    assert np.concatenate(batches).tolist() == sorted(map(list, totals.items()))
    assert sum(merged) == size
    assert not list(tmp_path.iterdir())
