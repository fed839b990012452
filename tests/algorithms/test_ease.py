import numpy as np
import pytest
from support.reference import profile_of, random_dataset

from recommender.algorithms import ease
from recommender.algorithms.data import Profile
from recommender.algorithms.registry import create

DATA = random_dataset(2, users=60, items=30)


def liked_matrix():
    rows, liked = DATA.interactions, np.zeros((60, 30))
    liked[rows.users, rows.items] = rows.values >= 3
    return liked


def weights_of(spec):
    model = create(spec).fit(DATA)
    return np.array([model.score(Profile(np.array([item]), np.array([5.0]))) for item in range(30)])


def by_regression(liked, regularisation):
    """Each item on all the others, one ridge regression at a time."""
    weights = np.zeros((30, 30))
    for item in range(30):
        others = np.delete(liked, item, axis=1)
        solved = np.linalg.solve(others.T @ others + regularisation * np.eye(29), others.T @ liked[:, item])
        weights[np.arange(30) != item, item] = solved
    return weights


@pytest.mark.parametrize("block", [50, ease.BLOCK])
def test_scores_equal_ridge_regressions(monkeypatch, block):
    monkeypatch.setattr(ease, "BLOCK", block)
    liked = liked_matrix()
    scores = create("ease:regularisation=5").fit(DATA).score(profile_of(DATA, 7))
    np.testing.assert_allclose(scores, liked[7] @ by_regression(liked, 5), atol=1e-5)


def test_rarer_items_get_nearly_the_exact_weights():
    exact = by_regression(liked_matrix(), 5000)
    np.testing.assert_allclose(weights_of("ease:regularisation=5000,exact=8"), exact, atol=0.03 * exact.max())


def test_each_item_keeps_its_strongest_links():
    whole, pruned = (
        np.abs(weights_of("ease:regularisation=5")),
        np.abs(weights_of("ease:regularisation=5,links=4")),
    )
    np.testing.assert_allclose(pruned.sum(axis=1), np.sort(whole)[:, -4:].sum(axis=1), rtol=1e-5)
