from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.made_up_dishes import catalogue, crowd_of, person, titles
from support.reference import DAY, profile_of, random_dataset

from recommender.algorithms import registry, rerankers
from recommender.algorithms.base import Algorithm
from recommender.algorithms.interleaving import team_draft
from recommender.algorithms.live import LiveModel, Pick, Reason, describe
from recommender.algorithms.pipeline import Pipeline
from recommender.algorithms.registry import available, create
from recommender.algorithms.rerankers import Request, Reranker
from recommender.algorithms.samplers import Sampled, chance

ITEMS = catalogue()
ALL = np.ones(len(ITEMS), bool)
NOBODY = crowd_of(ITEMS, [])
CURRY_FAN = person(ITEMS, {"tofu curry": 5, "egg curry": 5, "beef pie": 2}, days_ago=30)


def picks_of(items):
    return [Pick(item, "cb", Reason("variety")) for item in items]


@pytest.mark.parametrize(
    ("spec", "stages"),
    [
        ("blend", ("blend", "varied", "top")),
        ("cb", ("cb", "plain", "top")),
        ("blend+plain", ("blend", "plain", "top")),
        (" CB + Varied:new=no ", ("CB", "varied:new=false", "top")),
        ("ease:regularisation=1e+3", ("ease:regularisation=1e+3", "plain", "top")),
        ("ease:regularisation=1e+3+sampled:pool=5", ("ease:regularisation=1e+3", "plain", "sampled:pool=5")),
    ],
)
def test_a_spec_names_its_stages(spec, stages):
    pipeline = Pipeline.parse(spec)
    assert (pipeline.scorer, pipeline.reranker.spec, pipeline.sampler.spec) == stages
    assert Pipeline.parse(str(pipeline)).reranker.spec == pipeline.reranker.spec


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("cb+vared", "Unknown stage 'vared'"),
        ("cb+varied+smpled", "Unknown stage 'smpled'"),
        ("cb+", "Unknown stage ''"),
        ("varied", "Unknown algorithm 'varied'"),
        ("cb+sampled+varied", "out of place"),
        ("cb+plain+varied", "out of place"),
        ("cb+varied:spice=1", "no parameter 'spice'"),
        ("cb+sampled:share=0.9", "at most 0.5"),
    ],
)
def test_a_wrong_spec_names_the_cause(spec, cause):
    with pytest.raises(ValueError, match=cause):
        create(spec)


def test_the_rules_belong_to_the_reranker_and_not_to_the_scorer():
    class SameScores(Algorithm):
        name, predicts_ratings = "same_scores", False

        def fit(self, dataset):
            self.blend = create("blend").fit(dataset)
            return self

        def score(self, profile):
            return self.blend.score(profile)

    def listed(algorithm, spec):
        model = LiveModel.around(algorithm.fit(NOBODY), NOBODY, spec)
        return [pick.item for pick in model.rank(CURRY_FAN, ALL, 10)], model.liking(CURRY_FAN).tolist()

    assert listed(SameScores(), "same_scores+varied") == listed(create("blend"), "blend")
    assert listed(SameScores(), "same_scores") == listed(create("blend"), "blend+plain")
    assert listed(SameScores(), "same_scores") != listed(create("blend"), "blend")


def test_each_rule_can_be_turned_off():
    def listed(spec):
        picks = LiveModel.train(spec, NOBODY).rank(CURRY_FAN, ALL, 10)
        return {pick.reason.kind for pick in picks}, sum("curry" in title for title in titles(ITEMS, picks))

    kinds, curries = listed("tfidf+varied")
    assert {"favourite", "new"} <= kinds
    assert curries <= 4 < listed("tfidf+varied:variety=false")[1]
    assert "favourite" not in listed("tfidf+varied:favourites=false")[0]
    assert "new" not in listed("tfidf+varied:new=false")[0]


@pytest.mark.parametrize("scorer", list(available()))
def test_any_scorer_varied_and_sampled_keeps_to_the_request(scorer):
    rng = np.random.default_rng(0)
    for seed in range(6):
        dataset = random_dataset(seed, users=seed * 5, items=seed * 14, density=0.15)
        model = LiveModel.train(f"{scorer}+varied+sampled:share=0.5,pool=15", dataset)
        size = len(dataset.items)
        for user in range(4):
            profile = replace(profile_of(dataset, user, 15_200.0 * DAY), taste={1: -1.0} if user % 2 else {})
            allowed, last, k = rng.random(size) < rng.random(), rng.random(size) < 0.3, rng.integers(0, 25)
            draw = model.answer(profile, Request(allowed, k, last, np.sin, user))
            chosen = [pick.item for pick in draw.picks]
            assert len(set(chosen)) == len(chosen) == min(k, allowed.sum())
            assert allowed[chosen].all()
            assert (allowed & ~last)[list(draw.pool)].all()
            assert sorted(last[chosen]) == list(last[chosen])
            assert all(describe(pick.reason, dataset.items) for pick in draw.picks)


def test_a_pool_begins_with_the_list_as_it_would_be_without_sampling():
    model = LiveModel.train("blend+sampled", NOBODY)
    draw = model.answer(CURRY_FAN, Request(ALL, 10, ~ALL))
    unsampled = model.rank(CURRY_FAN, ALL, 10, pipeline=Pipeline.parse("blend"))
    assert len(draw.pool) == 30
    assert list(draw.pool[:10]) == [pick.item for pick in unsampled]
    assert model.answer(CURRY_FAN, Request(ALL, 10, ~ALL)) == draw


@pytest.mark.parametrize("size", [1, 2, 3, 6, 7])
def test_the_logged_probabilities_are_the_true_ones(size):
    sampler, pool, draws, seen = Sampled(share=0.4), picks_of(range(size)), 4000, Counter()
    for seed in range(draws):
        picks = sampler.draw(pool[:3], lambda _: pool, seed).picks
        seen.update((pick.item, place, pick.probability) for place, pick in enumerate(picks))
    assert len(seen) == size * min(size, 3)
    for (item, place, probability), count in seen.items():
        assert probability == chance(item, place, size, 0.4) == pytest.approx(count / draws, abs=0.025)


def test_an_own_reranker_cannot_leave_the_diet(monkeypatch):
    class First(Reranker):
        name = "first"

        def order(self, opinion, request):
            return picks_of(range(request.k))

    monkeypatch.setattr(rerankers, "_classes", rerankers.available())
    rerankers.register(First)
    model = LiveModel.train("cb+first", NOBODY)
    assert [pick.item for pick in model.rank(CURRY_FAN, ALL, 3)] == [0, 1, 2]
    with pytest.raises(ValueError, match="not allowed"):
        model.rank(CURRY_FAN, np.arange(len(ITEMS)) > 0, 3)


def test_a_draft_takes_turns_with_a_fair_coin():
    rng, starts = np.random.default_rng(0), []
    for seed in range(300):
        lists = [rng.permutation(12)[:7].tolist() for _ in range(2)]
        drafted = team_draft(*map(picks_of, lists), 7, seed)
        placed = [pick.item for pick in drafted]
        assert len(set(placed)) == 7
        for place, pick in enumerate(drafted):
            assert pick.item == next(item for item in lists[pick.team] if item not in placed[:place])
        assert all(drafted[place].team != drafted[place + 1].team for place in (0, 2, 4))
        starts.append([drafted[place].team for place in (0, 2, 4, 6)])
    assert np.mean(starts, axis=0) == pytest.approx(0.5, abs=0.09)
    assert len(set(map(tuple, starts))) == 16


def test_the_manuals_own_algorithm_and_reranker_work(monkeypatch):
    monkeypatch.setattr(registry, "_classes", registry.available())
    monkeypatch.setattr(rerankers, "_classes", rerankers.available())
    page = (Path(__file__).parents[2] / "docs" / "algorithms.md").read_text()
    for block in page.split("```python\n")[1:]:
        exec(block.split("```")[0], {})
    minutes = np.arange(len(ITEMS), 0.0, -1)
    items = replace(ITEMS, titles=list(ITEMS.titles), measures={"minutes": minutes})
    picks = LiveModel.train("most_rated+quickest", crowd_of(items, [])).rank(CURRY_FAN, ALL, 10)
    taken = minutes[[pick.item for pick in picks]].tolist()
    assert len(taken) == 10
    assert taken == sorted(taken)
