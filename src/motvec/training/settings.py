"""The training settings. Their defaults are gensim's, at 300 dimensions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from motvec.errors import MotvecError, require_number, require_one_of, require_whole
from motvec.files.paths import AnyPath
from motvec.text.tokenizer import WHITESPACE, Tokenizer

TEACHER = "ibm-granite/granite-embedding-107m-multilingual"
SENTENCES = 48_000  # that a teacher is asked about

Algorithm = Literal["cbow", "skipgram", "glove"]
Preset = Literal["best", "fast", "paper-w5", "paper-w20"]

MAX_DIM = 2048  # parts of the kernels are unrolled over a row
MAX_WINDOW = 1000
MAX_NEGATIVE = 100
MAX_NGRAM = 20


class TrainingOptions(TypedDict, total=False):
    """The keywords of `train` and `build`. None leaves a setting to the preset."""

    preset: Preset | None
    algorithm: Algorithm | None
    dim: int | None
    window: int | None
    min_count: int | None
    epochs: int | None
    negative: int | None
    ngrams: str | tuple[int, int] | Literal[False] | None
    positions: bool | None
    refine: bool | None
    learning_rate: float | None
    sample: float | None
    noise_power: float | None
    phrases: bool | None
    terms: AnyPath | Iterable[str] | None
    max_words: int | None
    seed: int | None
    tokenized: bool | None
    keep_case: bool | None


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    preset: Preset | None = None
    algorithm: Algorithm = "cbow"
    dim: int = 300
    window: int = 5
    min_count: int = 5
    epochs: int = 5
    negative: int = 5
    ngrams: tuple[int, int] | None = None
    positions: bool = False
    refine: bool = False
    learning_rate: float = 0.025
    sample: float = 1e-3
    noise_power: float = 0.75
    phrases: bool = False
    terms: tuple[str, ...] = ()
    max_words: int | None = None
    seed: int = 1
    tokenized: bool = False
    keep_case: bool = False

    def __post_init__(self) -> None:
        if self.preset is not None:
            require_one_of("preset", self.preset, get_args(Preset))
        require_one_of("algorithm", self.algorithm, get_args(Algorithm))
        require_whole("dim", self.dim, 1, MAX_DIM)
        require_whole("window", self.window, 1, MAX_WINDOW)
        require_whole("min count", self.min_count, 1)
        require_whole("epochs", self.epochs, 1)
        require_whole("negative", self.negative, 1, MAX_NEGATIVE)
        require_whole("seed", self.seed, 0)
        if self.max_words is not None:
            require_whole("max words", self.max_words, 1)
        require_number(
            "learning rate",
            self.learning_rate,
            "above 0 and under a million",
            lambda x: 0 < x < 1e6,
        )
        require_number("sample", self.sample, "at least 0 and under 1", lambda x: 0 <= x < 1)
        require_number("noise power", self.noise_power, "from 0 to 1", lambda x: 0 <= x <= 1)
        for name in ("positions", "refine", "phrases", "tokenized", "keep_case"):
            if type(value := getattr(self, name)) is not bool:
                raise MotvecError(f"{name} must be True or False, not {value!r}.")
        if self.positions and self.algorithm != "cbow":
            raise MotvecError(f"Position weights are for cbow, not for {self.algorithm}.")
        if self.trained_ngrams and self.algorithm == "glove":
            raise MotvecError("GloVe does not train n-grams. Add --refine to fit them afterwards.")

    @property
    def trained_ngrams(self) -> tuple[int, int] | None:
        """The n-gram lengths to train as in fastText. With `refine` they are fitted afterwards."""
        return None if self.refine else self.ngrams

    @property
    def tokenizer(self) -> Tokenizer:
        return WHITESPACE if self.tokenized else Tokenizer(lowercase=not self.keep_case)


def ngram_lengths(given: object) -> tuple[int, int] | None:
    """From "3-6", "5" or (3, 6). "none", 0 and False stand for no n-grams."""
    text = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given).strip()
    if text.lower() in ("none", "false", "0", "0-0"):
        return None
    if found := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", text):
        shortest, longest = int(found[1]), int(found[2] or found[1])
        if 1 <= shortest <= longest <= MAX_NGRAM:
            return shortest, longest
    raise MotvecError(
        f"ngrams must be lengths from 1 to {MAX_NGRAM}, such as 3-6, or none; not {given!r}."
    )
