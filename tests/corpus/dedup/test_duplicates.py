import json
import random

import numpy as np
import pytest

from archives_made import prose
from motvec.corpus import minhash, shards
from motvec.corpus.cache import extraction
from motvec.corpus.dedup import shuffle
from motvec.corpus.word_scan import scan


def rows(documents):
    return "".join(
        json.dumps({"url": name, "text": "\n".join(lines), "dump": "CC-MAIN"}) + "\n"
        for name, lines in documents
    ).encode()


def edited(lines, share, draw):
    """With this share of the words replaced."""
    words = "\n".join(lines).split(" ")
    for place in draw.sample(range(len(words)), round(share * len(words))):
        words[place] = draw.choice(["alors", "ensuite", "bientôt", "vraiment"])
    return " ".join(words).split("\n")


@pytest.mark.parametrize("size", [40, 3000])
@pytest.mark.parametrize("jaccard", [0, 0.2, 0.5, 0.8, 1])
@pytest.mark.slow
def test_signatures_agree_in_the_share_of_shingles_that_two_sets_share(size, jaccard):
    draw, shares = np.random.default_rng(0), []
    own = round(size * (1 - jaccard) / 2)
    for _ in range(100):
        union = draw.integers(2**32, size=size, dtype=np.uint32)
        one, other = minhash.signature(union[own:]), minhash.signature(union[: size - own])
        shares.append((one == other).mean())
    assert np.mean(shares) == pytest.approx(jaccard, abs=0.015)
    assert np.std(shares) <= 1.25 * (jaccard * (1 - jaccard) / minhash.HASHES) ** 0.5 + 0.002


def test_shingles_are_distinct_runs_of_three_words_whatever_their_typography():
    assert len(scan(["un deux trois un deux", "trois 4"]).shingles) == 4
    plain, dressed = scan(["l ete a 12 noel"]), scan(["« L’Été —", "a\u0300 12\u202f; Noël ! »"])
    assert plain.shingles.tolist() == dressed.shingles.tolist()
    assert len(set(scan(["national nationale nationales nationalisme"]).words)) == 4  # by length


def test_planted_copies_are_found_across_parts_shards_and_partitions(corpus_of, monkeypatch):
    monkeypatch.setattr(extraction, "PART_BYTES", 20_000)
    monkeypatch.setattr(shards, "SHARD_BYTES", 50_000)
    monkeypatch.setattr(shuffle, "PARTITION_KEYS", 1000)
    draw = random.Random(0)
    originals = [(f"original/{n}", prose(n)) for n in range(90)]
    others = [(f"edited/{n}", edited(prose(n), 0.03, draw)) for n in range(30)]
    others += [(f"longer/{n}", [*prose(n + 500, 1), *prose(n)]) for n in range(30, 60)]
    others += [(f"half/{n}", prose(n)[:6] + prose(n + 500, 6)) for n in range(60, 90)]
    draw.shuffle(others)
    corpus = corpus_of(rows(originals + others), assume_french=True)
    assert len(corpus.shards) > 3
    kept = [name for name, _ in originals + others if name.startswith(("original", "half"))]
    assert [document.url for document in corpus] == kept
    assert corpus.summary["dropped"] == {"near duplicate": 60}
    assert corpus.summary["dropped_lines"]["repeated"] == 30 * 6


def test_a_near_copy_goes_whole_and_takes_no_line_from_later_documents(corpus_of):
    [added] = prose(1, 1)
    content = rows([("a", prose(0)), ("b", [*prose(0), added]), ("c", [added, *prose(2)])])
    kept = {document.url: document.text.split("\n") for document in corpus_of(content)}
    assert kept == {"a": prose(0), "c": [added, *prose(2)]}
    kept = {d.url: d.text.split("\n") for d in corpus_of(content, keep_near_duplicates=True)}
    assert kept == {"a": prose(0), "b": [added], "c": prose(2)}


def test_exact_and_near_copies_have_reasons_of_their_own(corpus_of):
    shouted = [line.upper().replace(",", " ;") for line in prose(0)]
    content = rows([("a", prose(0)), ("b", prose(0)), ("c", shouted), ("d", shouted)])
    assert corpus_of(content).summary["dropped"] == {"near duplicate": 2, "duplicate": 1}


def test_short_texts_that_differ_by_a_word_both_stay(corpus_of):
    start = "La livraison a été rapide et je trouve que la qualité de ce produit est"
    assert len(corpus_of(rows([("a", [f"{start} bonne."]), ("b", [f"{start} mauvaise."])]))) == 2
