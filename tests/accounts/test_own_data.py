from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from support.kitchen import make_recipe
from support.people import PASSWORD

from mealplanner.accounts.models import ApiToken, User
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
from recommender import feedback
from recommender.models import Event, Feedback


def live_a_little(user):
    recipe = make_recipe(f"Stew of {user}", owner=user)
    recipe.photo.save(f"{user}.jpg", ContentFile(b"a photo"))
    entries.add_recipe(user, date(2026, 3, 2), "dinner", recipe, 1)
    feedback.rate(user.pk, recipe.pk, 5)
    ApiToken.issue(user, "A script")
    return recipe


def download(client):
    archive = ZipFile(BytesIO(client.post("/account/data/download/").getvalue()))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def delete(client, password=PASSWORD):
    return client.post("/account/data/", {"password": password})


def test_the_download_holds_plans_ratings_logs_recipes_and_photos(owner, client_for):
    live_a_little(owner)
    files = download(client_for(owner))
    assert files["files/photos/owner.jpg"] == "a photo"
    assert "Stew of owner" in files["tables/plans.entry.json"]
    assert "Stew of owner" in files["tables/recipes.recipe.json"]
    assert '"stars": 5' in files["tables/recommender.feedback.json"]
    assert '"rate"' in files["tables/recommender.event.json"]


def test_the_download_holds_no_secret_and_nothing_of_anyone_else(owner, stranger, client_for):
    shared = live_a_little(owner)
    live_a_little(stranger)
    update_recipes(Recipe.objects.filter(pk=shared.pk), is_private=False)
    entries.add_recipe(stranger, date(2031, 7, 9), "lunch", Recipe.objects.get(pk=shared.pk), 1)
    everything = str(download(client_for(owner)))
    for foreign in ["stranger", "2031-07-09", owner.password, owner.api_tokens.get().digest]:
        assert foreign not in everything


def test_deletion_leaves_only_other_peoples_data(
    owner, stranger, client_for, django_capture_on_commit_callbacks
):
    mine, theirs = live_a_little(owner), live_a_little(stranger)
    with django_capture_on_commit_callbacks(execute=True):
        delete(client_for(owner))
    assert list(Recipe.objects.all()) == [theirs]
    for model in (Entry, Feedback, Event, ApiToken):
        assert set(model.objects.values_list("user", flat=True)) == {stranger.pk}
    assert not default_storage.exists(mine.photo.name)
    assert default_storage.exists(theirs.photo.name)


def test_deletion_needs_the_password(owner, client_for):
    assert "not your password" in delete(client_for(owner), "a guess").text
    assert User.objects.exists()


def test_the_last_admin_cannot_leave_others_without_one(admin, owner, client_for):
    assert "only admin" in delete(client_for(admin)).text


@pytest.mark.parametrize(("zone", "day"), [("Pacific/Auckland", 3), ("America/Los_Angeles", 2)])
def test_today_is_in_the_persons_own_zone(owner, client_for, time_machine, zone, day):
    client_for(owner).post("/account/", {"time_zone": zone, "units": "us", "energy_unit": "kJ"})
    owner.refresh_from_db()
    time_machine.move_to("2026-03-02T20:00Z")
    assert owner.today() == date(2026, 3, day)
