import numpy as np
import pytest
from support.ratings import Constant, Spy, log_of, quick, random_data, with_values
from support.reference import DAY

from evaluation.offline import EvaluationError, load
from evaluation.offline.data import build
from evaluation.offline.settings import TOP_K_PROTOCOLS
from recommender.algorithms import registry

# Whichever of the two is tested, the history is the same.
TWINS = [f"{user} {row}" for user in "12" for row in ("a 5 1", "b 2 2", "c 4 10", "d 5 10", "e 5 40")]


def profiles(data, protocol, **options):
    spy = Spy()
    quick(data, spy, protocol, **options)
    return ["".join(data.items.ids[profile.items]) for profile, _ in spy.calls]


def prediction_for(report, user, item):
    (row,) = np.flatnonzero((report.targets.users == user) & (report.targets.items == item))
    return report.results[0].predictions[row]


@pytest.mark.parametrize("protocol", ["loo-rating", "kfold", "loo", "lloo", "replay"])
@pytest.mark.parametrize("spec", registry.available())
def test_a_held_out_rating_never_changes_its_own_prediction(protocol, spec):
    data = random_data(1, users=10, items=9, density=0.6)
    before = quick(data, spec, protocol, folds=2)
    predicted = np.flatnonzero(~np.isnan(before.results[0].predictions))
    row = predicted[len(predicted) // 2]
    user, item, old = before.targets.users[row], before.targets.items[row], before.targets.values[row]
    new = (4 if old > 4 else 5) if protocol in TOP_K_PROTOCOLS else (1 if old > 3 else 5)
    changed = np.where((data.log.users == user) & (data.log.items == item), new, data.log.values)
    after = quick(with_values(data, changed), spec, protocol, folds=2)
    assert prediction_for(after, user, item) == pytest.approx(prediction_for(before, user, item), abs=1e-12)


@pytest.mark.parametrize("protocol", ["lloo", "replay"])
@pytest.mark.parametrize("spec", registry.available())
def test_future_ratings_never_change_a_prediction(protocol, spec):
    """Under lloo the future is the user's own; under replay it is everyone's."""
    data = random_data(2, users=20, items=12, density=0.7)
    before = quick(data, spec, protocol)
    row = np.argsort(before.targets.times)[len(before.targets) // 2]
    user, item, now = before.targets.users[row], before.targets.items[row], before.targets.times[row]
    log = data.log
    future = (log.times >= now) & ~((log.users == user) & (log.items == item))
    future &= (log.users == user) | (protocol == "replay")
    assert future.any()
    after = quick(with_values(data, np.where(future, 6 - log.values, log.values)), spec, protocol)
    np.testing.assert_equal(prediction_for(after, user, item), prediction_for(before, user, item))


def test_loo_predicts_each_relevant_item_from_all_the_rest():
    assert profiles(log_of(*TWINS), "loo") == ["bcde", "abde", "abce", "abcd"]


def test_the_narrower_profile_holds_only_relevant_items():
    assert profiles(log_of(*TWINS), "loo", history="relevant") == ["cde", "ade", "ace", "acd"]


def test_lloo_predicts_every_event_from_strictly_earlier_ones():
    assert profiles(log_of(*TWINS), "lloo") == ["", "ab", "abcd"]
    assert len(quick(log_of(*TWINS), Constant, "lloo").targets) == 4


@pytest.mark.parametrize(("window", "expected"), [("30d", ["", "ab", "cd"]), (1, ["", "b", "d"])])
def test_a_history_window_slides(window, expected):
    assert profiles(log_of(*TWINS), "lloo", history_window=window) == expected


@pytest.mark.parametrize("protocol", ["loo", "lloo"])
def test_test_users_are_not_trained_on(protocol):
    spy = Spy()
    quick(random_data(), spy, protocol)
    assert not {profile.user for profile, _ in spy.calls} & set(spy.calls[0][1][0].users)


def test_replay_gives_a_model_exactly_the_strictly_earlier_events():
    data, spy = random_data(), Spy()
    quick(data, spy, "replay")
    for profile, given in spy.calls:
        times = np.sort(np.concatenate([part.times for part in given]))
        np.testing.assert_array_equal(times, np.sort(data.log.times[data.log.times < profile.now]))


def test_replay_tests_from_the_start_and_before_the_end():
    report = quick(log_of(*TWINS, "3 a 5 10"), Constant, "replay", start="1970-01-11", until="1970-02-10")
    assert report.targets.times.tolist() == [10 * DAY] * 4
    assert report.users_left_out == 1


def test_only_a_first_interaction_is_a_target_unless_repeats_are_asked_for():
    data = log_of(*(f"{user} {row}" for user in "12" for row in ("a 5 1", "b 5 2", "a 5 3")))
    assert len(quick(data, Constant, "lloo").targets) == 2
    repeated = quick(data, Constant, "lloo", repeats=True)
    assert (len(repeated.targets), repeated.results[0].metrics["recall@3"]) == (3, 1)


def test_a_later_change_of_mind_does_not_reach_an_earlier_profile():
    spy = Spy()
    quick(
        log_of(*(f"{user} {row}" for user in "12" for row in ("a 5 1", "b 5 2", "a 1 3", "c 5 4"))),
        spy,
        "lloo",
    )
    assert [profile.values.tolist() for profile, _ in spy.calls] == [[5], [5, 1]]


def test_the_history_is_not_ranked():
    assert quick(log_of(*TWINS), Constant, "loo").results[0].metrics["recall@1"] == 1


def test_a_target_without_a_prediction_never_hits():
    metrics = quick(log_of(*TWINS), "cf:neighbours=1", "lloo").results[0].metrics
    assert metrics["recall@10"] == metrics["coverage"] < 1


def test_a_constant_scorer_does_no_better_than_random():
    items = np.random.default_rng(0).integers(100, size=3000)
    data = build([str(row // 2) for row in range(3000)], list(map(str, items)), np.full(3000, 5.0))
    for result in quick(data, [Constant, "random"], "loo", test_users=0.9):
        assert result.metrics["recall@10"] == pytest.approx(10 / 99, abs=0.02)
        assert result.metrics["catalogue_coverage@10"] == 1


def test_popularity_comes_from_training_users_with_a_floor_of_one():
    data = log_of("1 a 5 0", "1 b 5 0", "2 a 5 0", "2 c 5 0")
    assert quick(data, Constant, "loo").results[0].metrics["novelty@10"] == 1


def test_kfold_predicts_every_rating_once_from_the_other_folds():
    data, spy = random_data(), Spy()
    report = quick(data, spy, "kfold", folds=4)
    fits = {id(given[0]): len(given[0]) for _, given in spy.calls}
    assert (len(fits), sum(fits.values()), len(report.targets)) == (4, 3 * len(data.log), len(data.log))


def test_leave_one_rating_out_orders_the_user_mean_backwards_and_says_so():
    report = quick(random_data(), "user_mean", "loo-rating")
    assert report["user_mean"].metrics["spearman"] == pytest.approx(-1)
    assert "biased" in repr(report)


@pytest.mark.parametrize("protocol", ["lloo", "replay"])
def test_dated_protocols_refuse_undated_ratings(protocol):
    with pytest.raises(EvaluationError, match="need dates"):
        quick(build(["1", "2"], ["a", "a"], [5, 4]), "popular", protocol)


def test_replay_on_the_ten_core(shared_data):
    report = quick(load(shared_data / "foodcom/ratings_10core.csv"), "popular", "replay", start="2012-04-02")
    assert len(report.targets) == 8775
    assert report["popular"].metrics["recall@10"] == pytest.approx(0.034, abs=0.001)
