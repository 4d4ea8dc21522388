"""What decides the vectors that a text gives. The defaults are gensim's, at 300 dimensions."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from motvec.errors import MotvecError, require_whole
from motvec.text.tokenizer import WHITESPACE, Tokenizer

Algorithm = Literal["cbow"]
Preset = Literal["paper-w5", "paper-w20"]

MAX_DIM = 2048  # the kernel is unrolled over a row
MAX_WINDOW = 1000
MAX_NEGATIVE = 100


class Options(TypedDict, total=False):
    """The keywords of `train` and `build`. None leaves a setting to the preset."""

    preset: Preset | None
    algorithm: Algorithm | None
    dim: int | None
    window: int | None
    min_count: int | None
    epochs: int | None
    negative: int | None
    learning_rate: float | None
    sample: float | None
    max_words: int | None
    seed: int | None
    tokenized: bool | None
    keep_case: bool | None


PRESETS: dict[Preset, Options] = {
    "paper-w5": {"window": 5, "min_count": 60},
    "paper-w20": {"window": 20, "min_count": 5},
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    preset: Preset | None = None
    algorithm: Algorithm = "cbow"
    dim: int = 300
    window: int = 5
    min_count: int = 5
    epochs: int = 5
    negative: int = 5
    learning_rate: float = 0.025
    sample: float = 1e-3
    max_words: int | None = None
    seed: int = 1
    tokenized: bool = False
    keep_case: bool = False

    @classmethod
    def of(cls, options: Options) -> "Settings":
        """The defaults, then the preset, then the options given."""
        for name in options.keys() - Options.__optional_keys__:
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"unknown setting {name!r}; the settings are {known}")
        given = {name: _plain(value) for name, value in options.items() if value is not None}
        return cls(**{**PRESETS.get(given.get("preset", ""), {}), **given})

    def __post_init__(self) -> None:
        if self.preset is not None:
            _require_one_of("preset", self.preset, get_args(Preset))
        _require_one_of("algorithm", self.algorithm, get_args(Algorithm))
        require_whole("dim", self.dim, 1, MAX_DIM)
        require_whole("window", self.window, 1, MAX_WINDOW)
        require_whole("min count", self.min_count, 1)
        require_whole("epochs", self.epochs, 1)
        require_whole("negative", self.negative, 1, MAX_NEGATIVE)
        require_whole("seed", self.seed, 0)
        if self.max_words is not None:
            require_whole("max words", self.max_words, 1)
        if not (type(self.learning_rate) in (int, float) and 0 < self.learning_rate < 1e6):
            raise MotvecError(
                f"learning rate must be above 0 and under a million, not {self.learning_rate!r}."
            )
        if not (type(self.sample) in (int, float) and 0 <= self.sample < 1):
            raise MotvecError(f"sample must be at least 0 and under 1, not {self.sample!r}.")
        for name in ("tokenized", "keep_case"):
            if type(value := getattr(self, name)) is not bool:
                raise MotvecError(f"{name} must be True or False, not {value!r}.")

    @property
    def untrained_loss(self) -> float:
        """That of a word and its noise, where every answer is one chance in two."""
        return (1 + self.negative) * math.log(2)

    @property
    def tokenizer(self) -> Tokenizer:
        return WHITESPACE if self.tokenized else Tokenizer(lowercase=not self.keep_case)


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's, which JSON can hold."""
    return value.item() if getattr(value, "shape", None) == () else value


def _require_one_of(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise MotvecError(f"Unknown {name} {value!r}. Choose from {', '.join(choices)}.")
