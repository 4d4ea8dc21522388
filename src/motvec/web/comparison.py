"""A word's neighbours in two models, each with its rank and cosine in the other model."""

from typing import Any

from motvec.vectors.queries import Neighbour, Vectors
from motvec.vectors.results import query_json
from motvec.web.models import ServedModel


def compare(
    first: ServedModel, second: ServedModel, word: str, top: int, exact: bool
) -> dict[str, Any]:
    ours, theirs = (model.vectors.similar(word, top, exact=exact) for model in (first, second))
    [first_form], [second_form] = (
        query_json(model.vectors, word, exact=exact)["query"] for model in (first, second)
    )
    links = _links(ours, theirs, second.vectors)
    reverse = {index: origin for origin, index in links.items()}
    return {
        "shared": len(links),
        "models": [
            _side(first, second_form, ours, links, second.vectors),
            _side(second, first_form, theirs, reverse, first.vectors),
        ],
    }


def _links(ours: list[Neighbour], theirs: list[Neighbour], other: Vectors) -> dict[int, int]:
    """Match indices in our list to indices in theirs, one to one. `Lyon` matches `lyon`."""
    unmatched = {neighbour.word: index for index, neighbour in enumerate(theirs)}
    links = {
        index: unmatched.pop(word) for index, (word, _) in enumerate(ours) if word in unmatched
    }
    for index, (word, _) in enumerate(ours):
        if (
            index not in links
            and word in other
            and (form := other.resolve(word, exact=True)) in unmatched
        ):
            links[index] = unmatched.pop(form)
    return links


def _side(
    model: ServedModel,
    word: str,
    neighbours: list[Neighbour],
    links: dict[int, int],
    other: Vectors,
) -> dict[str, Any]:
    results = [
        {
            "word": near,
            "score": score,
            "other_place": links[index] + 1 if index in links else None,
            "other_score": other.similarity(word, near, exact=True) if near in other else None,
        }
        for index, (near, score) in enumerate(neighbours)
    ]
    return {"name": model.name, "results": results}
