"""Build BM25's inverted index a batch at a time, with no Python loop over the words."""

from array import array
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motvec.tasks.search.terms import keywords, stems
from motvec.text.spelling import fold_accents
from motvec.vectors.arrays import ranges
from motvec.vectors.runs import RunNumbers

K1, B = 1.2, 0.6
FULL_WEIGHT = np.iinfo(np.uint16).max  # stands for a saturated frequency, which is 1

_MAX_RUNS = 500_000  # that are remembered


class PostingsBuilder:
    def __init__(self) -> None:
        self._words: dict[str, int] = {}
        self._stems: dict[str, int] = {}
        self._term_of = array("i")  # by word
        self._forget_runs()
        # Each batch's distinct terms, their numbers of passages, those passages, and the counts.
        self._batches: list[tuple[NDArray[Any], ...]] = []
        self._lengths: list[NDArray[np.intp]] = []

    def _forget_runs(self) -> None:
        """Run r has the terms `_run_terms[_starts[r] : _starts[r + 1]]`."""
        self._runs, self._starts, self._run_terms = RunNumbers(), array("i", [0]), array("i")

    def add(self, passages: list[str]) -> None:
        """A batch of under 65,536 passages."""
        if len(self._runs) > _MAX_RUNS:
            self._forget_runs()
        texts = [passage.replace("\n", " ") for passage in passages]
        runs, new = self._runs.number(" ".join(texts))
        self._learn(new)
        starts, stops = (np.asarray(self._starts)[runs + shift] for shift in (0, 1))
        sizes = stops - starts
        terms = np.asarray(self._run_terms)[ranges(starts, sizes)]
        owners = np.arange(len(texts)).repeat([1 + text.count(" ") for text in texts]).repeat(sizes)
        pairs, counts = np.unique(terms.astype(np.int64) << 16 | owners, return_counts=True)
        distinct, frequencies = np.unique((pairs >> 16).astype(np.int32), return_counts=True)
        small = counts.clip(max=255).astype(np.uint8)
        self._batches.append((distinct, frequencies.astype(np.int32), pairs.astype("u2"), small))
        self._lengths.append(np.bincount(owners, minlength=len(texts)))

    def _learn(self, runs: list[str]) -> None:
        words: list[str] = []
        for run in fold_accents("\n".join(runs)).split("\n") if runs else ():
            words += keywords(run)
            self._starts.append(len(self._run_terms) + len(words))
        new = [word for word in dict.fromkeys(words) if word not in self._words]
        self._words.update(zip(new, count(len(self._words)), strict=False))
        self._term_of.extend(self._stems.setdefault(stem, len(self._stems)) for stem in stems(new))
        self._run_terms.extend(self._term_of[self._words[word]] for word in words)

    def parts(self) -> Iterator[tuple[str, bytes | NDArray[Any]]]:
        """What `Keywords` reads. The batches are used up."""
        self._forget_runs()
        frequencies = np.zeros(len(self._stems), np.int64)
        for terms, sizes, *_ in self._batches:
            frequencies[terms] += sizes
        ends = np.cumsum(frequencies)
        passages, weights = (np.empty(frequencies.sum(), kind) for kind in (np.int32, np.uint16))
        mean_length = max(1.0, np.concatenate(self._lengths).mean())
        free, first = ends - frequencies, 0
        for lengths in self._lengths:
            terms, sizes, owners, counts = self._batches.pop(0)
            places = ranges(free[terms], sizes)
            damping = K1 * (1 - B + B * lengths / mean_length)
            passages[places] = owners.astype(np.int32) + first
            weights[places] = np.ceil(counts / (counts + damping[owners]) * FULL_WEIGHT)
            free[terms] += sizes
            first += len(lengths)
        order = np.argsort(-frequencies[self._term_of], kind="stable")  # a slip finds the commonest
        words = list(self._words)
        yield "words", "\n".join([words[at] for at in order.tolist()]).encode()
        yield "word_terms", np.asarray(self._term_of)[order]
        yield "stems", "\n".join(self._stems).encode()
        yield "posting_ends", ends
        yield "posting_passages", passages
        yield "posting_weights", weights
