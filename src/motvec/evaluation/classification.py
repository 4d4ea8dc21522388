"""How well a model's sentence vectors classify labelled texts, beside TF-IDF on the same folds."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from motvec import progress
from motvec.errors import MotvecError
from motvec.evaluation.data.labelled import MIN_PER_CLASS, Task
from motvec.text.tokenizer import tokenize
from motvec.vectors.queries import Vectors

FOLDS = MIN_PER_CLASS


def score_task(models: list[Vectors], task: Task) -> list[dict[str, Any]]:
    """A result for each model."""
    tokens = [tokenize(text) for text in task.texts]
    if not all(any(tokens[i] for i in taught) for taught, _ in _folds(task)):
        raise MotvecError(f"{task.name}: the texts hold no words. Check the text column.")
    sizes = Counter(task.labels)
    with progress.task(f"Classifying {task.name}", FOLDS * (len(models) + 1), "folds") as advance:
        tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        baseline = _cross_validate(task, tokens, tfidf, [1, 10, 100], advance)
        return [
            {
                "name": task.name,
                "texts": len(task.texts),
                "classes": dict(sorted(sizes.items())),
                "dropped": task.dropped,
                "coverage": model.coverage(task.texts),
                **_cross_validate(
                    task, model.embed(task.texts), StandardScaler(), [0.001, 0.01, 0.1, 1], advance
                ),
                "tfidf": baseline,
                "majority": max(sizes.values()) / len(task.texts),
            }
            for model in models
        ]


def _folds(task: Task) -> Any:
    return StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(task.texts, task.labels)


def _cross_validate(
    task: Task, features: Any, prepare: Any, strengths: list[float], advance: progress.Advance
) -> dict[str, float]:
    """Scaling and regularisation are both fitted inside each fold, on its training part."""
    labels = np.array(task.labels)
    predicted = np.empty_like(labels)
    accuracies = []
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    regression = LogisticRegression(max_iter=1000)
    has_alpha = "alpha" in regression.get_params()  # scikit-learn 1.10 puts it in place of C
    grid = {"alpha": [1 / c for c in strengths]} if has_alpha else {"C": strengths}
    search = GridSearchCV(regression, grid, cv=inner)
    pipeline = make_pipeline(prepare, search)
    with threadpool_limits(1):  # on matrices this small, threads only wait for each other
        for taught, tested in _folds(task):
            pipeline.fit([features[i] for i in taught], labels[taught])
            predicted[tested] = pipeline.predict([features[i] for i in tested])
            accuracies.append(accuracy_score(labels[tested], predicted[tested]))
            advance(1)
    return {
        "accuracy": float(accuracy_score(labels, predicted)),
        "deviation": float(np.std(accuracies, ddof=1)),
        "f1": float(f1_score(labels, predicted, average="macro")),
    }
