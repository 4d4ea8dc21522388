import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE, trustworthiness

import clustered
from motvec.vectors.arrays import unit
from motvec.vectors.maps import kmeans, tsne


@pytest.fixture(scope="module")
def rows():
    return unit(clustered.crowd(72).matrix[1:]).astype(float)


def divergence(wanted, places):
    closeness = 1 / (1 + pdist(places, "sqeuclidean"))
    pairs = squareform(wanted, checks=False)
    return 2 * np.sum(pairs * np.log(pairs / (closeness / closeness.sum() / 2)))


def test_each_point_has_the_perplexity_asked_for():
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)  # on a ring, P needs no evening out
    shares = 100 * tsne.affinities(1 - np.cos(angles[:, None] - angles))
    assert np.exp(-(shares * np.log(shares)).sum(axis=1)) == pytest.approx(tsne.PERPLEXITY, 1e-4)


def test_the_gradient_is_that_of_the_divergence(rows):
    wanted = tsne.affinities(1 - rows[:12] @ rows[:12].T)
    places = np.random.default_rng(0).normal(size=(12, 2))
    steps = 1e-6 * np.eye(24).reshape(24, 12, 2)
    rises = [divergence(wanted, places + s) - divergence(wanted, places - s) for s in steps]
    assert tsne.gradient(wanted, places).ravel() == pytest.approx(np.divide(rises, 2e-6), abs=1e-6)


@pytest.mark.slow
def test_the_map_is_as_faithful_as_scikit_learns(rows):
    ours = tsne.embed(rows @ rows.T)
    theirs = TSNE(perplexity=tsne.PERPLEXITY, method="exact", random_state=0).fit_transform(rows)
    wanted = tsne.affinities(1 - rows @ rows.T)
    assert divergence(wanted, ours) < 1.1 * divergence(wanted, theirs)
    assert trustworthiness(rows, ours) > trustworthiness(rows, theirs) - 0.01


def test_points_without_clusters_do_not_collapse_under_exaggeration(monkeypatch):
    monkeypatch.setattr(tsne, "PERPLEXITY", 40)
    rows = unit(np.random.default_rng(0).normal(size=(150, 40)))
    assert trustworthiness(rows, tsne.embed(rows @ rows.T)) > 0.72


def test_clusters_are_as_tight_as_scikit_learns(rows):
    groups = kmeans.cluster(rows @ rows.T, 9)
    inertia = sum(((rows[group] - rows[group].mean(axis=0)) ** 2).sum() for group in groups)
    assert inertia < 1.01 * KMeans(9, n_init=10, random_state=0).fit(rows).inertia_


def test_a_cluster_lists_its_rows_from_the_centre_outwards():
    angles = np.radians([0, 10, 4, 90, 95, 101, 96])
    assert kmeans.cluster(np.cos(angles[:, None] - angles), 2) == [[4, 6, 3, 5], [2, 0, 1]]


def test_no_cluster_is_empty_even_of_equal_vectors():
    groups = kmeans.cluster(np.ones((5, 5)), 4)
    assert list(map(len, groups)) == [2, 1, 1, 1]
