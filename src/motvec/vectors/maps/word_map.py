"""`Map`: how one is computed, and how it is rendered."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from motvec import extras
from motvec.errors import FileError
from motvec.files.atomic import atomic_write
from motvec.files.paths import AnyPath, user_path
from motvec.vectors.maps import kmeans, labels, svg, tsne
from motvec.vectors.maps.layout import Centre, Layout, Point, place_labels

PNG_SCALE = 2  # image pixels per map pixel, for print and high-density screens

_WORDS_PER_CLUSTER_NAME = 3


class Map(Layout):
    """A word's neighbours, the nearest first, in pixels from the top left corner.

    `clusters` has the central words of each cluster, the largest cluster first.
    """

    def save(self, path: AnyPath) -> None:
        """Write a picture, as SVG or PNG by the file's extension."""
        path = user_path(path)
        if (suffix := path.suffix.lower()) not in (".svg", ".png"):
            raise FileError(path, "a map's name must end in .svg or .png.")
        with atomic_write(path) as file:
            file.write(render(self, suffix[1:]))

    def __repr__(self) -> str:
        sizes = f"{len(self.points):,} words, {len(self.clusters)} clusters"
        return f"<Map of {self.centre.word!r}: {sizes}>"

    def _repr_svg_(self) -> str:
        """What a notebook displays."""
        return render(self, "svg").decode()


def make_map(
    centre: str, neighbours: Sequence[tuple[str, float]], rows: NDArray[np.float32], clusters: int
) -> Map:
    """Deterministic. `rows` has unit vectors: the centre's, then one for each (word, cosine)."""
    words = [word for word, _ in neighbours]
    doubles = rows.astype(np.float64)
    # The last digits vary with BLAS's thread count, and t-SNE would amplify them.
    cosines = np.round(doubles @ doubles.T, 6)
    groups = kmeans.cluster(cosines[1:, 1:], clusters)
    cluster_of = {rank: cluster for cluster, group in enumerate(groups) for rank in group}
    positions, (width, height) = place_labels(tsne.embed(cosines), labels.boxes([centre, *words]))
    return Map(
        centre=Centre(centre, *positions[0]),
        points=[
            Point(word, *positions[rank + 1], cluster_of[rank], score)
            for rank, (word, score) in enumerate(neighbours)
        ],
        clusters=[[words[rank] for rank in group[:_WORDS_PER_CLUSTER_NAME]] for group in groups],
        width=width,
        height=height,
    )


def render(layout: Layout, format: str) -> bytes:
    """The bytes of an "svg" or "png" file."""
    if format == "svg":
        return svg.render(layout).encode()
    with extras.dependencies("Drawing a PNG map"):
        from resvg_py import svg_to_bytes

        font = files("fontpkg_arimo") / "files" / "Arimo[wght].ttf"  # the same on any machine
    return svg_to_bytes(
        svg.render(layout), zoom=PNG_SCALE, skip_system_fonts=True, font_files=[str(font)]
    )
