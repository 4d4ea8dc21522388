"""Query results as JSON, in the shapes that the command line and the HTTP API share."""

from typing import TYPE_CHECKING, Any

from motvec.errors import UnknownWordError

if TYPE_CHECKING:
    from motvec.vectors.maps import Map
    from motvec.vectors.queries import Neighbour, Vectors

Json = dict[str, Any]


def query_json(vectors: "Vectors", *words: str, exact: bool = False) -> Json:
    """The vocabulary's form of each word, and suggestions for those that are out of vocabulary."""
    forms, unseen = [], []
    for word in words:
        try:
            forms.append(vectors.resolve(word, exact=exact))
        except UnknownWordError as unknown:
            forms.append(word)
            unseen.append({"word": word, "suggestions": unknown.suggestions})
    return {"query": forms, "unseen": unseen}


def neighbours_json(neighbours: list["Neighbour"]) -> Json:
    return {"results": [neighbour._asdict() for neighbour in neighbours]}


def map_json(word_map: "Map") -> Json:
    points = [point._asdict() for point in word_map.points]
    return vars(word_map) | {"centre": word_map.centre._asdict(), "points": points}
