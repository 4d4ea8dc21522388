"""The tasks and their presets. Imports neither NumPy nor PyTorch, so that `--help` is quick."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

from motvec.errors import require_one_of, require_whole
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
    """The hyperparameters of a task. The defaults are the paper's."""

    tokens: int  # maximum length of a text; NSD splits a longer sentence into chunks
    lowercase: bool = False
    standardize: bool = False  # centre the vectors and give them the same norm
    random_scale: float = 1.0  # standard deviation of the baseline's initial vectors

    width: int | None = None  # the size that the vectors are projected to
    hidden: int  # size of each direction of an LSTM, or of a transformer's feed-forward layer
    heads: int | None = None  # of a transformer
    pooling: Literal["last", "mean-max"] | None = None
    dropout: float = 0.1
    input_dropout: float = 0.0  # variational: the same dimensions all through a text
    word_dropout: float = 0.0

    batch: int
    epochs: int
    epoch_size: int | None = None  # a larger training set is spread over several epochs
    patience: int | None = None  # early stopping, after this many epochs without a better dev score
    learning_rates: tuple[float, ...]
    anneal: bool = False  # linear warm-up of the learning rate, then linear decay to zero
    clip: float | None = None  # maximum gradient norm
    runs: int = 1

    def to_json(self) -> dict[str, Any]:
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


class RunOptions:
    """The options that `flue` and `benchmark` share, checked."""

    def __init__(
        self, preset: Preset, finetune: bool, runs: int | None, seed: int, threads: int | None
    ) -> None:
        require_one_of("preset", preset, PRESETS)
        if runs is not None:
            require_whole("runs", runs, 1, MAX_RUNS)
        require_whole("seed", seed, 0)
        self.preset, self.finetune, self.runs = preset, bool(finetune), runs and int(runs)
        self.seed = int(seed)  # of the first run
        self.threads = worker_count("threads", threads)

    def settings(self, task: str) -> Settings:
        require_one_of("task", task, TASKS)
        settings = PRESETS[self.preset][task]
        return replace(settings, runs=self.runs or settings.runs)
