"""The notes under the reports' tables, and the section on method."""

from collections import Counter

from motvec.errors import format_counts
from motvec.evaluation.bootstrap import ALPHA, RESAMPLES
from motvec.evaluation.flue.settings import ANALOGY
from motvec.version import __version__
from motvec.workflows.benchmark.paper import CITATION
from motvec.workflows.benchmark.results import Result
from motvec.workflows.benchmark.tables import p_value

BOLD = "Bold is the best score of a task, and any that a paired test cannot tell from it."
STAND_IN = "† On stand-in data: these figures rank the models, and do not compare with the paper's."
UNEQUAL_COVERAGE = (
    "Each model is scored on the analogies that it has the words for, which flatters a small "
    "vocabulary. So the best on analogies is the one with the most right answers."
)
NOT_COMPARABLE = "These figures do not compare with the paper's."
CORRELATION = (
    "Spearman's coefficient over the models, with a permutation test. Among a few models, only a "
    "strong correlation can be told from chance. As in the paper, a model's analogies are those "
    "that it answers, so the size of its vocabulary counts too. Random vectors have no such score."
)

_NETWORKS = {
    "cls": "A two-layer BiLSTM of {hidden:,} a direction",
    "pawsx": "ESIM of {hidden:,} a direction",
    "xnli": "ESIM of {hidden:,} a direction",
    "nsd": "Six transformer layers of {heads} heads",
}


def method(results: Result) -> list[str]:
    vectors = "fine-tuned" if results["finetune"] else "frozen"
    size = "the paper's size" if results["preset"] == "paper" else "far smaller than the paper's"
    networks = (
        f"The networks are those of the {results['preset']} preset, {size}. Vectors are {vectors}; "
        "random ones are always trained. The learning rate and the epoch are chosen on dev."
    )
    return [
        *([networks] if results["settings"] else []),
        f"Intervals and paired tests come from {RESAMPLES:,} bootstrap resamples of the test set, "
        "and of the runs. Items that share a first sentence, or an analogy's pair of words, are "
        "drawn together. With one run, they leave out the luck of training, and so are too narrow.",
        f"A difference is called noise when its p-value is above {ALPHA}, after Holm's correction "
        "for all the pairs of its table. That does not show that two models are equal.",
        f"Quoted figures are from {CITATION}. All others were measured by motvec {__version__}.",
    ]


def task_notes(task: str, rows: list[Result], results: Result) -> list[str]:
    """`rows` are any one model's, on this task."""
    row = rows[0]
    if task == ANALOGY:
        return [
            f"{row['questions']:,} questions, among each model's first {results['restrict']:,} "
            "words. A model answers those whose four words it has: that share is its coverage. "
            "The best has the most right of all questions, and two models are compared on those "
            "that both answer."
        ]
    settings, sizes = results["settings"][task], row["examples"]
    runs = f"the mean of {settings['runs']} runs" if settings["runs"] > 1 else "one run"
    tested = f"{row['targets']:,} nouns" if task == "nsd" else f"{sizes['test']:,}"
    notes = [
        f"{_NETWORKS[task].format(**settings)}; {runs}. {sizes['train']:,} examples to train, "
        f"{sizes['dev']:,} for dev and {tested} to test{', in each domain' * (len(rows) > 1)}."
    ]
    if (settings["epoch_size"] or sizes["train"]) < sizes["train"]:
        notes.append(
            f"A run reads {settings['epoch_size'] * settings['epochs']:,} examples in all."
        )
    if dropped := sum((Counter(subset.get("dropped")) for subset in rows), Counter[str]()):
        notes.append(f"Left out: {format_counts(dropped)}.")
    if len(rows) > 1:
        margin = 50 * (row["interval"][1] - row["interval"][0])
        notes.append(f"Intervals and tests are of the mean; one domain's is about ±{margin:.0f}.")
    return [*notes, "Coverage is the share of the task's running words that a model holds."]


def interpret(correlation: Result) -> str:
    if correlation["p"] is None:
        return "needs three models whose scores differ"
    trend = "better" if correlation["spearman"] > 0 else "worse"
    reading = f"better analogies go with a {trend} score"
    if correlation["p"] > ALPHA:
        reading = "no link that chance would not explain"
    return f"{reading} ({p_value(correlation['p'])})"
