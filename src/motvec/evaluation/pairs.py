"""Word pairs: does the model rank them as people do?"""

import math
from typing import Any

from motvec.evaluation.data.word_pairs import Pairs
from motvec.vectors.queries import Vectors

_Z_95 = 1.96


def score_pairs(vectors: Vectors, pairs: Pairs) -> dict[str, Any]:
    """Spearman's coefficient on the known pairs; None where it is not defined."""
    from scipy.stats import spearmanr  # a second to import, which analogies alone need not pay

    known = [(a, b, rating) for a, b, rating in pairs.rated if a in vectors and b in vectors]
    ratings = [rating for _, _, rating in known]
    # Rounded, so that pairs of a word with itself tie instead of ranking by rounding error.
    cosines = [round(vectors.similarity(a, b), 6) for a, b, _ in known]
    is_defined = len(set(ratings)) > 1 and len(set(cosines)) > 1
    spearman = float(spearmanr(ratings, cosines).statistic) if is_defined else None
    return {
        "name": pairs.name,
        "pairs": len(pairs.rated),
        "answered": len(known),
        "coverage": len(known) / len(pairs.rated),
        "spearman": spearman,
        "interval": None if spearman is None else _interval(spearman, len(known)),
    }


def _interval(spearman: float, count: int) -> list[float]:
    """95%, by Fisher's transform with Bonett and Wright's (2000) standard error."""
    if count <= 3:
        return [-1.0, 1.0]
    centre = math.atanh(max(-1 + 1e-12, min(spearman, 1 - 1e-12)))
    margin = _Z_95 * math.sqrt((1 + spearman**2 / 2) / (count - 3))
    return [math.tanh(centre - margin), math.tanh(centre + margin)]
