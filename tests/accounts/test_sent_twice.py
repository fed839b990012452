import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from support.kitchen import make_recipe
from support.recipe_files import as_bytes, node
from support.servers import HANG_GUARD

from mealplanner.accounts import once
from mealplanner.accounts.models import ApiToken, Invitation, Submission
from mealplanner.foods.models import OwnFood, PackagedFood
from mealplanner.households import membership, models
from mealplanner.imports.models import ImportRun
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.views import write

SOUP = {"title": "Soup", "servings": 2, "lines": "100 g red lentils"}
CHILD = {"name": "Kit", "portion": 0.5, "meals": ["dinner"]}


def key_on(client, page):
    return {"request_key": re.search(r'name="request_key" value="(\w+)"', client.get(page).text)[1]}


@pytest.fixture
def site(admin, client_for):
    return client_for(admin)


@pytest.mark.parametrize(
    ("page", "target", "fields", "model"),
    [
        ("recipes:new", None, SOUP, Recipe),
        ("accounts:users", None, {"role": "dieter"}, Invitation),
        ("accounts:tokens", None, {"name": "Script"}, ApiToken),
        ("households:home", "households:invite", {}, models.Invitation),
        ("households:add_eater", None, CHILD, models.Eater),
        ("foods:new", None, {"name": "Zorblax", "energy_kcal": 1, "aisle": "Other"}, OwnFood),
        (
            "foods:mine_new",
            None,
            {"name": "Bar", "per": "100g", "energy_kcal": 1, "aisle": "Other"},
            PackagedFood,
        ),
    ],
)
def test_a_form_sent_twice_makes_one_thing_and_answers_alike(page, target, fields, model, site, admin):
    membership.start(admin, "Home")
    sent = fields | key_on(site, reverse(page))
    first, second = (site.post(reverse(target or page), sent) for _ in range(2))
    assert model.objects.count() == 1
    assert (first.status_code, first.get("Location")) == (second.status_code, second.get("Location"))


def test_another_page_or_other_answers_make_another(site):
    page = reverse("recipes:new")
    key = key_on(site, page)
    for sent in (SOUP | key, SOUP | key | {"title": "Stew"}, SOUP | key_on(site, page)):
        site.post(page, sent)
    assert Recipe.objects.count() == 3


def test_one_persons_key_means_nothing_to_another(site, owner, client_for):
    sent = SOUP | key_on(site, reverse("recipes:new"))
    for each in (site, client_for(owner)):
        each.post(reverse("recipes:new"), sent)
    assert Recipe.objects.filter(owner=owner).count() == 1


def test_a_copy_is_made_once(owner, client_for):
    site, recipe = client_for(owner), make_recipe(lines=["1 zorblax"])
    key = key_on(site, recipe.get_absolute_url())
    for _ in range(2):
        site.post(reverse("recipes:copy", args=[recipe.pk]), key)
    assert owner.recipes.count() == 1


def test_uploads_are_told_apart_by_their_content(site):
    sent = key_on(site, reverse("imports:home")) | {"collection": "Mine"}
    for title in ("Soup", "Soup", "Stew"):
        site.post(
            reverse("imports:home"),
            sent | {"uploads": SimpleUploadedFile("a.json", as_bytes(node(name=title)))},
        )
    assert ImportRun.objects.count() == 2


def test_a_reload_shows_the_same_link_without_storing_it(site):
    page = reverse("accounts:users")
    sent = {"role": "dieter"} | key_on(site, page)
    link = site.post(page, sent).context["link"]
    assert site.post(page, sent).context["link"] == link
    assert not Submission.objects.exists()
    Invitation.objects.update(withdrawn=True)
    assert "has been used or withdrawn" in site.post(page, sent, follow=True).text


def test_the_repeat_says_what_the_lost_answer_said_and_says_it_once(site):
    page = reverse("recipes:new")
    sent = SOUP | key_on(site, page)
    site.post(page, sent)
    assert site.post(page, sent, follow=True).text.count("Recipe saved.") == 1
    Submission.objects.update(sent_at=timezone.now() - timedelta(minutes=1))
    again = site.post(page, sent, follow=True).text
    assert "Recipe saved." in again
    assert "counted once" in again


def test_a_refusal_is_not_remembered(site, admin, monkeypatch):
    membership.start(admin, "Home")
    sent = key_on(site, reverse("households:home"))
    with monkeypatch.context() as patched:
        patched.setattr(membership, "MAX_OPEN_INVITATIONS", 0)
        site.post(reverse("households:invite"), sent, follow=True)
    site.post(reverse("households:invite"), sent)
    assert models.Invitation.objects.count() == 1


def test_a_second_tap_waits_for_the_first(transactional_db, owner, client_for, monkeypatch):
    tabs, page, second_waits = [client_for(owner), client_for(owner)], reverse("recipes:new"), Event()
    sent, save, aside = SOUP | key_on(tabs[0], page), write._save, once.standing_aside
    monkeypatch.setattr(write, "_save", lambda *arguments: second_waits.wait(HANG_GUARD) and save(*arguments))
    monkeypatch.setattr(once, "standing_aside", lambda: second_waits.set() or aside())

    def tap(tab):
        try:
            return tab.post(page, sent).url
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        led_to = list(threads.map(tap, tabs))
    assert led_to == [Recipe.objects.get().get_absolute_url()] * 2
