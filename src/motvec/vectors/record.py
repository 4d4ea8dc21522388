"""How a model was trained: the `training` key of its manifest, and of `Vectors.info()`."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

Json = dict[str, Any]

UNDER_MIN_COUNT = "under the minimum count"


@dataclass(frozen=True, kw_only=True)
class MovedWord:
    word: str
    count: int  # in the domain's text
    similarity: float  # the cosine of its vectors before and after
    before: list[str]  # its nearest neighbours
    after: list[str]


@dataclass(frozen=True, kw_only=True)
class Adaptation:
    model: str  # the base model's name
    fingerprint: str  # of the base model
    training: "TrainingRecord | None"  # the base model's; None if another tool made it
    new_words: int  # they are the last rows of the model
    moved: list[MovedWord]

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        nested = {
            "training": TrainingRecord.from_json(base) if (base := stored["training"]) else None,
            "moved": [MovedWord(**_known(MovedWord, word)) for word in stored["moved"]],
        }
        return cls(**_known(cls, stored | nested))


@dataclass(frozen=True, kw_only=True)
class TrainingRecord:
    settings: Json  # `TrainingSettings` as the release that trained the model wrote them
    sources: list[str]
    corpus: str | None = None  # its fingerprint, where the text was one whole corpus
    fingerprint: str | None = None  # of the tokens that were trained on
    text_words: int
    trained_words: int
    dropped_words: dict[str, int]  # by reason
    losses: list[float]  # the mean of each epoch
    adaptation: Adaptation | None = None

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        adaptation = Adaptation.from_json(stored["adaptation"]) if stored["adaptation"] else None
        return cls(**_known(cls, stored | {"adaptation": adaptation}))

    def to_json(self) -> Json:
        return asdict(self)

    @property
    def terms(self) -> list[str]:
        """The user's terms. A pack hides them."""
        return list(self.settings["terms"] or ())

    @property
    def added_words(self) -> int:
        """By every adaptation so far. They are the model's last rows."""
        base = self.adaptation and self.adaptation.training
        own = self.adaptation.new_words if self.adaptation else 0
        return own + (base.added_words if base else 0)

    @property
    def may_have_phrases(self) -> bool:
        """If not, a word with an underscore is a name from the text, such as `max_words`."""
        if self.adaptation and (not (base := self.adaptation.training) or base.may_have_phrases):
            return True
        # A pack hides its terms, but joining them left fewer words than were read.
        counted = self.trained_words + self.dropped_words.get(UNDER_MIN_COUNT, 0)
        asked = self.settings.get("tokenized") or self.settings.get("phrases") or self.terms
        return bool(asked) or counted < self.text_words


@dataclass(frozen=True, kw_only=True)
class Distillation:
    teachers: list[str]
    sources: list[str]
    sentences: int  # about which they were asked
    fingerprint: str  # of the base model, the teachers and the text

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**_known(cls, stored))


def _known(record: type[Any], stored: Json) -> Json:
    """A later release may add keys."""
    return {field.name: stored[field.name] for field in fields(record) if field.name in stored}
