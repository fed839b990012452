"""What an install that holds an earlier release's starter recipes gets from this one."""

from dataclasses import replace

import pytest

from mealplanner.imports.models import Origin
from mealplanner.jobs.models import Job
from mealplanner.recipes import starter
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import apply_draft, save_recipes, set_collection_hidden, update_recipes

OLD = ("spaghetti-bolognese", "moussaka", "shakshuka")
NEW = ("minted-peas", "keema-with-peas-and-spinach")


@pytest.fixture(scope="module")
def drafts():
    return {draft.external_id: draft for draft in starter.starter_drafts()}


@pytest.fixture(autouse=True)
def few(db, drafts, monkeypatch):
    monkeypatch.setattr(starter, "starter_drafts", lambda: [drafts[name] for name in OLD + NEW])


@pytest.fixture
def collection(drafts):
    collection = Collection.objects.create(name=starter.COLLECTION_NAME)
    unlabelled = [replace(drafts[name], keeps_days=None, freezes=None, model_labelled=[]) for name in OLD]
    save_recipes([apply_draft(Recipe(collection=collection), draft) for draft in unlabelled])
    Recipe.objects.update(reader_version=1, keeps_days=0, freezes=False)
    return collection


def stored(name):
    return Recipe.objects.get(external_id=name)


def edit(name, **changes):
    update_recipes(Recipe.objects.filter(external_id=name), **changes)


def test_it_gets_the_new_recipes_and_the_labels_once(collection):
    assert starter.update_starter() == len(NEW)
    moussaka = stored("moussaka")
    assert (moussaka.keeps_days, moussaka.freezes) == (3, True)
    assert moussaka.model_labelled == ["keeps_days", "freezes"]
    assert moussaka.reader_version == 1  # so its lines are still read again
    assert collection.recipes.filter(listed=True).count() == len(OLD + NEW)
    assert Job.objects.filter(kind="retrain").count() == 1

    edit("moussaka", stated_keeps_days=None, stated_freezes=None)
    before = list(Recipe.objects.order_by("pk").values())
    assert starter.update_starter() == 0
    assert list(Recipe.objects.order_by("pk").values()) == before


def test_edits_stay_and_a_changed_dish_gets_no_label(collection):
    lines = [*stored("moussaka").lines, "200 g prawns"]
    edit("moussaka", lines=lines)
    edit("spaghetti-bolognese", title="Our ragù")
    edit("shakshuka", stated_keeps_days=1)
    starter.update_starter()
    assert (stored("moussaka").lines, stored("moussaka").stated_keeps_days) == (lines, None)
    assert (stored("spaghetti-bolognese").title, stored("spaghetti-bolognese").keeps_days) == ("Our ragù", 3)
    assert (stored("shakshuka").stated_keeps_days, stored("shakshuka").model_labelled) == (1, [])


def test_a_deleted_recipe_does_not_come_back(collection):
    edit("moussaka", archived=True)
    assert starter.update_starter() == len(NEW)
    assert not stored("moussaka").listed


def test_nothing_is_added_where_all_of_it_was_deleted(collection):
    update_recipes(collection.recipes.all(), archived=True)
    assert (starter.update_starter(), Recipe.objects.count()) == (0, len(OLD))


def test_a_hidden_collection_stays_hidden_and_is_whole_when_shown_again(collection):
    set_collection_hidden(collection, True)
    starter.update_starter()
    assert not Recipe.objects.filter(listed=True).exists()
    set_collection_hidden(collection, False)
    assert Recipe.objects.filter(listed=True).count() == len(OLD + NEW)


@pytest.mark.parametrize("load", [starter.update_starter, starter.load_starter])
def test_a_renamed_collection_is_found(load, collection):
    Collection.objects.update(name="House recipes")
    assert load() == len(NEW)
    assert Collection.objects.get().recipes.count() == len(OLD + NEW)


def test_an_install_that_never_loaded_it_gets_nothing():
    assert (starter.update_starter(), Collection.objects.count()) == (0, 0)


def test_imported_recipes_under_its_name_are_not_taken_for_it(collection):
    for recipe in collection.recipes.all():
        Origin.objects.create(recipe=recipe, key=0, fingerprint=0, file=0)
    assert (starter.update_starter(), Recipe.objects.count()) == (0, len(OLD))
