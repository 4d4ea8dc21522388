"""`evaluate`: one model, or several side by side."""

from typing import Any

from motvec.errors import MotvecError, require_whole
from motvec.evaluation.analogies import answer_questions, score_answers
from motvec.evaluation.classification import score_task
from motvec.evaluation.data.labelled import read_tasks
from motvec.evaluation.data.questions import probe_questions, read_questions
from motvec.evaluation.data.word_pairs import read_pairs
from motvec.evaluation.defaults import RESTRICT
from motvec.evaluation.pairs import score_pairs
from motvec.files.paths import AnyPath, Paths, one_or_several, user_path
from motvec.vectors.loading import Models, as_vectors, named_models
from motvec.vectors.queries import Vectors


def evaluate(
    models: Models,
    *,
    analogy: AnyPath | None = None,
    pairs: Paths | None = None,
    classify: AnyPath | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    restrict: int = RESTRICT,
) -> dict[str, Any]:
    """Score models; the result is what `motvec evaluate --json` prints.

    Without `analogy`, the questions are the built-in probes. A mapping gives the models names.
    """
    suite = EvaluationSuite(analogy, pairs, classify, text_column, label_column, restrict)
    return suite.score([(name, as_vectors(model)) for name, model in named_models(models)])


class EvaluationSuite:
    """The data, read ahead of the models, so that a bad file is refused before any long work."""

    def __init__(
        self,
        analogy: AnyPath | None = None,
        pairs: Paths | None = None,
        classify: AnyPath | None = None,
        text_column: str | None = None,
        label_column: str | None = None,
        restrict: int = RESTRICT,
    ) -> None:
        require_whole("restrict", restrict, 1)
        self._restrict = int(restrict)
        self._questions = (
            probe_questions() if analogy is None else read_questions(user_path(analogy))
        )
        self._pairs = [read_pairs(user_path(file)) for file in one_or_several(pairs)]
        self._tasks = []
        if classify is not None:
            self._tasks = read_tasks(user_path(classify), text_column, label_column)
        elif text_column or label_column:
            raise MotvecError(
                "--text-column and --label-column name columns of the --classify file. "
                "The column of a source is named by --text-field."
            )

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
                    "classify": [results[index] for results in classified],
                }
                for index, (name, model) in enumerate(named)
            ],
        }
