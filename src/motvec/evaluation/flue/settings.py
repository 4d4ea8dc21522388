"""The tasks and their presets. The command line reads this before NumPy or PyTorch is imported."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self, get_args

from motvec.errors import MotvecError, require_whole
from motvec.workers.pool import worker_count

TaskName = Literal["cls", "pawsx", "xnli", "nsd"]
Preset = Literal["cpu", "paper"]

TASKS: tuple[TaskName, ...] = get_args(TaskName)
ANALOGY = "analogy"  # the benchmark's fifth task, which trains nothing
TITLES = {ANALOGY: "Analogies", "cls": "CLS", "pawsx": "PAWS-X", "xnli": "XNLI", "nsd": "NSD"}
BASELINES = dict.fromkeys(TASKS, "majority class") | {"nsd": "most frequent sense"}
PRESET: Preset = "cpu"
SEED = 1
RANDOM = "random"  # the baseline, given in place of a model
RANDOM_DIM = 300
MAX_RUNS = 100


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the paper's."""

    tokens: int  # read of a text; NSD cuts a longer sentence into pieces of this size
    lowercase: bool = False
    standardize: bool = False  # centre the vectors and give them one length
    random_scale: float = 1.0  # the deviation of the baseline's numbers at the start

    width: int | None = None  # that the vectors are projected to
    hidden: int  # of each direction of an LSTM, or of a transformer's feed-forward layer
    heads: int | None = None  # of a transformer's attention
    pooling: Literal["last", "mean-max"] | None = None
    dropout: float = 0.1
    input_dropout: float = 0.0  # of the vectors' numbers, the same ones all through a text
    word_dropout: float = 0.0

    batch: int
    epochs: int
    epoch_size: int | None = None  # a larger training set is spread over several epochs
    patience: int | None = None  # epochs without a better dev score, after which a fit ends
    learning_rates: tuple[float, ...]
    anneal: bool = False  # warm the rate up, and then bring it down to zero
    clip: float | None = None  # the greatest norm of a gradient
    runs: int = 1

    def described(self) -> dict[str, Any]:
        return asdict(self) | {"learning_rates": list(self.learning_rates)}


_PAPER_ESIM = Settings(
    tokens=32,
    hidden=1500,
    pooling="mean-max",
    batch=32,
    epochs=30,
    patience=4,
    learning_rates=(2e-4, 5e-5),
)
_PAPER = {
    "cls": replace(
        _PAPER_ESIM, tokens=512, pooling="last", batch=64, learning_rates=(5e-5, 2e-5, 5e-6)
    ),
    "pawsx": _PAPER_ESIM,
    "xnli": _PAPER_ESIM,
    "nsd": Settings(
        tokens=80,
        lowercase=True,
        hidden=3072,
        heads=12,
        batch=100,  # FLUE sums the gradients of four batches of 25
        epochs=20,
        learning_rates=(1e-4,),
        runs=8,
    ),
}

_SMALL = Settings(
    tokens=48,
    standardize=True,
    random_scale=0.3,
    width=64,
    hidden=32,
    pooling="mean-max",
    input_dropout=0.2,
    batch=32,
    epochs=8,
    epoch_size=20_000,
    learning_rates=(3e-3,),
    anneal=True,
    clip=1.0,
)
_CPU = {
    "cls": replace(_SMALL, tokens=512, word_dropout=0.1),
    "pawsx": _SMALL,
    "xnli": replace(_SMALL, input_dropout=0.1, batch=64, epochs=4),
    "nsd": replace(
        _SMALL,
        tokens=80,
        width=48,
        hidden=96,
        heads=4,
        pooling=None,
        dropout=0,
        input_dropout=0.1,
        epochs=7,
        learning_rates=(8e-3,),
        runs=2,
    ),
}
PRESETS = {"cpu": _CPU, "paper": _PAPER}


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What `flue` and `benchmark` are asked to do with each model."""

    preset: Preset
    finetune: bool
    runs: int | None
    seed: int  # of the first run
    threads: int

    @classmethod
    def of(
        cls, preset: Preset, finetune: bool, runs: int | None, seed: int, threads: int | None
    ) -> Self:
        if preset not in PRESETS:
            raise MotvecError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
        if runs is not None:
            require_whole("runs", runs, 1, MAX_RUNS)
        require_whole("seed", seed, 0)
        return cls(
            preset=preset,
            finetune=bool(finetune),
            runs=runs and int(runs),
            seed=int(seed),
            threads=worker_count("threads", threads),
        )

    def settings(self, task: str) -> Settings:
        if task not in TASKS:
            raise MotvecError(f"The task must be one of {', '.join(TASKS)}, not {task!r}.")
        settings = PRESETS[self.preset][task]
        return replace(settings, runs=self.runs or settings.runs)
