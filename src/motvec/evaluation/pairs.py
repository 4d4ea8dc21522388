"""Similarity of words or sentences: the rank correlation of cosines with people's ratings."""

from typing import Any

from motvec.evaluation.correlation import spearman, spearman_interval
from motvec.evaluation.data.word_pairs import Pairs
from motvec.vectors.queries import Vectors


def score_pairs(vectors: Vectors, pairs: Pairs) -> dict[str, Any]:
    known = [(a, b, rating) for a, b, rating in pairs.rated if a in vectors and b in vectors]
    # Rounded, so that pairs of a word with itself tie instead of ranking by rounding error.
    cosines = [round(vectors.similarity(a, b, exact=True), 6) for a, b, _ in known]
    rho = spearman([rating for _, _, rating in known], cosines)
    return {
        "name": pairs.name,
        "pairs": len(pairs.rated),
        "answered": len(known),
        "coverage": len(known) / len(pairs.rated),
        "spearman": rho,
        "interval": None if rho is None else spearman_interval(rho, len(known)),
    }


def score_sentence_pairs(vectors: Vectors, pairs: Pairs) -> dict[str, Any]:
    firsts, seconds, ratings = zip(*pairs.rated, strict=True)
    cosines = (vectors.embed(firsts) * vectors.embed(seconds)).sum(axis=1)
    rho = spearman(ratings, cosines.round(5).tolist())
    return {
        "name": pairs.name,
        "pairs": len(ratings),
        "coverage": vectors.coverage(firsts + seconds),
        "spearman": rho,
        "interval": None if rho is None else spearman_interval(rho, len(ratings)),
    }
