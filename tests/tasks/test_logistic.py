"""The NumPy classifier, against scikit-learn."""

import numpy as np
import pytest
from sklearn import linear_model, preprocessing
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import topics
from motvec import tokenize
from motvec.evaluation.features import StandardScaler, Tfidf
from motvec.tasks.classify.bags import count_words
from motvec.tasks.classify.logistic import fit_cv, fit_path, stratified_folds
from motvec.vectors.sparse import SparseMatrix

pytestmark = pytest.mark.slow  # importing scikit-learn


def sparse(matrix):
    rows, columns = np.nonzero(matrix)
    return SparseMatrix(rows, columns, matrix[rows, columns], matrix.shape)


def dense(matrix):
    return matrix @ np.eye(matrix.shape[1], dtype=np.float32)


def noisy_classes(count):
    """Overlapping classes of unequal size, whose labels are not 0, 1, 2..."""
    rng = np.random.default_rng(0)
    labels = rng.integers(count + 1, size=150) % count
    features = 0.5 * rng.normal(size=(count, 20))[labels] + rng.normal(size=(150, 20))
    return (features * (rng.random((150, 20)) < 0.5)).astype(np.float32), 10 * labels + 3


def test_sparse_products_are_those_of_the_dense_matrix():
    rng = np.random.default_rng(0)
    shares = np.linspace(0, 1, 400)[:, None] ** 3  # from empty rows to full ones
    matrix = (rng.normal(size=(400, 300)) * (rng.random((400, 300)) < shares)).astype(np.float32)
    right, mask = rng.normal(size=(400, 3)).astype(np.float32), rng.random(400) < 0.5
    assert sparse(matrix).T @ right == pytest.approx(matrix.T @ right, abs=1e-3)
    assert np.array_equal(dense(sparse(matrix)[mask]), matrix[mask])
    assert np.array_equal(dense(sparse(0 * matrix)), 0 * matrix)


def test_tfidf_ignores_the_words_that_training_lacks():
    texts = [*map(tokenize, topics.sentences(30)), ["le", "le", "zèbre"], ["zèbre"], []]
    vocabulary, train = {}, np.arange(33) < 30
    counts = count_words(texts, vocabulary)
    ours = dense(Tfidf.fit(counts[train]).transform(counts))
    theirs = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(texts[:30])
    columns = [vocabulary[word] for word in theirs.get_feature_names_out()]
    assert ours[:, columns] == pytest.approx(theirs.transform(texts).toarray(), abs=1e-6)
    assert not ours[:, vocabulary["zèbre"]].any()


def test_scaling_leaves_a_constant_column_at_zero():
    vectors = np.c_[noisy_classes(2)[0], np.full(150, 0.1, np.float32)]
    expected = preprocessing.StandardScaler().fit_transform(vectors)
    assert StandardScaler.fit(vectors).transform(vectors) == pytest.approx(expected, abs=1e-5)


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_folds_are_scikit_learns_even_with_a_rare_class():
    labels = np.r_[noisy_classes(4)[1], 7, 7]
    theirs = StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels)
    ours = [[np.flatnonzero(mask).tolist() for mask in f] for f in stratified_folds(labels, 5)]
    assert ours == [[part.tolist() for part in fold] for fold in theirs]


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("layout", [np.asarray, sparse])
def test_probabilities_are_scikit_learns(classes, layout):
    features, labels = noisy_classes(classes)
    cs = [0.01, 1, 10]
    for c, ours in zip(cs, fit_path(layout(features), labels, cs), strict=True):
        theirs = linear_model.LogisticRegression(C=c, tol=1e-8, max_iter=1000)
        expected = theirs.fit(features.astype(float), labels).predict_proba(features)
        assert ours.predict_proba(layout(features)) == pytest.approx(expected, abs=5e-3)


def test_cross_validation_picks_the_penalty_that_scikit_learn_picks():
    features, labels = noisy_classes(3)
    cs, folds = [0.001, 0.3, 100], StratifiedKFold(3, shuffle=True, random_state=0)
    theirs = GridSearchCV(linear_model.LogisticRegression(), {"C": cs}, cv=folds)
    theirs.fit(features, labels)
    assert theirs.best_params_ == {"C": 0.3}
    ours = fit_cv(features, labels, cs)
    assert ours.predict_proba(features) == pytest.approx(theirs.predict_proba(features), abs=5e-3)
    assert ours.predict(features).tolist() == theirs.predict(features).tolist()
