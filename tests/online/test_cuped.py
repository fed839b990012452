import numpy as np
import pytest

from evaluation.online.cuped import History, compare_adjusted
from evaluation.online.sequential import Sums, compare


def trial(seed, people=200, with_history=1.0, lift=0.0, steady=True):
    """People keep their own rate and pace from before the start, unless they are not `steady`."""
    chance = np.random.default_rng(seed)
    rate, pace = chance.beta(2, 6, people), 30 * chance.lognormal(0, 0.5, people)
    treated = chance.random(people) < 0.5
    # Those with a history are the keener clickers, so leaving the others out would show as bias.
    earlier = chance.poisson(pace) * (rate >= np.quantile(rate, 1 - with_history))
    before = Sums(1.0 * chance.binomial(earlier, rate if steady else chance.permutation(rate)), 1.0 * earlier)
    lists = chance.poisson(pace).astype(float)
    clicks = chance.binomial(lists.astype(int), np.minimum(rate + lift * treated, 1)).astype(float)
    control, arm = (Sums(clicks * members, lists * members) for members in (~treated, treated))
    return control, arm, History(before, ~treated, treated)


@pytest.mark.parametrize(("with_history", "least_removed"), [(1, 0.5), (0.5, 0.1)])
def test_the_variance_said_to_be_removed_is_removed_and_no_bias_is_added(with_history, least_removed):
    trials = [trial(seed, with_history=with_history, lift=0.05) for seed in range(400)]
    effects = [compare_adjusted(*one, lift=0.2) for one in trials]
    adjusted = np.array([effect.difference for effect in effects])
    plain = np.array([compare(*one[:2]).difference for one in trials])
    said = np.mean([effect.variance_removed for effect in effects])
    assert said > least_removed
    assert 1 - adjusted.var() / plain.var() == pytest.approx(said, abs=0.08)
    assert adjusted.mean() == pytest.approx(0.05, abs=3 * adjusted.std() / 20)
    assert np.mean([effect.interval[0] < 0.05 < effect.interval[1] for effect in effects]) > 0.95


def test_a_history_that_foretells_nothing_is_not_said_to_help():
    removed = [compare_adjusted(*trial(seed, steady=False), lift=0.2).variance_removed for seed in range(50)]
    assert 0 <= np.mean(removed) < 0.01


def test_with_hardly_any_history_the_plain_comparison_stands():
    control, arm, history = trial(0, with_history=0.04)
    assert compare_adjusted(control, arm, history, lift=0.2) == compare(control, arm)
