"""`expand`: from seed words to a lexicon, with each word's inflections under one entry."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motvec.errors import MotvecError, require_whole
from motvec.files.paths import AnyPath, user_path
from motvec.files.table_writing import write_table
from motvec.tasks.defaults import EXPAND_TOP
from motvec.text.inflection import singulars
from motvec.vectors.arrays import Floats, ranking, unit
from motvec.vectors.loading import Model, as_vectors
from motvec.vectors.queries import Vectors, cosines, inflected_rows, read_query

COLUMNS = ("keep", "word", "forms", "seed", "score")

_AVOIDANCE = 0.5  # of its cosine with a word to avoid comes off a word's score


class Entry(NamedTuple):
    word: str
    forms: list[str]  # its other inflections
    seed: str  # the nearest
    score: float


@dataclass(frozen=True)
class Lexicon:
    seeds: list[Entry]
    entries: list[Entry]

    def save(self, path: AnyPath, *, overwrite: bool = False) -> None:
        """Write a sheet to review: CSV, or XLSX or TSV if it is named so."""
        rows = (
            ("yes", word, " ".join(forms), seed, round(score, 3))
            for word, forms, seed, score in self.seeds + self.entries
        )
        write_table(user_path(path), [COLUMNS, *rows], overwrite=overwrite)


def expand(
    model: Model,
    words: str | Iterable[str],
    *,
    avoid: str | Iterable[str] = (),
    top: int = EXPAND_TOP,
) -> Lexicon:
    """The words that are near the seeds, and nearer to one of them than to any word to avoid."""
    vectors = as_vectors(model)
    require_whole("top", top, 1)
    seeds, avoided = _by_name(vectors, words), _by_name(vectors, avoid)
    if not seeds:
        raise MotvecError("Give at least one seed word.")
    if both := seeds.keys() & avoided.keys():
        raise MotvecError(f"{min(both)!r} is both a seed and a word to avoid.")
    names, taken = list(seeds), {row for _, rows in (seeds | avoided).values() for row in rows}
    nearest, nearest_seed = _nearest(vectors, [vector for vector, _ in seeds.values()])
    centre = np.sum([unit(vector) for vector, _ in seeds.values()], axis=0)
    scores = (cosines(vectors, centre) + nearest) / 2
    if avoided:
        unwanted = _nearest(vectors, [vector for vector, _ in avoided.values()])[0]
        scores = np.where(unwanted < nearest, scores - _AVOIDANCE * unwanted.clip(0), -np.inf)

    def take_forms(word: str) -> list[str]:
        rows = sorted(inflected_rows(vectors, word) - taken)
        taken.update(rows)
        return [vectors.words[row] for row in rows]

    own = [Entry(name, take_forms(name), name, 1.0) for name in names]
    for name in avoided:
        take_forms(name)
    entries: list[Entry] = []
    for row in ranking(scores):
        if row not in taken and any(map(str.isalpha, word := vectors.words[row])):
            taken.add(row)
            forms = [word, *take_forms(word)]
            head = next((one for one in forms if one in singulars(word)), word)
            forms.remove(head)
            entries.append(Entry(head, forms, names[nearest_seed[row]], float(scores[row])))
            if len(entries) == top:
                break
    return Lexicon(own, entries)


def _by_name(vectors: Vectors, words: str | Iterable[str]) -> dict[str, tuple[Floats, set[int]]]:
    given = [words] if isinstance(words, str) else words
    return {name: (vector, rows) for name, vector, rows in (read_query(vectors, w) for w in given)}


def _nearest(vectors: Vectors, queries: list[Floats]) -> tuple[Floats, list[int]]:
    """For each word, its highest cosine with one of the queries, and which."""
    best, which = np.full(len(vectors), -np.inf, np.float32), np.zeros(len(vectors), int)
    for number, query in enumerate(queries):
        own = cosines(vectors, query)
        which[own > best] = number
        np.maximum(best, own, out=best)
    return best, which.tolist()
