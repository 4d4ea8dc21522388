"""Retrieval: how high vectors, keywords and both rank each query's relevant documents."""

from typing import Any

import numpy as np

from motvec import progress
from motvec.evaluation.bootstrap import ItemScores, confidence_interval
from motvec.evaluation.data.beir import RetrievalSet
from motvec.tasks.defaults import MAX_QUERY_CHARACTERS
from motvec.tasks.search.building import build_index
from motvec.tasks.search.index import keyword_scores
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
    by_search, by_keywords = _of_index(vectors, data)
    return {
        "name": data.name,
        "split": data.split,
        "documents": len(documents),
        "queries": len(queries),
        "unjudged": data.unjudged,
        "coverage": vectors.coverage(data.queries),
        **_mean(ndcgs, data),
        "search": _mean(by_search, data),
        "bm25": _mean(by_keywords, data),
    }


def _of_index(vectors: Vectors, data: RetrievalSet) -> tuple[list[float], list[float]]:
    """Each query's nDCG by `search`, and by its keywords alone."""
    texts = {place: text for place, text in enumerate(data.documents) if text.strip()}
    index, places = build_index(vectors, texts), list(texts)
    by_search, by_keywords = [], []
    with progress.task(f"Searching {data.name}'s index", len(data.queries), "queries") as advance:
        for whole, gains in zip(data.queries, data.relevant, strict=True):
            query, scores = whole[:MAX_QUERY_CHARACTERS], np.full(len(data.documents), -1, "f4")
            for hit in index.search(query, 2 * _CUTOFF) if query.strip() else ():
                scores[int(hit.id)] = hit.score
            by_search.append(ndcg(scores, gains))
            scores[places] = keyword_scores(index, query)
            by_keywords.append(ndcg(scores, gains))
            advance(1)
    return by_search, by_keywords


def _mean(ndcgs: list[float], data: RetrievalSet) -> dict[str, Any]:
    # Queries about one document succeed or fail together.
    groups = [[str(max(gains, key=gains.__getitem__))] for gains in data.relevant]
    interval = confidence_interval(ItemScores.of([np.array(ndcgs)], groups))
    return {"ndcg_at_10": float(np.mean(ndcgs)), "interval": interval}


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
