"""What was dropped: a count for each reason, and a sample for the user to read."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from xxhash import xxh3_64_intdigest

from motvec.corpus.filters.masking import masked
from motvec.corpus.records import Drop

SAMPLES = 20  # for each reason
SAMPLE_CHARACTERS = 400

_MARGIN = 200  # kept until the masking, so that a cut cannot leave half of an address unmasked
# The text of such a record is only its status or type, which many share.
_KNOWN_BY_PLACE = {Drop.REVISIT, Drop.REDIRECT, Drop.HTTP_ERROR, Drop.NOT_TEXT, Drop.DAMAGED}
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


@dataclass
class DropLog:
    """A sample is the distinct texts with the least hashes, however the work was shared out."""

    counts: Counter[str] = field(default_factory=Counter)
    samples: dict[str, dict[int, tuple[str, str]]] = field(default_factory=dict)  # where, and what

    def add(self, reason: Drop, where: str, text: str = "") -> None:
        self.counts[reason] += 1
        text = text[: SAMPLE_CHARACTERS + _MARGIN]
        key = where + text if reason in _KNOWN_BY_PLACE or not text.strip() else text
        self._keep_sample(reason, xxh3_64_intdigest(key.encode(errors="replace")), (where, text))

    def update(self, other: "DropLog") -> None:
        self.counts.update(other.counts)
        for reason, samples in other.samples.items():
            for rank, sample in samples.items():
                self._keep_sample(reason, rank, sample)

    def by_reason(self) -> dict[str, int]:
        return {reason.value: self.counts[reason] for reason in Drop if self.counts[reason]}

    def to_json(self) -> dict[str, Any]:
        """With the samples masked, so that no contact reaches even the cache."""
        return {
            reason: [count, [(rank, *map(_shown, s)) for rank, s in self._ranked(reason)]]
            for reason, count in self.by_reason().items()
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "DropLog":
        return cls(
            Counter({reason: count for reason, (count, _) in stored.items()}),
            {
                reason: {rank: (where, text) for rank, where, text in samples}
                for reason, (_, samples) in stored.items()
            },
        )

    def report(self, unit: str) -> Iterator[str]:
        for reason, (count, samples) in self.to_json().items():
            yield f"== {reason}: {count:,} {unit}{'s' * (count > 1)} ==\n\n"
            for _, where, text in samples:
                yield f"{where}\n    {text}\n\n" if text else f"{where}\n\n"

    def _ranked(self, reason: str) -> list[tuple[int, tuple[str, str]]]:
        return sorted(self.samples.get(reason, {}).items())

    def _keep_sample(self, reason: str, rank: int, sample: tuple[str, str]) -> None:
        samples = self.samples.setdefault(reason, {})
        samples.setdefault(rank, sample)
        if len(samples) > SAMPLES:
            del samples[max(samples)]


def _shown(text: str) -> str:
    text = _UNPRINTABLE.sub(" ", masked(text)).strip()
    return text if len(text) <= SAMPLE_CHARACTERS else text[: SAMPLE_CHARACTERS - 1] + "…"
