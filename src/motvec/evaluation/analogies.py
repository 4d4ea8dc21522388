"""Score analogies exactly as gensim does, without a search of the vocabulary per question.

Questions share few words, so cosines are taken once per distinct word, and a question's scores
are sums of three rows of them. A question is wrong as soon as one word beats its answer, which
for most wrong ones happens among the first few thousand words.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motvec.evaluation.bootstrap import Mask
from motvec.evaluation.data.questions import Questions
from motvec.vectors.arrays import Floats, slices, unit
from motvec.vectors.queries import Vectors

_CANDIDATES = 5  # gensim looks this far for a word that is not in the question
_WORD_BLOCK = 2048
_QUESTION_BLOCK = 64  # their scores stay in the processor's cache
_QUESTIONS_PER_PASS = 1 << 15  # bounds the table of cosines, where questions share no words


class Answers(NamedTuple):
    answered: Mask  # all four words are in the vocabulary
    correct: Mask


def answer_questions(vectors: Vectors, questions: Questions, restrict: int) -> Answers:
    """3CosAdd over the first `restrict` words. Case is folded, and nothing else."""
    matrix = vectors.matrix[:restrict]
    asked = {word.upper() for question in questions.questions for word in question}
    variants = defaultdict(list)  # the rows of each asked word, in all its cases
    for row, word in enumerate(vectors.words[:restrict]):
        if (folded := word.upper()) in asked:
            variants[folded].append(row)
    word_ids = {word: index for index, word in enumerate(variants)}
    ids = np.array([[word_ids.get(w.upper(), -1) for w in q] for q in questions.questions])
    answered: Mask = ids.min(axis=1) >= 0
    correct = np.zeros_like(answered)
    known = np.flatnonzero(answered)
    for part in slices(len(known), _QUESTIONS_PER_PASS):
        correct[known[part]] = _is_correct(matrix, list(variants.values()), ids[known[part]])
    return Answers(answered, correct)


def _is_correct(matrix: Floats, variants: list[list[int]], ids: NDArray[np.int64]) -> Mask:
    used, ids = np.unique(ids, return_inverse=True)
    width = max(len(variants[word]) for word in used)
    rows = np.array([variants[word] + [-1] * (width - len(variants[word])) for word in used])
    asked = unit(matrix[rows[:, 0]])  # a word's vector is that of its most frequent variant
    correct = np.zeros(len(ids), np.bool_)
    answer_scores = np.zeros(len(ids), np.float32)
    for part in slices(len(ids), 1024):
        correct[part], answer_scores[part] = _among_own_words(matrix, rows, asked, ids[part])
    for block in slices(len(matrix), _WORD_BLOCK):
        cosines = asked @ unit(matrix[block]).T
        remaining = np.flatnonzero(correct)
        own = rows[ids[remaining]].reshape(len(remaining), 4 * width) - block.start
        own[(own < 0) | (own >= cosines.shape[1])] = -1
        cosines = np.pad(cosines, ((0, 0), (0, 1)))  # column -1 takes the rows of other blocks
        for part in slices(len(remaining), _QUESTION_BLOCK):
            chosen = remaining[part]
            a, b, c, _ = ids[chosen].T
            scores = cosines[b]
            scores -= cosines[a]
            scores += cosines[c]
            np.put_along_axis(scores, own[part], -np.inf, axis=1)
            correct[chosen] = scores[:, :-1].max(axis=1) < answer_scores[chosen]
    return correct


def _among_own_words(
    matrix: Floats, rows: NDArray[np.int64], asked: Floats, ids: NDArray[np.int64]
) -> tuple[Mask, Floats]:
    """Whether the answer wins among its question's own words, and the answer's score."""
    a, b, c, d = ids.T
    own = rows[ids]  # (questions, 4, variants)
    scores = np.einsum("qd,qwvd->qwv", asked[b] - asked[a] + asked[c], unit(matrix[own]))
    scores[own < 0] = -np.inf
    answer_scores = scores[:, 3].max(axis=1)
    # Other cases of A, B and C are skipped, but each uses up one of the candidates.
    is_new = np.stack([np.ones(len(a), np.bool_), b != a, (c != a) & (c != b)], axis=1)
    skipped = (scores[:, :3, 1:] > answer_scores[:, None, None]) & is_new[:, :, None]
    wins = (skipped.sum(axis=(1, 2)) < _CANDIDATES) & (d != a) & (d != b) & (d != c)
    return wins, answer_scores


def score_answers(questions: Questions, models: list[Answers]) -> list[dict[str, Any]]:
    """Each model's counts and accuracies, in all and by section."""
    common = np.logical_and.reduce([answers.answered for answers in models])
    names = np.array(questions.sections)
    sections = {name: names == name for name in dict.fromkeys(questions.sections)}

    def counts(answers: Answers, section: Mask) -> dict[str, Any]:
        masks = (section, answers.answered, answers.correct, common, common & answers.correct)
        total, answered, correct, shared, shared_correct = (int(m[section].sum()) for m in masks)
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

    return [
        {
            "name": questions.name,
            **counts(answers, np.ones_like(common)),
            "sections": [{"name": name, **counts(answers, m)} for name, m in sections.items()],
        }
        for answers in models
    ]
