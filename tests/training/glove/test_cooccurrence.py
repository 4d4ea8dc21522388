import tracemalloc
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import numpy as np
import pytest

from motvec import progress
from motvec.errors import FileError
from motvec.text.tokenizer import WHITESPACE
from motvec.training.glove import cooccurrence
from motvec.training.glove.cooccurrence import count_cooccurrences, stripes_for
from motvec.training.ids.encoding import encode
from motvec.training.settings import TrainingSettings
from motvec.training.sources import open_training_text
from motvec.training.vocabulary import choose_vocabulary

pytestmark = pytest.mark.slow

PLENTY = 1 << 28


@pytest.fixture
def prepare(tmp_path):
    with ExitStack() as stack:

        def prepare(lines, min_count=1):
            text = stack.enter_context(
                encode(open_training_text(lines), WHITESPACE, tmp_path / "ids")
            )
            return text, choose_vocabulary(text, TrainingSettings(min_count=min_count))

        yield prepare


def random_lines(count):
    random = np.random.default_rng(0)
    return [[f"mot{n}" for n in random.zipf(1.3, random.integers(40))] for _ in range(count)]


def by_words(counts, vocabulary):
    """The whole matrix, from the half that is kept."""
    found = {}
    for tile in np.flatnonzero(np.diff(counts.bounds)):
        stripes = divmod(tile, counts.stripes)
        for *places, count in counts.read(*counts.bounds[tile : tile + 2]).tolist():
            a, b = (vocabulary.words[row] for row in np.array(places) * counts.stripes + stripes)
            assert (a, b) not in found
            found[a, b] = found[b, a] = count
    return found


def plain_counts(lines, words, window):
    counts = Counter()
    for line in lines:
        known = [word for word in line if word in words]
        for i, word in enumerate(known):
            for j, context in enumerate(known):
                if 0 < abs(i - j) <= window:
                    counts[word, context] += 1 / abs(i - j)
    return counts


def test_a_case_worked_by_hand(prepare, tmp_path):
    text, vocabulary = prepare([["le", "chat", "gris", "voit", "le"], ["chat", "voit"]], 2)
    counts = count_cooccurrences(text, vocabulary, 3, 1, tmp_path, PLENTY)
    half = {("le", "chat"): 1.5, ("le", "voit"): 1.5, ("chat", "voit"): 2, ("le", "le"): 2 / 3}
    whole = half | {(b, a): count for (a, b), count in half.items()}
    assert by_words(counts, vocabulary) == pytest.approx(whole)


@pytest.mark.parametrize(("window", "lines"), [(1, 1500), (10, 1500), (1000, 150)])
def test_counts_are_the_plain_ones_whatever_the_limit_and_threads(
    window, lines, prepare, tmp_path, monkeypatch
):
    monkeypatch.setattr(cooccurrence, "MIN_STRIPE_WORDS", 32)
    lines = random_lines(lines)
    text, vocabulary = prepare(lines, 2)
    first, *others = (
        count_cooccurrences(text, vocabulary, window, threads, tmp_path / str(memory), memory)
        for threads, memory in [(1, PLENTY), (1, 1), (3, 1 << 20), (4, 1 << 40)]
    )
    assert first.stripes > 2
    expected = plain_counts(lines, set(vocabulary.words), window)
    assert by_words(first, vocabulary) == pytest.approx(expected, rel=1e-5)
    for other in others:
        assert other.path.read_bytes() == first.path.read_bytes()
        assert np.array_equal(other.bounds, first.bounds)


def test_a_count_grows_past_where_float32_would_stop(prepare, tmp_path):
    text, vocabulary = prepare([["oui", "non"] * 2000])
    text = replace(text, spans=np.tile(text.spans, (5000, 1)))
    counts = count_cooccurrences(text, vocabulary, 1, 2, tmp_path, PLENTY)
    assert by_words(counts, vocabulary)["oui", "non"] == 3999 * 5000 > 1 << 24


def test_memory_keeps_to_the_limit(prepare, tmp_path):
    text, vocabulary = prepare(random_lines(3000))
    count_cooccurrences(text, vocabulary, 10, 2, tmp_path, PLENTY)  # compiling takes memory too
    text, limit = replace(text, spans=np.tile(text.spans, (10, 1))), 1 << 22
    tracemalloc.start()
    try:
        count_cooccurrences(text, vocabulary, 10, 2, tmp_path, limit)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert limit / 4 < peak < limit  # the occurrences alone take ten times that


def test_only_the_counts_stay_even_after_a_killed_run(prepare, tmp_path):
    (tmp_path / "scratch/cooccurrence-runs").mkdir(parents=True)
    (tmp_path / "scratch/cooccurrence-runs/left").write_bytes(b"?")
    counts = count_cooccurrences(*prepare(random_lines(50)), 5, 2, tmp_path / "scratch", 1)
    assert list((tmp_path / "scratch").iterdir()) == [counts.path]


def test_counts_cut_short_are_refused(prepare, tmp_path):
    counts = count_cooccurrences(*prepare(random_lines(50)), 5, 1, tmp_path, PLENTY)
    counts.path.write_bytes(counts.path.read_bytes()[:-8])
    with pytest.raises(FileError, match="cut short"):
        counts.read(0, counts.bounds[-1])


def test_progress_reaches_its_totals(prepare, tmp_path):
    shown = {}

    @contextmanager
    def display(title, total, _):
        amounts = []
        yield amounts.append
        shown[title] = sum(amounts) / total

    text, vocabulary = prepare(random_lines(500), 2)
    with progress.shown_by(display):
        count_cooccurrences(text, vocabulary, 5, 2, tmp_path, 1)
    assert shown == {"Counting pairs": 1, "Merging pairs": 1}


def test_a_stripe_holds_at_most_2048_words():
    words = [2, 513, 108_392, 131_072, 131_073, 2_000_000]
    assert [stripes_for(size) for size in words] == [1, 2, 64, 64, 65, 977]
