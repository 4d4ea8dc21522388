"""Cross-validated accuracy of a model's sentence vectors, beside TF-IDF on the same folds."""

from collections import Counter
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from motvec import progress
from motvec.errors import MotvecError
from motvec.evaluation.data.labelled import MIN_PER_CLASS, Task
from motvec.evaluation.features import StandardScaler, Tfidf
from motvec.tasks.classify.bags import count_words
from motvec.tasks.classify.logistic import fit_cv, stratified_folds
from motvec.text.tokenizer import tokenize
from motvec.vectors.arrays import Floats
from motvec.vectors.queries import Vectors, contents_of
from motvec.vectors.sparse import Indices

_FOLDS = MIN_PER_CLASS
_C_GRIDS = {Tfidf: (1, 10, 100), StandardScaler: (0.001, 0.01, 0.1, 1)}


def score_task(models: list[Vectors], task: Task) -> list[dict[str, Any]]:
    """A result for each model."""
    counts = count_words(map(tokenize, task.texts), vocabulary={})
    if not counts.values.size:
        raise MotvecError(f"{task.name}: the texts hold no words. Check the text column.")
    sizes = dict(sorted(Counter(task.labels).items()))
    ids = {label: number for number, label in enumerate(sizes)}
    labels = np.array([ids[label] for label in task.labels])
    with progress.task(f"Classifying {task.name}", _FOLDS * (len(models) + 1), "folds") as advance:
        baseline = _cross_validate(counts, labels, Tfidf, advance)
        return [
            {
                "name": task.name,
                "texts": len(task.texts),
                "classes": sizes,
                "rare_classes": task.rare,
                "dropped": task.dropped,
                "coverage": model.coverage(task.texts),
                **_cross_validate(_features(model, task.texts), labels, StandardScaler, advance),
                "tfidf": baseline,
                "majority": max(sizes.values()) / len(task.texts),
            }
            for model in models
        ]


def _features(model: Vectors, texts: list[str]) -> Floats:
    """Whitened vectors stress rare words, which tell the subject; the plain mean keeps the tone."""
    if contents_of(model).pooling is None:
        return model.embed(texts)
    return np.hstack([model.embed(texts), model.embed(texts, whiten=False)])


def _cross_validate(
    inputs: Any, labels: Indices, scaling: type[Tfidf | StandardScaler], advance: progress.Advance
) -> dict[str, float]:
    """Scaling and regularisation are both fitted inside each fold, on its training part."""
    predicted, accuracies = np.empty_like(labels), []
    with threadpool_limits(1):  # on matrices this small, threads only wait for each other
        for train, test in stratified_folds(labels, _FOLDS):
            scaler = scaling.fit(inputs[train])
            model = fit_cv(scaler.transform(inputs[train]), labels[train], _C_GRIDS[scaling])
            predicted[test] = model.predict(scaler.transform(inputs[test]))
            accuracies.append(np.mean(predicted[test] == labels[test]))
            advance(1)
    return {
        "accuracy": float(np.mean(predicted == labels)),
        "deviation": float(np.std(accuracies, ddof=1)),
        "f1": _macro_f1(labels, predicted),
    }


def _macro_f1(labels: Indices, predicted: Indices) -> float:
    actual = np.bincount(labels)
    hits = np.bincount(labels[predicted == labels], minlength=len(actual))
    return float(np.mean(2 * hits / (actual + np.bincount(predicted, minlength=len(actual)))))
