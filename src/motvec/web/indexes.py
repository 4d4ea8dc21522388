"""The indexes being served, by name."""

import os
from collections.abc import Iterable, Mapping

from motvec.files.paths import AnyPath, last_name, user_path
from motvec.tasks.search.index import Index, load_index
from motvec.web.models import free_name

AnyIndex = Index | AnyPath
Indexes = AnyIndex | Iterable[AnyIndex] | Mapping[str, AnyIndex]


def open_indexes(indexes: Indexes) -> dict[str, Index]:
    """A mapping gives the names. Otherwise each is named after its folder."""
    if isinstance(indexes, Mapping):
        named = list(indexes.items())
    else:
        given = [indexes] if isinstance(indexes, Index | str | os.PathLike) else indexes
        named = [("index" if isinstance(i, Index) else last_name(user_path(i)), i) for i in given]
    served: dict[str, Index] = {}
    for name, index in named:
        served[free_name(name, served)] = index if isinstance(index, Index) else load_index(index)
    return served
