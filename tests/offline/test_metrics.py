"""A worked example of each metric."""

from math import log2, nan

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import sparse, stats

from evaluation.offline.metrics import Metrics, share_beaten
from evaluation.offline.outcome import Outcome
from evaluation.offline.ranking import rank_held_out
from recommender.algorithms.data import Interactions


def metrics_of(*rows, shares=(0.5, 0.25, 0.125, 0.125) * 5):
    """Each row is (user, item, rating, prediction). A user's rows make one list."""
    users, items, ratings, predictions = map(np.array, zip(*rows, strict=True))
    targets = Interactions(users, items, ratings.astype(float))
    ranks, lists = rank_held_out(targets, predictions.astype(float), users, 10, seed=0)
    outcome = Outcome(targets, predictions.astype(float), ranks, users * 0, users, lists, np.array(shares))
    return Metrics(outcome, relevant=4)


@pytest.fixture
def example():
    """User 0 is shown items 0, 1, 2 and likes 0, 2 and 3. User 1 is shown item 1 and likes it."""
    return metrics_of((0, 0, 5, 4.5), (0, 1, 2, 4), (0, 2, 4, 3), (0, 3, 4, nan), (1, 1, 5, 2.5))


def test_mae_is_over_the_predicted_ratings(example):
    assert example.mae().value == approx((0.5 + 2 + 1 + 2.5) / 4)


def test_mae_per_user_weights_users_equally(example):
    assert example.mae().user_normalised().value == approx((3.5 / 3 + 2.5) / 2)


def test_nmae_divides_by_the_range_of_the_scale(example):
    assert example.mae(scale=4).value == approx(1.5 / 4)


def test_mse_and_rmse(example):
    assert example.mse().value == approx((0.25 + 4 + 1 + 6.25) / 4)
    assert example.mse(root=True).value == approx(2.875**0.5)
    assert example.mse(root=True).user_normalised().value == approx((1.75**0.5 + 2.5) / 2)


def test_classification_accuracy(example):
    assert (example.accuracy(3).value, example.accuracy(4).value) == (2 / 4, 1 / 4)


def test_a_prediction_just_under_the_cut_off_is_rounded_up_to_it():
    assert metrics_of((0, 0, 3, 2.9999999999999996)).accuracy(3).value == 1


def test_coverage_of_ratings_items_and_users(example):
    assert (example.coverage().value, example.item_coverage(), example.user_coverage().value) == (
        0.8,
        0.75,
        1,
    )
    assert metrics_of((0, 0, 5, nan), (1, 0, 5, 4)).user_coverage().value == 0.5


def test_precision(example):
    assert example.precision(3).value == approx((2 / 3 + 1 / 3) / 2)


def test_recall_pooled_and_per_user(example):
    assert example.recall(1).value == 2 / 4
    assert example.recall(1).user_normalised().value == approx((1 / 3 + 1) / 2)


def test_stratified_recall_weights_a_target_by_its_rarity(example):
    assert example.recall(1, beta=1).value == approx((2 + 4) / (2 + 8 + 8 + 4))
    assert example.recall(1, beta=1).user_normalised().value == approx((2 / 18 + 1) / 2)


def test_f1_is_the_harmonic_mean(example):
    assert example.f_score(1).value == approx((2 * 1 * (1 / 3) / (1 + 1 / 3) + 1) / 2)


def test_f_gamma(example):
    assert example.f_score(1, gamma=2).value == approx((5 * 1 * (1 / 3) / (4 * 1 + 1 / 3) + 1) / 2)


def test_ndcg(example):
    assert example.ndcg(3).value == approx(((1 + 1 / log2(4)) / (1 + 1 / log2(3) + 1 / log2(4)) + 1) / 2)


def test_mrr_looks_at_the_first_relevant_item():
    metrics = metrics_of((0, 0, 1, 5), (0, 1, 5, 4), (0, 2, 5, 3), (1, 0, 5, 5))
    assert (metrics.mrr().value, metrics.mrr(1).value) == ((1 / 2 + 1) / 2, 1 / 2)


def test_spearman(example):
    assert example.spearman().value == approx(1 - 6 * (0 + 1 + 1) / (3 * 8))


def test_spearman_gives_ties_their_mean_rank():
    ratings, predictions = [1, 3, 3, 5, 4, 1], [2, 2, 3.5, 4, 4, 1]
    metrics = metrics_of(
        *((0, item, *pair) for item, pair in enumerate(zip(ratings, predictions, strict=True)))
    )
    assert metrics.spearman().value == approx(stats.spearmanr(ratings, predictions).statistic)


def test_equal_predictions_order_nothing():
    assert metrics_of((0, 0, 1, 3), (0, 1, 5, 3)).spearman().value == 0


def test_catalogue_coverage(example):
    assert (example.catalogue_coverage(1), example.catalogue_coverage(10)) == (2 / 20, 3 / 20)


def test_novelty_is_in_bits(example):
    assert example.novelty(2).value == approx(((1 + 2) / 2 + 2) / 2)


def test_diversity_is_one_less_the_mean_cosine(example):
    features = sparse.csr_array(np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1], [1, 1, 1, 1]], float))
    assert example.diversity(3, features).value == approx(1 - (0.5 + 0 + 0) / 3)


def test_two_relevant_items_both_in_the_top_ten():
    metrics = metrics_of(*((0, item, 5 if item in (2, 7) else 1, 5 - item / 10) for item in range(15)))
    assert (metrics.precision(10).value, metrics.recall(10).value) == (0.2, 1)


def test_the_padding_of_a_short_list_never_hits():
    metrics = metrics_of((0, 1, 5, 4), (0, 0, 5, nan))
    assert (metrics.precision(10).value, metrics.recall(10).value) == (0.1, 0.5)


def test_an_empty_list_scores_zero_and_is_counted():
    metrics = metrics_of((0, 0, 5, 4), (1, 0, 5, nan))
    for ratio in (
        metrics.precision(1),
        metrics.recall(1),
        metrics.f_score(1),
        metrics.ndcg(1),
        metrics.mrr(),
    ):
        assert ratio.value == 0.5


def test_more_relevant_items_than_k_ranked_perfectly():
    assert metrics_of(*((0, item, 5 if item < 12 else 1, 5 - item / 10) for item in range(15))).ndcg(
        10
    ).value == approx(1)


def test_a_user_with_no_relevant_item_is_left_out():
    assert metrics_of((0, 0, 5, 4), (1, 0, 1, 4)).precision(1).value == 1


def test_auc_is_the_share_of_dislikes_under_a_like_with_ties_as_half():
    metrics = metrics_of(
        *((0, 0, 5, 4), (0, 1, 5, 2), (0, 2, 1, 2), (0, 3, 1, 3), (0, 4, 1, nan), (0, 5, 5, nan)),
        *((1, 0, 5, 2), (1, 1, 1, 1), (2, 0, 5, 1), (2, 1, 1, nan)),
    )
    assert metrics.auc().by_user == approx([(1 + 0.25) / 2, 1, nan], nan_ok=True)
    assert metrics.ordering_coverage().value == 2 / 3


def test_auc_equals_the_rank_sum_statistic():
    generator = np.random.default_rng(0)
    ratings, predictions = generator.integers(1, 6, 20), generator.integers(1, 6, 20)
    metrics = metrics_of(*zip([0] * 20, range(20), ratings, predictions, strict=True))
    likes, dislikes = predictions[ratings >= 4], predictions[ratings < 4]
    expected = stats.mannwhitneyu(likes, dislikes).statistic / len(likes) / len(dislikes)
    assert metrics.auc().value == approx(expected)


def test_a_score_beats_what_has_none_and_ties_count_half():
    assert share_beaten(np.array([2, nan]), np.array([1, 2, 3, nan])).tolist() == [2.5 / 4, 0.5 / 4]


def test_the_order_of_what_was_predicted_does_not_depend_on_coverage():
    ordered = [(0, 0, 1, 5), (0, 1, 5, 4)]
    for more in ([], [(0, 2, 5, nan), (1, 0, 5, nan), (1, 1, 1, nan)], [(1, 0, 5, 3), (1, 1, 1, nan)]):
        metrics = metrics_of(*ordered, *more)
        assert metrics.ndcg(10, of_predicted=True).value == approx(1 / log2(3))
        assert metrics.mrr(of_predicted=True).value == 1 / 2
