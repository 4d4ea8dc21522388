"""L2-regularised logistic regression, on dense or sparse features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from motvec.tasks.classify.lbfgs import minimize
from motvec.vectors.arrays import Floats
from motvec.vectors.sparse import Indices, SparseMatrix

Features = Floats | SparseMatrix  # (examples, features)
Mask = NDArray[np.bool_]

_INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class LogisticRegression:
    classes: Indices  # the labels seen in training, sorted
    weights: Floats  # (features + 1, classes), or one column for two classes; the last row is bias

    def predict_proba(self, features: Features) -> Floats:
        """(examples, classes)."""
        return np.exp(_log_probabilities(features, self.weights, len(self.classes)))

    def predict(self, features: Features) -> Indices:
        predicted: Indices = self.classes[self.predict_proba(features).argmax(axis=1)]
        return predicted


def fit_path(
    features: Features, labels: Indices, cs: Sequence[float]
) -> Iterator[LogisticRegression]:
    """A model for each C, the inverse of the penalty's strength. Each starts from the last."""
    classes, targets = np.unique(labels, return_inverse=True)
    columns = 1 if len(classes) == 2 else len(classes)
    weights = np.zeros((features.shape[1] + 1, columns), np.float32)
    for c in cs:
        weights = minimize(partial(_loss, features, targets, len(classes), c), weights)
        yield LogisticRegression(classes, weights)


def fit_cv(features: Features, labels: Indices, cs: Sequence[float]) -> LogisticRegression:
    """The model whose C is the most accurate in cross-validation; the first of equals."""
    accuracies = np.zeros(len(cs))
    for train, test in stratified_folds(labels, _INNER_FOLDS):
        held_out, models = features[test], fit_path(features[train], labels[train], cs)
        accuracies += [np.mean(model.predict(held_out) == labels[test]) for model in models]
    return next(fit_path(features, labels, [cs[int(accuracies.argmax())]]))


def stratified_folds(labels: Indices, count: int) -> list[tuple[Mask, Mask]]:
    """The train and test masks of scikit-learn's `StratifiedKFold(shuffle=True, random_state=0)`.

    A class with fewer examples than folds is missing from some test parts.
    """
    rng = np.random.RandomState(0)  # unlike default_rng, its stream is frozen across NumPy versions
    folds, dealt = np.empty(len(labels), int), 0
    for label in dict.fromkeys(labels.tolist()):
        [members] = np.nonzero(labels == label)
        folds[members] = rng.permutation(np.sort((dealt + np.arange(len(members))) % count))
        dealt += len(members)
    return [(folds != fold, folds == fold) for fold in range(count)]


def _loss(
    features: Features, targets: Indices, classes: int, c: float, weights: Floats
) -> tuple[float, Floats]:
    """The mean cross-entropy with its penalty, which spares the bias, and the gradient."""
    log_probabilities = _log_probabilities(features, weights, classes)
    gold, coefficients = (np.arange(len(targets)), targets), weights[:-1]
    penalty = float(np.vdot(coefficients, coefficients)) / (2 * c)
    loss = penalty - float(log_probabilities[gold].sum(dtype=np.float64))
    errors = np.exp(log_probabilities)
    errors[gold] -= 1
    errors = np.ascontiguousarray(errors[:, -weights.shape[1] :])
    gradient = np.vstack([features.T @ errors + coefficients / c, errors.sum(axis=0)])
    return loss / len(targets), gradient / len(targets)


def _log_probabilities(features: Features, weights: Floats, classes: int) -> Floats:
    """Of two classes, the first has a logit of 0."""
    # Column-major, since NumPy is slow to reduce many short rows.
    logits = np.zeros((features.shape[0], classes), np.float32, order="F")
    logits[:, -weights.shape[1] :] = features @ weights[:-1] + weights[-1]
    return log_softmax(logits)


def log_softmax(logits: Floats) -> Floats:
    """In place."""
    logits -= logits.max(axis=1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
    return logits
