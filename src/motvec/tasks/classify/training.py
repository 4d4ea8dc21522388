"""`train_classifier`: fit two experts, and weigh them by their answers on held-out examples."""

from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from motvec import progress
from motvec.errors import MotvecError
from motvec.files.paths import AnyPath, user_path
from motvec.tasks.classify.bags import words_of
from motvec.tasks.classify.classifier import Classifier, Label
from motvec.tasks.classify.examples import Examples, distinct
from motvec.tasks.classify.experts import TermExpert, VectorExpert
from motvec.tasks.classify.lbfgs import minimize
from motvec.tasks.classify.logistic import log_softmax, stratified_folds
from motvec.vectors.arrays import Floats
from motvec.vectors.loading import Model, as_vectors, model_record
from motvec.vectors.queries import contents_of
from motvec.vectors.sparse import Indices

MAX_CLASSES = 1000

_FOLDS = 5
_USUAL_SCALES = np.log([1.0, 0.7])  # of the experts: where few examples leave them
_CONFUSIONS = 5


def train_classifier(
    model: Model,
    texts: Iterable[str] | AnyPath,
    labels: Iterable[Label] | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
) -> Classifier:
    """Learn from texts and their labels, or from a table or a folder per class."""
    from threadpoolctl import threadpool_limits

    vectors = as_vectors(model)
    contents_of(vectors).require_words("A classifier")
    examples = _examples(texts, labels, text_column, label_column)
    sizes = Counter(examples.labels)
    if len(sizes) > MAX_CLASSES or max(sizes.values()) == 1 < len(sizes) / 10:
        raise MotvecError(
            f"{len(examples.labels):,} texts have {len(sizes):,} labels. Check the label column; "
            f"the limit is {MAX_CLASSES:,} classes."
        )
    names = sorted(sizes, key=lambda label: (isinstance(label, str), label))
    numbers = dict(zip(names, range(len(names)), strict=True))
    targets = np.array([numbers[label] for label in examples.labels])
    if not any(words := list(map(words_of, examples.texts))):
        raise MotvecError("The texts hold no words. Check the text column.")
    with threadpool_limits(1), progress.task("Learning", 1 + _FOLDS, "folds") as advance:
        contents = contents_of(vectors).with_pooling()
        experts: list[VectorExpert | TermExpert]
        experts = [VectorExpert(contents, words), TermExpert(words, len(names))]
        held_out = np.zeros((len(experts), len(targets), len(names)), np.float32)
        for train, test in stratified_folds(targets, _FOLDS):
            if test.any() and len(set(targets[train])) > 1:
                held_out[:, test] = [expert.fit(targets, train).logits[test] for expert in experts]
            advance(1)
        scales, bias = _stack(held_out, targets)
        predicted = (np.tensordot(scales, held_out, 1) + bias).argmax(axis=1)
        bags = []
        for expert, scale in zip(experts, scales.tolist(), strict=True):
            fitted = expert.fit(targets, np.ones(len(targets), bool))
            bags.append(expert.bag(fitted, scale))
            bias = bias - scale * fitted.mean
    summary = {"model": model_record(model, vectors), "texts": len(targets)}
    summary |= {"dropped": examples.dropped, **_report(names, targets, predicted)}
    return Classifier(names, bags, bias, summary)


def _examples(
    texts: Iterable[str] | AnyPath, labels: Iterable[Label] | None, *columns: str | None
) -> Examples[Any]:
    if isinstance(texts, str | PathLike) and labels is None:
        from motvec.tasks.classify.labelled import read_labelled

        path = user_path(texts)
        return distinct((e for _, part in read_labelled(path, *columns) for e in part), path)
    if isinstance(texts, str | PathLike) or labels is None or isinstance(labels, str):
        raise MotvecError("Give a list of texts and a list of labels, or the path of a table.")
    given, their = list(texts), list(map(_plain, labels))
    if len(given) != len(their):
        raise MotvecError(f"{len(given):,} texts need as many labels, not {len(their):,}.")
    if wrong := [text for text in given if not isinstance(text, str)]:
        raise TypeError(f"a text must be a str, not {wrong[0]!r:.60}")
    return distinct(zip(given, their, strict=True), "The examples")


def _plain(label: object) -> Label:
    """NumPy's and pandas's values as Python's, which JSON can hold."""
    label = label.item() if isinstance(label, np.generic) else label
    if not isinstance(label, str | Integral):
        raise TypeError(f"a label must be a str or an int, not {label!r:.60}")
    return label if isinstance(label, str | int) else int(label)


def _stack(logits: Floats, targets: Indices) -> tuple[Floats, Floats]:
    """Each expert's scale and each class's bias, by maximum a posteriori, which calibrates them."""
    sizes, experts = np.bincount(targets), len(logits)
    prior = np.concatenate([_USUAL_SCALES, np.log(sizes / sizes.mean())]).astype(np.float32)
    known = sizes[targets] > 1  # an example that is alone in its class could not be learnt
    logits, gold, count = logits[:, known], (np.arange(known.sum()), targets[known]), len(targets)

    def objective(point: Floats) -> tuple[float, Floats]:
        scales, away = np.exp(point[:experts].clip(max=10)), point - prior
        log_shares = log_softmax(np.tensordot(scales, logits, 1) + point[experts:])
        errors = np.exp(log_shares)
        errors[gold] -= 1
        gradient = np.concatenate([scales * np.tensordot(logits, errors), errors.sum(axis=0)])
        loss = float(away @ away) - float(log_shares[gold].sum(dtype=np.float64))
        return loss / count, (gradient + 2 * away) / count

    point = minimize(objective, prior)
    return np.exp(point[:experts]), point[experts:]


def _report(names: list[Label], targets: Indices, predicted: Indices) -> dict[str, Any]:
    sizes = np.bincount(targets)
    is_tested, is_right = sizes[targets] > 1, predicted == targets
    pairs = zip(targets[is_tested].tolist(), predicted[is_tested].tolist(), strict=True)
    confusions = Counter(pair for pair in pairs if pair[0] != pair[1]).most_common(_CONFUSIONS)
    recalls = np.bincount(targets, is_right) / sizes
    return {
        "accuracy": float(is_right[is_tested].mean()) if is_tested.any() else None,
        "majority": float(sizes.max() / len(targets)),
        "labels": [
            {"label": name, "texts": size, "recall": recall if size > 1 else None}
            for name, size, recall in zip(names, sizes.tolist(), recalls.tolist(), strict=True)
        ],
        "confusions": [
            {"label": names[label], "predicted": names[other], "texts": count}
            for (label, other), count in confusions
        ],
    }
