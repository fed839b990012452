import base64
import datetime as dt
import json

import numpy as np
import pytest
from django.utils import timezone
from support.kitchen import make_recipe

from mealplanner.recipes.catalogue import current_catalogue
from recommender import feedback, pools, serving, tokens, training
from recommender.algorithms.samplers import chance
from recommender.experiment_hook import Assignment
from recommender.history import History
from recommender.live_algorithm import set_live_spec
from recommender.loaded import model_for
from recommender.logbook import log_impression
from recommender.models import Impression, Pool
from recommender.retention import forget_unused_pools

FOODS = ("salmon", "beef", "tofu", "lentils", "chicken breast", "potatoes")


@pytest.fixture
def history(owner):
    recipes = [
        make_recipe(f"{food} dish {number}", lines=[f"200 g {food}", f"50 g {side}"])
        for food in FOODS
        for number, side in enumerate(("rice", "peas", "carrots", "spinach"))
    ]
    for recipe, stars in zip(recipes[::5], (5, 4, 5, 3, 4), strict=True):
        feedback.rate(owner.pk, recipe.pk, stars)
    catalogue = current_catalogue()
    return History.load(owner.pk, catalogue.items, catalogue.readable_by(owner.pk))


def assign(monkeypatch, assignment):
    class Experiments:
        def assignment(self, user_id):
            return assignment

        def specs(self):
            return filter(None, [assignment.spec, assignment.rival])

    monkeypatch.setattr("django.conf.settings.EXPERIMENTS", Experiments())


def ask(history, assignment, context="today", k=6):
    places = np.arange(len(history.catalogue))
    return serving.recommend(
        history,
        assignment,
        places % 4 > 0,
        k,
        context=context,
        last=places % 7 == 0,
        nudge=np.sin,
        preferred=[places > 20],
    )


def shown(history, listed):
    served = tokens.read_token(listed[0].token, history.user_id).served
    log_impression(served)
    return Impression.objects.get(list_id=served.id)


def test_pipelines_with_one_scorer_share_its_model(history, monkeypatch):
    set_live_spec("cb+varied+sampled")
    assign(monkeypatch, Assignment("cb+plain"))
    assert [version.spec for version in training.retrain()] == ["cb"]
    assert training.ready_version("cb+varied") is not None


def test_a_sampled_list_keeps_its_pool_and_can_be_asked_for_again(history):
    spec, ids = "blend+sampled:share=0.5,pool=12", history.catalogue.ids
    training.retrain()
    for context in map(str, range(30)):  # Enough that some list is sure to begin with a drawn item.
        listed = ask(history, Assignment(spec), context)
        impression = shown(history, listed)
        pool = impression.pool
        assert impression.sources == [one.source for one in listed]
        assert impression.probabilities == [
            chance(pool.items.index(item), place, len(pool.items), pool.share)
            for place, item in enumerate(impression.items)
        ]
        assert set(pool.items) <= set(ids[np.arange(len(ids)) % 4 > 0].tolist())
        with model_for(spec, history.catalogue) as loaded:
            again = loaded.model.answer(history.profile(loaded), pools.request_of(pool, ids))
        assert ids[[pick.item for pick in again.picks]].tolist() == pool.items[:6]
    assert Impression.objects.filter(probabilities__0__lt=0.5).exists()


def test_a_reload_keeps_the_list_and_unseen_pools_go(history):
    assignment = Assignment("cb+sampled:share=0.5")
    first, second = ask(history, assignment), ask(history, assignment)
    assert [one.item_id for one in first] == [one.item_id for one in second]
    kept = shown(history, second).pool
    ask(history, assignment, "never seen")
    forget_unused_pools(timezone.now())
    assert Pool.objects.count() == 2
    forget_unused_pools(timezone.now() + dt.timedelta(days=8))
    assert list(Pool.objects.all()) == [kept]


def test_without_sampling_serving_writes_nothing(history):
    listed = ask(history, Assignment("blend"))
    assert not Pool.objects.exists()
    impression = shown(history, listed)
    assert (impression.probabilities, impression.pool, impression.teams) == (None, None, None)


def test_an_interleaved_list_has_each_rankers_own_items_and_reasons(history, monkeypatch):
    assignment = Assignment("random+plain+sampled", rival="cb+plain")
    assign(monkeypatch, assignment)
    training.retrain()
    own = [ask(history, Assignment(spec)) for spec in ("random", "cb")]
    listed = ask(history, assignment)
    for one in listed:
        assert (one.item_id, one.reason) in [(its.item_id, its.reason) for its in own[one.team]]
    impression = shown(history, listed)
    assert impression.teams == [one.team for one in listed]
    assert sum(impression.teams) == 3
    assert impression.probabilities is None


def test_liking_follows_the_persons_arm_but_no_side_of_an_interleaving(history, monkeypatch):
    default, by_cb = serving.liking(history).tolist(), serving.liking(history, "cb").tolist()
    assert default != by_cb
    for assignment, expected in [
        (Assignment("cb"), by_cb),
        (Assignment(None), default),
        (Assignment("cb", rival="cf"), default),
        (Assignment("no_longer_installed"), default),
    ]:
        assign(monkeypatch, assignment)
        assert serving.liking(history).tolist() == expected


def test_stars_are_predicted_only_by_a_scorer_that_can(history):
    stars = serving.predicted_stars(history, "blend+plain", [0, 1])
    assert ((stars >= 1) & (stars <= 5)).all()
    assert np.isnan(serving.predicted_stars(history, "popular", [0, 1])).all()


def test_the_longest_token_is_accepted():
    served = tokens.ServedList(
        *("f" * 32, 10**9, "2031-03-12 breakfast", [10**7] * 100, "a" * 200, True, 10**6, "b" * 100),
        sources=["hybrid_recipe", "cb", "popular", "taste"] * 25,
        probabilities=[0.9, 0.1 / 199] * 50,
        pool_id="e" * 32,
    )
    assert tokens.read_token(served.tokens()[-1], 10**9).served == served


def test_a_token_from_before_sources_were_logged_still_reads():
    fields = ["f" * 32, 7, "2031-03-12 dinner", [4, 5], "cb", False, 1, ""]
    body = base64.urlsafe_b64encode(json.dumps(fields).encode()).decode().rstrip("=") + ".2"
    placement = tokens.read_token(f"{body}.{tokens._signature(body)}", 7)
    assert (placement.item_id, placement.served.sources) == (5, None)
