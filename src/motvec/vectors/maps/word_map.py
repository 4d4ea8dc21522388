"""`Map`, and how one is drawn from a model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from motvec.errors import FileError, MotvecError, require_whole
from motvec.files.atomic import atomic_write
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.contents import unit
from motvec.vectors.defaults import MAP_CLUSTERS, MAP_TOP, MAX_MAP_CLUSTERS, MAX_MAP_TOP
from motvec.vectors.maps import kmeans, labels, layout, svg, tsne
from motvec.vectors.maps.scene import compose

if TYPE_CHECKING:
    from motvec.vectors.queries import Vectors

_NAMING_WORDS = 3


class Centre(NamedTuple):
    word: str
    x: int
    y: int


class Point(NamedTuple):
    word: str
    x: int
    y: int
    cluster: int
    score: float  # the cosine with the centre


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Map:
    """A word's neighbours, the nearest first, in pixels from the top left corner.

    `clusters` has the central words of each cluster, the largest cluster first.
    """

    centre: Centre
    points: list[Point]
    clusters: list[list[str]]
    width: int
    height: int

    def save(self, path: AnyPath) -> None:
        """Write a picture, as SVG or PNG by the name's ending."""
        path = user_path(path)
        if (suffix := path.suffix.lower()) not in (".svg", ".png"):
            raise FileError(path, "a map's name must end in .svg or .png.")
        with atomic_write(path) as file:
            file.write(encode(self, suffix[1:]))

    def __repr__(self) -> str:
        sizes = f"{len(self.points):,} words, {len(self.clusters)} clusters"
        return f"<Map of {self.centre.word!r}: {sizes}>"

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        return encode(self, "svg").decode()


def draw(vectors: "Vectors", word: str, top: int = MAP_TOP, clusters: int | None = None) -> Map:
    """Map the `top` words nearest to a word. The same question always gives the same map."""
    count = cluster_count(vectors, word, top, clusters)
    neighbours = vectors.similar(word, top)
    words = [vectors.resolve(word) if word in vectors else word, *(n.word for n in neighbours)]
    rows = unit(np.stack([vectors[each] for each in words])).astype(np.float64)
    # Rounded, as t-SNE would make another map of the last digits, which vary with the threads.
    cosines = np.round(rows @ rows.T, 6)
    groups = kmeans.cluster(cosines[1:, 1:], count)
    places, (width, height) = layout.place(tsne.embed(cosines), labels.boxes(words))
    numbers = {member: number for number, group in enumerate(groups) for member in group}
    return Map(
        centre=Centre(words[0], *places[0]),
        points=[
            Point(neighbour.word, *places[rank + 1], numbers[rank], neighbour.score)
            for rank, neighbour in enumerate(neighbours)
        ],
        clusters=[[neighbours[rank].word for rank in group[:_NAMING_WORDS]] for group in groups],
        width=width,
        height=height,
    )


def cluster_count(vectors: "Vectors", word: str, top: int, clusters: int | None) -> int:
    """How many clusters the map will have. One that cannot be drawn is refused, at no cost."""
    require_whole("top", top, 1, MAX_MAP_TOP)
    vectors[word]  # an unknown word ends here
    points = min(top, len(vectors) - (word in vectors))
    if not points:
        raise MotvecError(f"The model has no other word than {word!r} to put on a map.")
    if clusters is None:
        return min(MAP_CLUSTERS, points)
    require_whole("clusters", clusters, 1, MAX_MAP_CLUSTERS)
    if clusters > points:
        raise MotvecError(
            f"More clusters ({clusters}) than points ({points}). Ask for {points} or fewer."
        )
    return clusters


def encode(drawn: Map, format: str) -> bytes:
    """The map's picture, as "svg" or "png"."""
    if format == "svg":
        return svg.encode(compose(drawn))
    from motvec.vectors.maps import png  # brings Matplotlib, which is slow to import

    return png.encode(compose(drawn))
