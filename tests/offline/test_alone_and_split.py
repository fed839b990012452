"""The protocols that give each user one list, against plain loops."""

from dataclasses import replace
from statistics import mean

import numpy as np
import pytest
from support.ratings import Constant, Spy, log_of, quick, random_data, suited, with_values
from support.reference import DAY

from evaluation.offline import EvaluationError, load
from recommender.algorithms import registry
from recommender.algorithms.data import Profile


class Arithmetic(Constant):
    """No two items tie, and the order depends on the whole history."""

    def score(self, profile):
        return np.sin(np.arange(1, self.size + 1) * (1 + profile.items @ profile.values))


class Coarse(Arithmetic):
    """Many ties, and some items without a prediction."""

    def score(self, profile):
        scores = super().score(profile).round()
        scores[::5] = np.nan
        return scores


def one_rating_a_day(data):
    days = np.random.default_rng(0).permutation(len(data.log)) * float(DAY)
    return data.part(replace(data.log, times=days))


def rows_of(log, user):
    own = log.take(log.users == user)
    return sorted(zip(own.times, own.items.tolist(), own.values, strict=True))


def scores_after(history, model):
    profile = Profile(np.array([row[1] for row in history], int), np.array([row[2] for row in history]))
    scores = np.nan_to_num(model.score(profile), nan=-9)
    return {item: score for item, score in enumerate(scores) if item not in profile.items}


def alone_by_hand(data, algorithm):
    model, aucs, recalls = algorithm().fit(data.dataset(data.log)), [], []
    for user in range(len(data.user_ids)):
        rows = rows_of(data.log, user)
        scores = scores_after(rows[: len(rows) // 2], model)
        liked = {item for _, item, stars in rows[len(rows) // 2 :] if stars >= 4}
        if len(rows) >= 6 and liked:
            pairs = [(scores[one], scores[other]) for one in liked for other in scores.keys() - liked]
            aucs.append(mean((one > other) + (one == other) / 2 for one, other in np.array(pairs).tolist()))
            recalls.append(len(liked & set(sorted(scores, key=scores.get)[-3:])) / len(liked))
    return mean(aucs), mean(recalls)


def test_alone_equals_a_plain_loop():
    data = one_rating_a_day(random_data(users=40))
    report = quick(data, [Arithmetic, Coarse], "alone")
    metrics = report["Arithmetic"].metrics
    assert (metrics["auc"], metrics["recall@3"]) == pytest.approx(alone_by_hand(data, Arithmetic))
    assert report["Coarse"].metrics["auc"] == pytest.approx(alone_by_hand(data, Coarse)[0])


@pytest.mark.parametrize("as_served", [False, True])
def test_alone_shows_a_model_nothing_but_the_first_half(as_served):
    rows = [f"1 {item} 5 {day}" for day, item in enumerate("gfedcba")] + ["2 h 5 0"]
    spy = Spy()
    report = quick(log_of(*rows), spy, "alone", as_served=as_served)
    for profile, given in spy.calls:
        assert (profile.items.tolist(), sum(map(len, given))) == ([6, 5, 4], 0)
        assert profile.now < 3 * DAY
    assert spy.calls
    assert "fewer than 6 ratings are left out: 1." in repr(report)


def test_alone_gives_no_algorithm_a_trace_of_the_crowd():
    data = one_rating_a_day(random_data(users=12))
    user = int(quick(data, Constant, "alone").targets.users[0])
    others = data.log.users != user
    # Everyone else now rates other recipes, and otherwise.
    items = np.where(others, (data.log.items + 5) % len(data.items), data.log.items)
    changed = with_values(data, np.where(others, 6 - data.log.values, data.log.values))
    changed = replace(changed, log=replace(changed.log, items=items))
    before, after = (quick(given, list(registry.available()), "alone") for given in (data, changed))
    for one, other in zip(before, after, strict=True):
        own = (result.predictions[result.outcome.targets.users == user] for result in (one, other))
        np.testing.assert_array_equal(*own, err_msg=one.algorithm)
    assert before["popular"].metrics["auc"] == 0.5


def test_without_dates_the_seed_chooses_the_half():
    data = random_data()
    data = data.part(replace(data.log, times=None))
    first, again, other = (quick(data, "cb", "alone", seed=seed).targets.items.tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("protocol", ["alone", "replay", "loo", "kfold", "split"])
def test_the_two_halves_share_out_the_users_and_keep_their_predictions(protocol):
    data = suited(random_data(users=60), protocol)

    def predicted(half):
        return {
            row[1:3]: str(row[4]) for row in quick(data, "popular", protocol, half=half).prediction_rows()
        }

    a, b = predicted("a"), predicted("b")
    assert a | b == predicted(None)
    assert {user for user, _ in a}.isdisjoint(user for user, _ in b)


def test_split_equals_a_plain_loop():
    data = suited(random_data(users=40), "split")
    model, errors, hits = Arithmetic().fit(data.dataset(data.log)), [], []
    for user in range(len(data.user_ids)):
        scores = scores_after(rows_of(data.log, user), model)
        for _, item, stars in rows_of(data.test, user):
            errors.append(abs(scores[item] - stars))
            hits += [item in sorted(scores, key=scores.get)[-3:]] * int(stars >= 4)
    report = quick(data, Arithmetic, "split")
    metrics = report["Arithmetic"].metrics
    assert (metrics["mae"], metrics["recall@3"]) == pytest.approx((mean(errors), np.mean(hits)))
    assert len(list(report.prediction_rows())) == len(data.test)


def test_split_shows_a_model_nothing_of_the_test_file():
    data, spy = suited(random_data(), "split"), Spy()
    quick(replace(data, test=replace(data.test, times=data.test.times + 999 * DAY)), spy, "split")
    for profile, (training,) in spy.calls:
        assert len(training) == len(data.log)
        assert set(profile.items) == set(data.log.items[data.log.users == profile.user])
        assert profile.now == data.log.times.max() + 1


def columns(*rows):
    return dict(zip(("user", "item", "rating"), zip(*map(str.split, rows), strict=True), strict=False))


def test_split_says_what_became_of_new_users_new_recipes_and_shared_pairs():
    report = quick(
        columns("1 a 5", "1 b 2", "2 b 4"),
        "mean",
        "split",
        test=columns("1 a 5", "2 c 4", "ann a 5", "ann b 1"),
    )
    assert [row[1:4] for row in report.prediction_rows()] == [("2", "c", 4), ("ann", "a", 5), ("ann", "b", 1)]
    assert [note[-4:] for note in report.notes] == [": 1.", ": 2.", ": 1."]
    assert report["mean"].predictions == pytest.approx([11 / 3] * 3)


def test_plain_interactions_have_lists_and_no_rating_error():
    data = load(columns("1 a", "2 a", "2 b", "3 c", "4 b"), test=columns("3 a", "1 c"))
    metrics = quick(data, "popular", "split", k=2)["popular"].metrics
    assert (metrics["recall@2"], metrics["auc"]) == (1, 0.25)
    assert "mae" not in quick(data, "mean", "split")["mean"].metrics
    with pytest.raises(EvaluationError, match="plain interactions"):
        quick(columns("1 a", "2 a"), "mean", "kfold")


@pytest.mark.parametrize(
    ("protocol", "test", "cause"),
    [
        ("split", None, "needs a test file"),
        ("loo", columns("1 b 5"), "for the protocol split"),
        ("split", columns("1 a 5"), "also a pair of the training file"),
        ("split", columns("1 b 2"), "nothing to predict"),
        ("alone", None, "6 ratings or more"),
    ],
)
def test_data_that_does_not_suit_the_protocol_says_why(protocol, test, cause):
    with pytest.raises(EvaluationError, match=cause):
        quick(columns("1 a 5", "2 b 4"), "popular", protocol, test=test)
