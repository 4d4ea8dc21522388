"""Score analogies exactly as gensim does, without a search of the vocabulary per question.

Questions share few words, so cosines are taken once per distinct word, and a question's scores
are sums of three rows of them. A question is wrong as soon as one word beats its answer, which
for most wrong ones happens among the first few thousand words.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec.evaluation.data.questions import Questions
from motvec.vectors.contents import Floats, slices, unit
from motvec.vectors.queries import Vectors

Flags = NDArray[np.bool_]

_CANDIDATES = 5  # gensim looks this far for a word that is not in the question
_WORDS_AT_ONCE = 2048
_QUESTIONS_AT_ONCE = 64  # their scores stay in the processor's cache
_QUESTIONS_PER_PASS = 1 << 15  # bounds the table of cosines, where questions share no words


@dataclass(frozen=True)
class Verdicts:
    answered: Flags  # all four words are in the vocabulary
    correct: Flags


def judge(vectors: Vectors, questions: Questions, restrict: int) -> Verdicts:
    """3CosAdd over the first `restrict` words. Case is folded, and nothing else."""
    matrix = vectors.matrix[:restrict]
    asked = {word.upper() for question in questions.questions for word in question}
    variants = defaultdict(list)  # the rows of each asked word, in all its cases
    for row, word in enumerate(vectors.words[:restrict]):
        if (folded := word.upper()) in asked:
            variants[folded].append(row)
    number = {word: place for place, word in enumerate(variants)}
    coded = np.array([[number.get(w.upper(), -1) for w in q] for q in questions.questions])
    answered: Flags = coded.min(axis=1) >= 0
    correct = np.zeros_like(answered)
    known = np.flatnonzero(answered)
    for part in slices(len(known), _QUESTIONS_PER_PASS):
        correct[known[part]] = _correct(matrix, list(variants.values()), coded[known[part]])
    return Verdicts(answered, correct)


def _correct(matrix: Floats, variants: list[list[int]], coded: NDArray[np.int64]) -> Flags:
    used, coded = np.unique(coded, return_inverse=True)
    width = max(len(variants[word]) for word in used)
    rows = np.array([variants[word] + [-1] * (width - len(variants[word])) for word in used])
    asked = unit(matrix[rows[:, 0]])  # a word's vector is that of its most frequent variant
    correct = np.zeros(len(coded), np.bool_)
    bars = np.zeros(len(coded), np.float32)
    for part in slices(len(coded), 1024):
        correct[part], bars[part] = _among_own_words(matrix, rows, asked, coded[part])
    for block in slices(len(matrix), _WORDS_AT_ONCE):
        cosines = asked @ unit(matrix[block]).T
        standing = np.flatnonzero(correct)
        own = rows[coded[standing]].reshape(len(standing), 4 * width) - block.start
        own[(own < 0) | (own >= cosines.shape[1])] = -1
        cosines = np.pad(cosines, ((0, 0), (0, 1)))  # column -1 takes the rows of other blocks
        for part in slices(len(standing), _QUESTIONS_AT_ONCE):
            chosen = standing[part]
            a, b, c, _ = coded[chosen].T
            scores = cosines[b]
            scores -= cosines[a]
            scores += cosines[c]
            np.put_along_axis(scores, own[part], -np.inf, axis=1)
            correct[chosen] = scores[:, :-1].max(axis=1) < bars[chosen]
    return correct


def _among_own_words(
    matrix: Floats, rows: NDArray[np.int64], asked: Floats, coded: NDArray[np.int64]
) -> tuple[Flags, Floats]:
    """Whether the answer wins among its question's own words, and the score to beat."""
    a, b, c, d = coded.T
    own = rows[coded]  # (questions, 4, variants)
    scores = np.einsum("qd,qwvd->qwv", asked[b] - asked[a] + asked[c], unit(matrix[own]))
    scores[own < 0] = -np.inf
    bars = scores[:, 3].max(axis=1)
    # Other cases of A, B and C are passed over, but each uses up one of the candidates.
    is_new = np.stack([np.ones(len(a), np.bool_), b != a, (c != a) & (c != b)], axis=1)
    passed = (scores[:, :3, 1:] > bars[:, None, None]) & is_new[:, :, None]
    wins = (passed.sum(axis=(1, 2)) < _CANDIDATES) & (d != a) & (d != b) & (d != c)
    return wins, bars


def scores(questions: Questions, verdicts: Verdicts, common: Flags) -> dict[str, Any]:
    """`common` marks the questions that every compared model answers."""
    sections = np.array(questions.sections)

    def tally(chosen: Flags) -> dict[str, Any]:
        total, answered, correct, shared, shared_correct = (
            int((chosen & flags).sum())
            for flags in (
                chosen,
                verdicts.answered,
                verdicts.correct,
                common,
                common & verdicts.correct,
            )
        )
        return {
            "questions": total,
            "answered": answered,
            "correct": correct,
            "coverage": answered / total,
            "accuracy": correct / answered if answered else 0.0,
            "accuracy_all": correct / total,
            "common": shared,
            "accuracy_common": shared_correct / shared if shared else 0.0,
        }

    return {
        "name": questions.name,
        **tally(np.ones(len(sections), np.bool_)),
        "sections": [
            {"name": name, **tally(sections == name)} for name in dict.fromkeys(questions.sections)
        ],
    }
