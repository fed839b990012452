import io
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from support.kitchen import make_recipe

from mealplanner.imports import recomputing, tasks, upgrading
from mealplanner.jobs.models import Job
from mealplanner.plans.entries import add_recipe
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Link, Recipe


@pytest.fixture
def dish(owner):
    """It and its sauce, as an earlier release read them: free of allergens, and with no link."""
    made = make_recipe("Rice", ["100 g rice", "1 [recipe:Satay]"], owner=owner)
    make_recipe("Satay", ["50 g peanuts"], owner=owner)
    old = {
        "allergen_mask": 0,
        "contained_mask": 0,
        "allergens_known": True,
        "nutrition": {"energy_kcal": 111},
    }
    Recipe.objects.update(reader_version=0, link_problems={}, **old)
    Link.objects.all().delete()
    return Recipe.objects.get(pk=made.pk)


def test_recipes_are_read_again_by_themselves_and_eaten_entries_keep_their_figures(dish, owner):
    eaten, planned = (add_recipe(owner, owner.today(), meal, dish, 1) for meal in ("lunch", "dinner"))
    Entry.objects.filter(pk=eaten.pk).update(status=Entry.Status.EATEN)
    tasks.reread_if_needed(), tasks.reread_if_needed()
    for row in (dish, eaten, planned):
        row.refresh_from_db()
    assert (dish.allergens, Job.objects.get().result) == (["peanut"], {"recipes": 2})
    assert (eaten.base_nutrition, planned.base_nutrition) == ({"energy_kcal": 111}, dish.nutrition)


def test_an_interrupted_reading_goes_on_where_it_stopped(dish, monkeypatch):
    def stop(done, total):
        raise KeyboardInterrupt

    monkeypatch.setattr(recomputing, "_WRITE_RECIPES", 1)
    with pytest.raises(KeyboardInterrupt):
        upgrading.reread(stop)
    assert upgrading.reread(lambda done, total: None) == 1
    assert Recipe.objects.get(pk=dish.pk).allergens == ["peanut"]


def test_commands_and_admins_are_told_until_it_is_done(dish, client_for, admin, owner):
    def notes(*command):
        call_command(*command, stdout=io.StringIO(), stderr=(said := io.StringIO()))
        return said.getvalue()

    def is_told(person):
        return (
            "2 recipes have yet to be read again" in client_for(person).get(reverse("imports:personal")).text
        )

    assert "2 stored recipes" in notes("create_user", "first", "--token")
    assert (is_told(admin), is_told(owner)) == (True, False)
    notes("reread_recipes")
    assert ("stored recipes" in notes("create_user", "second", "--token"), is_told(admin)) == (False, False)


def test_a_job_that_failed_is_tried_again_after_a_pause(dish):
    Job.objects.create(kind=upgrading.JOB_KIND, status=Job.Status.FAILED, finished_at=timezone.now())
    tasks.reread_if_needed()
    assert upgrading.outdated().count() == 2
    Job.objects.update(finished_at=timezone.now() - upgrading.PAUSE_AFTER_A_STOP)
    tasks.reread_if_needed()
    assert not upgrading.outdated().exists()


def test_the_first_releases_backup_is_read_again(transactional_db):
    def eaten():
        return list(Entry.objects.filter(status=Entry.Status.EATEN).order_by("pk").values())

    backup = Path(__file__).parents[1] / "operations/backups/0.1.0.zip"
    call_command("restore", str(backup), stdout=io.StringIO(), stderr=(said := io.StringIO()))
    before = eaten()
    assert "reread_recipes" in said.getvalue()
    tasks.reread_if_needed()
    assert (upgrading.outdated().count(), eaten(), bool(before)) == (0, before, True)
