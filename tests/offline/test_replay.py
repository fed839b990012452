"""Established recipes and refits, against plain loops."""

import numpy as np
import pytest
from support.ratings import Constant, quick, random_data
from support.reference import DAY

from evaluation.offline.settings import iso
from recommender.own_algorithms import servable

START = 15_100 * DAY


class Counting(Constant):
    """Popularity as it stood at the last fit. No two items tie."""

    def fit(self, dataset):
        size = len(dataset.items)
        self.counts = np.bincount(dataset.interactions.items, minlength=size) + np.arange(size) / size
        return self

    def score(self, profile):
        return self.counts.copy()


def replay(data, algorithm=Counting, **options):
    report = quick(data, {"it": algorithm}, "replay", start=iso(START), **options)
    return report, list(zip(*vars(report.targets).values(), strict=True))


def counts_before(data, moment):
    return Counting().fit(data.dataset(data.log.take(data.log.times < moment))).counts


def test_established_recipes_are_the_only_candidates_and_targets():
    data = random_data(users=30)
    counts, log = counts_before(data, START), data.log
    report, targets = replay(data, established=6, refit="never")
    assert targets == [row for row in replay(data)[1] if counts[row[1]] >= 6]
    ranks = []
    for user, item, _, time in targets:
        seen = log.items[(log.users == user) & (log.times < time)]
        rivals = [other for other in range(len(counts)) if counts[other] >= 6 and other not in seen]
        ranks.append(1 + sum(counts[other] > counts[item] for other in rivals))
    assert report["it"].outcome.ranks.tolist() == ranks
    for result in (report["it"], replay(data, established=6, as_served=True)[0]["it"]):
        lists = result.outcome.lists
        assert counts.min() < 6 <= counts[lists[lists >= 0]].min()


@pytest.mark.parametrize("algorithm", [Counting, servable(Counting)])
@pytest.mark.parametrize("as_served", [False, True])
def test_a_refit_has_all_that_is_strictly_earlier(algorithm, as_served):
    data = random_data()
    report, targets = replay(data, algorithm, refit=1, as_served=as_served)
    expected = [counts_before(data, time)[item] for _, item, _, time in targets]
    assert report["it"].predictions.tolist() == expected


def test_a_model_is_refitted_at_its_first_list_of_each_interval():
    data = random_data()
    report, targets = replay(data, refit="30d")
    fitted = {0: START}
    for *_, time in targets:
        fitted.setdefault((time - START) // (30 * DAY), time)
    expected = [
        counts_before(data, fitted[(time - START) // (30 * DAY)])[item] for _, item, _, time in targets
    ]
    assert report["it"].predictions.tolist() == expected
    assert "every 30d: it." in repr(report)


def test_refits_are_the_default_and_can_be_turned_off():
    data = random_data()
    (frozen, targets), (default, _) = replay(data, refit="never"), replay(data)
    expected = [counts_before(data, START)[item] for _, item, _, _ in targets]
    assert frozen["it"].predictions.tolist() == expected != default["it"].predictions.tolist()
    assert "only once" in repr(frozen)
    assert "fitted again" in repr(default)
    assert not replay(data, "popular")[0].notes
