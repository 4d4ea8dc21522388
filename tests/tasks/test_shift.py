import numpy as np
import pytest

import motvec

WORDS = [f"mot{number}" for number in range(3000)]
COUNTS = 600_000 // np.arange(10, 3010)


def trained(meanings, dim, seed):
    """In axes of its own, with noise that grows as words get rarer."""
    draw = np.random.default_rng(seed)
    axes = np.linalg.qr(draw.normal(size=(dim, meanings.shape[1])))[0]
    noise = draw.normal(size=(len(WORDS), dim)) * 9 / np.sqrt(COUNTS)[:, None]
    return motvec.Vectors(WORDS, meanings @ axes.T + noise, counts=COUNTS)


MEANINGS = np.random.default_rng(0).normal(size=(3000, 30))


def test_planted_changes_come_first_whatever_the_axes():
    planted, changed = [5, 80, 700, 2000], MEANINGS.copy()
    changed[planted] = changed[planted[::-1]]
    first, second = trained(MEANINGS, 40, 1), trained(changed, 50, 2)
    found = motvec.shift(first, second, top=4)
    assert {each.word for each in found} == {WORDS[row] for row in planted}
    assert found[0].first == [word for word, _ in first.similar(found[0].word, 8)]
    assert found[0].second == [word for word, _ in second.similar(found[0].word, 8)]


def test_rare_words_do_not_rank_high_for_being_rare():
    found = motvec.shift(trained(MEANINGS, 40, 1), trained(MEANINGS, 40, 2), top=100)
    assert 20 <= sum(WORDS.index(each.word) >= 2000 for each in found) <= 50


def test_a_model_does_not_differ_from_itself():
    model = trained(MEANINGS, 40, 1)
    assert motvec.shift(model, model, top=1)[0].score == pytest.approx(0, abs=0.01)


def test_models_with_nothing_in_common_are_refused():
    with pytest.raises(motvec.MotvecError, match="share 0 words"):
        motvec.shift(trained(MEANINGS, 40, 1), motvec.Vectors(["chat"], [[1.0]]))
