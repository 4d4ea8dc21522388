"""`convert`: a model in another format, with sentence vectors fitted if it has none."""

from motvec.files.paths import AnyPath
from motvec.vectors.defaults import Format
from motvec.vectors.loading import Model, as_vectors
from motvec.vectors.queries import Vectors, contents_of, from_contents


def convert(
    model: Model, output: AnyPath, *, format: Format = "motvec", overwrite: bool = False
) -> Vectors:
    """Save a model, and return what was saved. Its words' vectors do not change."""
    vectors = as_vectors(model)
    if format in ("motvec", "model2vec"):
        vectors = from_contents(contents_of(vectors).with_pooling())
    vectors.save(output, format=format, overwrite=overwrite)
    return vectors
