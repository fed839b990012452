import datetime as dt

import numpy as np
import pytest
from django.core.management import call_command
from support.kitchen import make_recipe

from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.tasks import retrain_if_stale
from recommender import feedback, training
from recommender.algorithms.live import LiveModel
from recommender.alignment import Alignment
from recommender.fold import zeta
from recommender.live_algorithm import live_spec, set_live_spec
from recommender.loaded import UNTRAINED, model_for
from recommender.models import Feedback, ModelVersion
from recommender.snapshot import live_dataset


@pytest.fixture
def recipe(db):
    return make_recipe()


def serving_version():
    with model_for(live_spec(), current_catalogue().items) as loaded:
        return loaded.version


@pytest.mark.parametrize(
    ("events", "value"),
    [
        ({}, None),
        ({"printed": True}, 4),
        ({"planned": True}, 4),
        ({"planned": True, "eaten": True}, 4.5),
        ({"eaten": True, "dismissed": True}, 2),
        ({"stars": 3, "dismissed": True, "eaten": True}, 3),
    ],
)
def test_zeta(events, value):
    assert zeta(**events) == value


def test_a_new_model_is_picked_up_and_old_files_are_dropped(recipe):
    assert serving_version() == UNTRAINED
    versions = [training.retrain()[0] for _ in range(3)]
    assert serving_version() == versions[-1].pk
    assert [version.file.storage.exists(version.file.name) for version in versions] == [False, True, True]


def test_a_failed_training_leaves_the_last_good_model(recipe, monkeypatch):
    (good,) = training.retrain()
    monkeypatch.setattr(LiveModel, "train", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in training.retrain()[0].error
    assert serving_version() == good.pk


def test_a_lost_file_falls_back_to_the_version_before(recipe):
    older, newer = (training.retrain()[0] for _ in range(2))
    newer.file.storage.delete(newer.file.name)
    assert serving_version() == older.pk


def test_a_damaged_model_is_trained_again_at_the_start(recipe):
    (damaged,) = training.retrain()
    with damaged.file.open("wb") as file:
        file.write(b"damaged")
    training.ensure_model()
    assert serving_version() > damaged.pk


def test_the_schedule_retrains_only_after_a_change(recipe, owner):
    for _ in range(2):
        retrain_if_stale()
    assert ModelVersion.objects.count() == 1
    feedback.rate(owner.pk, recipe.pk, 5)
    retrain_if_stale()
    assert ModelVersion.objects.count() == 2


def test_the_command_switches_the_live_algorithm(recipe, owner, api_for):
    call_command("retrain", algorithm="cf:neighbours=5")
    assert api_for(owner).get("/api/v1/days/2031-03-12/suggestions/").json()["algorithm"] == "cf:neighbours=5"
    with pytest.raises(ValueError, match="Unknown algorithm"):
        set_live_spec("oracle")


def test_other_peoples_ratings_count_before_the_next_training(recipe, owner, stranger, api_for):
    liked = [make_recipe(f"Dish {number}") for number in range(8)][5]
    set_live_spec("popular")
    training.retrain()
    feedback.rate(stranger.pk, liked.pk, 5)
    assert (
        api_for(owner).get("/api/v1/days/2031-03-12/suggestions/").json()["items"][0]["recipe"]["id"]
        == liked.pk
    )


def test_a_researchers_snapshot_holds_nothing_private(recipe, owner):
    secret = make_recipe("Secret", ["100 g salmon"], owner=owner)
    feedback.rate(owner.pk, secret.pk, 5)
    feedback.record(owner.pk, recipe.pk, "print")
    dataset = live_dataset(include_private=False)
    assert (dataset.items.titles, dataset.items.feature_names) == ([recipe.title], recipe.features)
    np.testing.assert_array_equal(dataset.interactions.values, [4])


def test_a_snapshot_holds_the_measures_and_tags_of_public_recipes(owner):
    make_recipe("Secret", ["100 g salmon"], owner=owner, cuisine="Ours", minutes=5)
    known = make_recipe("Rice", ["100 g rice"], cuisine="Thai", tags=["Steamed ", "thai"], minutes=20)
    make_recipe("Mystery", ["100 g zzqx"])
    items = live_dataset(include_private=False).items
    assert items.tags == [("thai", "steamed"), ()]
    np.testing.assert_array_equal(items.measures["minutes"], [20, np.nan])
    np.testing.assert_array_equal(items.measures["energy_kcal"], [known.nutrition["energy_kcal"], np.nan])


def test_measures_and_tags_follow_the_models_order(db):
    recipe = make_recipe(cuisine="Thai", minutes=20)
    items = Alignment.of(np.array([recipe.pk + 1, recipe.pk]), [], current_catalogue().items).items
    assert items.tags == [(), ("thai",)]
    np.testing.assert_array_equal(items.measures["minutes"], [np.nan, 20])


def test_importing_ratings_twice_changes_nothing(recipe, owner, stranger):
    when = dt.datetime(2012, 4, 2, tzinfo=dt.UTC)
    rows = [(owner.pk, recipe.pk, 5, when), (stranger.pk, recipe.pk, 3, None)]
    assert vars(feedback.import_ratings(rows)) == {"created": 2, "updated": 0, "unchanged": 0}
    rows[1] = (stranger.pk, recipe.pk, 4, None)
    assert vars(feedback.import_ratings(rows)) == {"created": 0, "updated": 1, "unchanged": 1}
    assert sorted(Feedback.objects.values_list("value", flat=True)) == [4, 5]


def test_models_that_are_laid_out_alike_share_their_items(recipe):
    catalogue = current_catalogue().items
    ids, names = catalogue.ids, list(catalogue.feature_names)
    first = Alignment.of(ids, names, catalogue)
    assert Alignment.of(ids.copy(), list(names), catalogue) is first
    assert Alignment.of(ids, ["gone", *names], catalogue).items.feature_names == ["gone", *names]
    assert Alignment.of(np.array([10**6]), ["gone", *names], catalogue).positions.tolist() == [-1, 0]
