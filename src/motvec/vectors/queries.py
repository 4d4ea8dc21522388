"""`Vectors`: a model, and the questions that it answers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motvec.errors import MotvecError, UnknownWordError, require_whole
from motvec.files.paths import AnyPath, user_path
from motvec.text.phrases import is_phrase
from motvec.text.spelling import normalize
from motvec.vectors.contents import Contents, Floats, row_norms, unit
from motvec.vectors.defaults import MAP_TOP, TOP, Format
from motvec.vectors.lookup import Lookup
from motvec.vectors.sentences import Sentences
from motvec.vectors.storage import folder
from motvec.vectors.storage.parts import describe

if TYPE_CHECKING:
    from motvec.vectors.maps import Map

_UNWRITABLE = re.compile(r"[\n\ud800-\udfff]")
_SAMPLE = 1 << 15


class Neighbour(NamedTuple):
    word: str
    score: float


class Vectors:
    """Word vectors. Words are found whatever their case, apostrophes and ligatures."""

    def __init__(
        self, words: Sequence[str], matrix: ArrayLike, *, counts: ArrayLike | None = None
    ) -> None:
        """Wrap distinct words, the most frequent first, and a row of numbers for each."""
        self._hold(_checked(list(words), matrix, counts))

    def _hold(self, contents: Contents) -> None:
        self._contents = contents
        self._lookup = Lookup(contents.words)
        self._sentences = Sentences(contents, self._lookup)

    @property
    def words(self) -> tuple[str, ...]:
        return self._words

    @property
    def matrix(self) -> Floats:
        """A read-only row of float32 for each of `words`. A shrunk model is expanded for it."""
        return _read_only(self._expanded)

    @property
    def counts(self) -> NDArray[np.int64] | None:
        """How often each of `words` stood in the training text, where that is known."""
        counts = self._contents.counts
        return None if counts is None else _read_only(counts)

    @property
    def dim(self) -> int:
        return int(self._contents.matrix.shape[1])

    def __len__(self) -> int:
        return len(self._contents.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._lookup.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        """A word's vector. An unseen word gets one from n-grams, a phrase from its words."""
        is_unseen = isinstance(word, str) and word.strip() and word not in self
        if is_unseen and (vector := self._built(word)) is not None:
            return vector
        return np.array(self._contents.matrix[self.index(word)])

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"

    def index(self, word: str) -> int:
        """The word's row. One outside the vocabulary raises UnknownWordError, with suggestions."""
        if not isinstance(word, str):
            raise TypeError(f"a word must be a str, not {type(word).__name__}")
        row = self._lookup.find(word)
        if row is None:
            raise UnknownWordError(word, self._lookup.suggest(word))
        return row

    def resolve(self, word: str) -> str:
        """The form under which the model holds a word: "cœur" for "Coeur"."""
        return self._contents.words[self.index(word)]

    def similarity(self, a: str, b: str) -> float:
        """The cosine of two words."""
        return float(np.clip(unit(self[a]) @ unit(self[b]), -1, 1))

    def similar(self, word: str, top: int = TOP) -> list[Neighbour]:
        """The words nearest by cosine, the word itself aside."""
        return self._nearest(self[word], top, but=[word])

    def analogy(self, a: str, b: str, c: str, top: int = TOP) -> list[Neighbour]:
        """A is to B as C is to what? The words nearest to B - A + C, those three aside."""
        unit_a, unit_b, unit_c = (unit(self[word]) for word in (a, b, c))
        return self._nearest(unit_b - unit_a + unit_c, top, but=[a, b, c])

    def map(self, word: str, top: int = MAP_TOP, clusters: int | None = None) -> "Map":
        """A map of the word's neighbours, in 8 clusters unless there are fewer words."""
        from motvec.vectors import maps

        return maps.draw(self, word, top, clusters)

    def embed(self, texts: str | Iterable[str]) -> Floats:
        """A vector of length 1 for a text, or a row for each text; zeros if no word is known."""
        if isinstance(texts, str):
            vector: Floats = self._sentences.embed([texts])[0]
            return vector
        return self._sentences.embed(texts)

    def coverage(self, texts: str | Iterable[str]) -> float:
        """The share of the texts' words that are in the vocabulary; n-grams do not count."""
        known = total = 0
        for text in [texts] if isinstance(texts, str) else texts:
            reading = self._sentences.read(text)
            known += reading.words - len(reading.unseen)
            total += reading.words
        return known / total if total else 0.0

    def info(self) -> dict[str, Any]:
        """Size, text settings and training record, as `motvec info --json` gives them."""
        return describe(self._contents)

    def save(
        self,
        path: AnyPath,
        *,
        format: Format = "motvec",
        overwrite: bool = False,
    ) -> None:
        """Write a model folder, or a file for other tools. Replacing a model needs `overwrite`."""
        if format == "motvec":
            folder.save(self._contents, user_path(path), overwrite=overwrite)
        else:
            from motvec.vectors.formats import writing

            writing.write(self._contents, user_path(path), format, overwrite=overwrite)

    def _built(self, typed: str) -> Floats | None:
        ngrams = self._contents.ngrams
        if is_phrase(typed):
            rows, unseen, _ = self._sentences.read(typed)
            if not rows or (unseen and not ngrams):
                return None
            vector: Floats = self.embed(typed) * self._contents.norms[rows].mean()
            return vector
        if not ngrams:
            return None
        [vector], [is_known] = ngrams.vectors([self._spelt(typed)])
        return np.array(vector) if is_known else None

    def _spelt(self, word: str) -> str:
        """A word as training would have written it."""
        tokenizer = self._contents.tokenizer
        if tokenizer and tokenizer.rules == "french":
            word = normalize(word, lowercase=tokenizer.lowercase)
        return word.strip()

    def _nearest(self, query: Floats, top: int, but: list[str]) -> list[Neighbour]:
        require_whole("top", top, 1)
        scores = self._contents.matrix @ unit(query)
        scores /= self._divisors
        left_out = list({row for typed in but for row in self._rows_of(typed)})
        scores[left_out] = -np.inf
        best = _highest(scores, min(top, len(self) - len(left_out)))
        cosines = np.clip(scores[best], -1, 1).tolist()
        return list(map(Neighbour, (self._contents.words[row] for row in best.tolist()), cosines))

    def _rows_of(self, typed: str) -> list[int]:
        if (row := self._lookup.find(typed)) is not None:
            return [row]
        return self._sentences.read(typed).rows if is_phrase(typed) else []

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return tuple(self._contents.words)

    @cached_property
    def _expanded(self) -> Floats:
        return self._contents.matrix[:]

    @cached_property
    def _divisors(self) -> Floats:
        norms = self._contents.norms
        return np.where(norms > 0, norms, np.float32(1))


def from_contents(contents: Contents) -> Vectors:
    """For motvec's own packages, as is `contents_of`: neither is part of the API."""
    vectors = Vectors.__new__(Vectors)
    vectors._hold(contents)
    return vectors


def contents_of(vectors: Vectors) -> Contents:
    return vectors._contents


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def _highest(scores: Floats, top: int) -> NDArray[np.intp]:
    """The places of the highest scores, in order. Ties go to the first, the more frequent word."""
    count = max(top, 1)
    bar = np.partition(scores[: count + _SAMPLE], -count)[-count]  # which few of the rest pass
    best = np.flatnonzero(scores >= bar)
    return best[np.argsort(-scores[best], kind="stable")[:top]]


def _checked(words: list[str], matrix: ArrayLike, counts: ArrayLike | None) -> Contents:
    try:
        rows = np.asarray(matrix, np.float32)
    except (ValueError, TypeError) as error:
        raise MotvecError(f"The matrix must be rows of numbers of one length: {error}") from error
    if rows.ndim != 2 or len(rows) != len(words) or rows.size == 0:
        raise MotvecError(f"{len(words):,} words need a row each; the matrix is {rows.shape}.")
    for word in words:
        if not isinstance(word, str) or not word or _UNWRITABLE.search(word):
            raise MotvecError(f"A word must be one line of valid text, not {word!r}.")
    if len(set(words)) != len(words):
        [(word, count)] = Counter(words).most_common(1)
        raise MotvecError(f"Words must be distinct, and {word!r} is given {count} times.")
    norms = row_norms(rows)
    if not np.isfinite(norms).all():
        raise MotvecError(f"The vector of {words[np.isfinite(norms).argmin()]!r} is not finite.")
    tally = None if counts is None else np.asarray(counts, np.int64)
    if tally is not None and (tally.shape != (len(words),) or tally.min() < 1):
        raise MotvecError(f"{len(words):,} words need a count of 1 or more each.")
    return Contents(words=words, matrix=rows, norms=norms, counts=tally)
