"""Word pairs: does the model rank them as people do?"""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motvec.errors import FileError
from motvec.evaluation.tables import read_rows
from motvec.vectors.queries import Vectors

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,2})?")
_Z_95 = 1.96


@dataclass(frozen=True)
class Pairs:
    name: str
    rated: list[tuple[str, str, float]]


def read_pairs(path: Path) -> Pairs:
    """Rows of two words and a score, after an optional id. Titles and a header are passed over."""
    rated: list[tuple[str, str, float]] = []
    width = None
    for line, fields in read_rows(path):
        is_rated = len(fields) >= 3 and _NUMBER.fullmatch(fields[-1])
        is_heading = not rated and not (len(fields) >= 3 and re.match(r"-?\d", fields[-1]))
        if fields[0].startswith("#") or (is_heading and not is_rated):
            continue
        width = width or len(fields)
        has_id = len(fields) == 4 and (not fields[0] or any(map(str.isdigit, fields[0])))
        if not is_rated or len(fields) != width or len(fields) - has_id != 3 or "" in fields[-3:]:
            found = " | ".join(fields)[:80]
            raise FileError(path, f"expected two words and a score, found {found!r}.", line)
        rated.append((fields[-3], fields[-2], float(fields[-1].replace(",", "."))))
    if not rated:
        raise FileError(path, "no row holds two words and a score.")
    return Pairs(path.name, rated)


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
