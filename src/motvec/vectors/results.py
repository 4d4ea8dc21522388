"""Answers as JSON, in the shapes that the command line and the HTTP API share."""

from typing import TYPE_CHECKING, Any

from motvec.errors import UnknownWordError

if TYPE_CHECKING:
    from motvec.vectors.maps import Map
    from motvec.vectors.queries import Neighbour, Vectors

Answer = dict[str, Any]


def query_read(vectors: "Vectors", *words: str) -> Answer:
    """The forms under which an answered query's words were found, and those that were not."""
    forms, unseen = [], []
    for word in words:
        try:
            forms.append(vectors.resolve(word))
        except UnknownWordError as unknown:
            forms.append(word)
            unseen.append({"word": word, "suggestions": unknown.suggestions})
    return {"query": forms, "unseen": unseen}


def of_neighbours(neighbours: list["Neighbour"]) -> Answer:
    return {"results": [neighbour._asdict() for neighbour in neighbours]}


def of_map(drawn: "Map") -> Answer:
    return {
        "centre": drawn.centre._asdict(),
        "points": [point._asdict() for point in drawn.points],
        "clusters": drawn.clusters,
        "width": drawn.width,
        "height": drawn.height,
    }
