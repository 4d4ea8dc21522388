"""Vectors made to fall into the topics' groups, with words that a page must not obey."""

import numpy as np

import motvec
from topics import TOPICS

HOSTILE = ["<script>", "=1+1", 'a"b', "<img/src=x/onerror=alert(1)>", "a,b&amp;$x$", "\x1b[31m"]
GROUPS = [*TOPICS.values(), HOSTILE]
ANALOGY = ["homme", "roi", "femme", "reine"]
SPELLINGS = ["côte", "côté", "cote", "coteau", "cœur", "carte_grise", "être", "état"]


def vectors(groups=GROUPS, seed=0):
    """Counts fall by 10 from 1,000. Each group has an axis, and the other words none."""
    chance = np.random.default_rng(seed)
    words = [*(word for group in groups for word in group), *ANALOGY, *SPELLINGS]
    rows = dict(zip(words, chance.normal(0, 0.06, (len(words), 48)), strict=True))
    for axis, group in enumerate(groups):
        for word in group:
            rows[word][axis] += 1
    for word, axes in zip(ANALOGY, [[10], [10, 12], [11], [11, 12]], strict=True):
        rows[word][axes] += 1
    return motvec.Vectors(words, list(rows.values()), counts=1000 - 10 * np.arange(len(words)))


def crowd(size=300, groups=6, seed=0):
    """`mot3_17` is of group 3. The words are of many lengths."""
    chance = np.random.default_rng(seed)
    words = [f"mot{n % groups}_{n}" + "w" * int(chance.integers(9)) for n in range(size)]
    matrix = chance.normal(0, 0.1, (size, 32))
    matrix[np.arange(size), np.arange(size) % groups] += 1
    return motvec.Vectors(["centre", *words], [matrix.mean(axis=0), *matrix])
