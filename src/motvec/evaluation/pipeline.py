"""`evaluate`: one model, or several side by side."""

from pathlib import Path
from typing import Any, TypedDict, Unpack

from motvec.errors import MotvecError, require_whole
from motvec.evaluation.analogies import answer_questions, score_answers
from motvec.evaluation.classification import score_task
from motvec.evaluation.data.beir import read_retrieval_set
from motvec.evaluation.data.labelled import read_tasks
from motvec.evaluation.data.questions import probe_questions, read_questions
from motvec.evaluation.data.sentence_pairs import read_sentence_pairs
from motvec.evaluation.data.word_pairs import read_pairs
from motvec.evaluation.defaults import RESTRICT
from motvec.evaluation.pairs import score_pairs, score_sentence_pairs
from motvec.evaluation.retrieval import score_retrieval
from motvec.files.paths import AnyPath, Paths, one_or_several, user_path
from motvec.options import require_known
from motvec.vectors.loading import Models, as_vectors, named_models
from motvec.vectors.queries import Vectors


class EvaluationOptions(TypedDict, total=False):
    """The keywords of `evaluate`, `shrink` and `build`."""

    analogy: AnyPath | None
    pairs: Paths | None
    sts: Paths | None
    retrieval: Paths | None
    classify: AnyPath | None
    text_column: str | None
    label_column: str | None
    restrict: int


def evaluate(models: Models, **options: Unpack[EvaluationOptions]) -> dict[str, Any]:
    """Score models; the result is what `motvec evaluate --json` prints.

    Without `analogy`, the questions are the built-in probes. A mapping gives the models names.
    """
    suite = EvaluationSuite(options)
    return suite.score([(name, as_vectors(model)) for name, model in named_models(models)])


class EvaluationSuite:
    """The data, read ahead of the models, so that a bad file is refused before any long work."""

    def __init__(self, options: EvaluationOptions) -> None:
        require_known(options, EvaluationOptions)
        require_whole("restrict", restrict := options.get("restrict", RESTRICT), 1)
        self._restrict = int(restrict)
        analogy, classify = options.get("analogy"), options.get("classify")
        columns = options.get("text_column"), options.get("label_column")
        if classify is None and any(columns):
            raise MotvecError(
                "--text-column and --label-column name columns of the --classify file. "
                "The column of a source is named by --text-field."
            )
        self._questions = read_questions(user_path(analogy)) if analogy else probe_questions()
        self._pairs = list(map(read_pairs, _paths(options.get("pairs"))))
        self._sts = list(map(read_sentence_pairs, _paths(options.get("sts"))))
        self._retrieval = list(map(read_retrieval_set, _paths(options.get("retrieval"))))
        self._tasks = [] if classify is None else read_tasks(user_path(classify), *columns)

    def score(self, named: list[tuple[str, Vectors]]) -> dict[str, Any]:
        models = [model for _, model in named]
        answers = [answer_questions(model, self._questions, self._restrict) for model in models]
        analogies = score_answers(self._questions, answers)
        classified = [score_task(models, task) for task in self._tasks]
        return {
            "restrict": self._restrict,
            "models": [
                {
                    "name": name,
                    "words": len(model),
                    "dim": model.dim,
                    "analogy": analogies[index],
                    "pairs": [score_pairs(model, pairs) for pairs in self._pairs],
                    "sts": [score_sentence_pairs(model, pairs) for pairs in self._sts],
                    "retrieval": [score_retrieval(model, data) for data in self._retrieval],
                    "classify": [results[index] for results in classified],
                }
                for index, (name, model) in enumerate(named)
            ],
        }


def _paths(given: Paths | None) -> list[Path]:
    return list(map(user_path, one_or_several(given)))
