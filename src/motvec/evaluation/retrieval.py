"""Retrieval: how high the cosine of sentence vectors ranks each query's relevant documents."""

from typing import Any

import numpy as np

from motvec.evaluation.bootstrap import ItemScores, confidence_interval
from motvec.evaluation.data.beir import RetrievalSet
from motvec.vectors.arrays import Floats, slices_with_progress
from motvec.vectors.queries import Vectors

_CUTOFF = 10
_BLOCK_SCORES = 1 << 23


def score_retrieval(vectors: Vectors, data: RetrievalSet) -> dict[str, Any]:
    documents, queries = vectors.embed(data.documents), vectors.embed(data.queries)
    ndcgs: list[float] = []
    size = max(1, _BLOCK_SCORES // len(documents))
    for part in slices_with_progress(f"Searching {data.name}", len(queries), size):
        ndcgs += map(ndcg, queries[part] @ documents.T, data.relevant[part])
    # Queries about one document succeed or fail together.
    groups = [[str(max(gains, key=gains.__getitem__))] for gains in data.relevant]
    return {
        "name": data.name,
        "split": data.split,
        "documents": len(documents),
        "queries": len(queries),
        "unjudged": data.unjudged,
        "coverage": vectors.coverage(data.queries),
        "ndcg_at_10": float(np.mean(ndcgs)),
        "interval": confidence_interval(ItemScores.of([np.array(ndcgs)], groups)),
    }


def ndcg(scores: Floats, gains: dict[int, float]) -> float:
    """Documents that tie share their places, so that the order of the corpus earns nothing."""
    discounts = 1 / np.log2(np.arange(_CUTOFF) + 2)
    scores, found = scores.round(6), 0.0
    for document, gain in gains.items():
        above = np.count_nonzero(scores > scores[document])
        tied = np.count_nonzero(scores == scores[document])
        found += gain * discounts[above : above + tied].sum() / tied
    best = sorted(gains.values(), reverse=True)[:_CUTOFF]
    return float(found / (best @ discounts[: len(best)]))
