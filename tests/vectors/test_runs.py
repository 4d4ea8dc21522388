import random

import pytest

from motvec.vectors.runs import RunNumbers


@pytest.mark.parametrize("slot_bits", [2, 18])
def test_runs_have_one_number_each_whatever_they_share(slot_bits, monkeypatch):
    monkeypatch.setattr("motvec.vectors.runs._SLOT_BITS", slot_bits)
    stems = ["", "\0", "a", "é", "\ud800", "huit1234", "anticonstitutio", "anticonstitutionnel"]
    runs = [stem + end for stem in stems for end in ("", "\0", "s", "x", "\n")]
    numbers, known, rng = RunNumbers(), [], random.Random(0)
    for count in (3, 3000, 10, 3000, 3000):
        chosen = rng.choices(runs, k=count)
        found, new = numbers.number(" ".join(chosen))
        known += new
        assert [known[number] for number in found] == chosen
    assert sorted(known) == sorted(set(runs))
