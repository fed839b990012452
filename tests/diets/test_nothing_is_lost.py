"""Pages that are out of date, ways off a page, and Undo."""

import datetime as dt

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects
from support.kitchen import energy, make_recipe, set_diet
from support.pages import form_on, undo_url

from mealplanner.diets.merging import merged
from mealplanner.diets.models import DietVersion
from mealplanner.diets.store import change_diet, current_version
from mealplanner.plans import entries
from mealplanner.plans.models import Entry

DIET, API = "/diet/", "/api/v1/diet/"
SODIUM = {"measure": "sodium_mg", "per": "day", "max": 2000}


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


def save(client, tab, url=DIET, **changes):
    return client.post(url, tab | changes, follow=True)


@pytest.mark.parametrize("has_diet", [True, False])
def test_two_tabs_both_hold_and_the_second_is_told(has_diet, owner, client):
    if has_diet:
        set_diet(owner, energy(max=2000))
    first, second = form_on(client, DIET), form_on(client, DIET)
    assertContains(save(client, first, exclude=["peanut"], dislikes="dill"), "You now exclude peanuts.")
    page = save(client, second, max_minutes=30, dislikes="olives")
    assertContains(page, "Kept from a change made elsewhere: you exclude peanuts; you dislike dill.")
    saved = current_version(owner)
    assert (saved.exclude, saved.dislikes, saved.max_minutes) == (["peanut"], ["dill", "olives"], 30)


def test_rules_are_merged_one_by_one_and_a_clash_is_named(owner, client):
    set_diet(owner, energy(max=2000), {"measure": "fat_g", "max": 70}, max_steps=9)
    tab = form_on(client, DIET)
    set_diet(owner, energy(max=1900), SODIUM, max_steps=5)
    page = client.post(DIET, tab | {"rules-0-max": 1800}, follow=True)
    assertContains(page, "at most 5 steps; no rule for fat per day; sodium per day at most 2,000 mg.")
    assertContains(page, "This replaces a change made elsewhere to energy per day.")
    assert current_version(owner).rules == [{"measure": "energy_kcal", "per": "day", "max": 1800}, SODIUM]


@pytest.mark.parametrize(
    "name", ["onboarding:start", "onboarding:avoid", "onboarding:cooking", "diets:preset"]
)
def test_an_old_page_of_any_kind_keeps_what_was_added_since(name, owner, client):
    tab = form_on(client, reverse(name))
    set_diet(owner, SODIUM, exclude=["milk"], dislikes=["dill"], max_minutes=20)
    assertContains(save(client, tab, reverse(name)), "you exclude milk")
    saved = current_version(owner)
    assert (saved.exclude, saved.dislikes, saved.max_minutes) == (["milk"], ["dill"], 20)
    assert SODIUM in saved.rules


@pytest.mark.parametrize("url", [DIET, "/welcome/avoid/"])
def test_removing_an_exclusion_is_said_and_can_be_undone(url, owner, client):
    set_diet(owner, exclude=["milk", "egg", "soy"])
    page = save(client, form_on(client, url), url, exclude=["soy"])
    assertContains(page, "You no longer exclude milk and egg.")
    client.post(undo_url(page))
    assert current_version(owner).exclude == ["milk", "egg", "soy"]


def test_the_page_recalls_a_removal_by_any_route_for_a_week(owner, client, api_for):
    set_diet(owner, exclude=["milk"])
    api_for(owner).put(API, {"exclude": []})
    assertContains(client.get(DIET), "You stopped excluding milk on")
    DietVersion.objects.update(starts_on=owner.today() - dt.timedelta(days=8))
    assertNotContains(client.get(DIET), "You stopped excluding")


def test_sending_an_old_page_again_does_not_remove_what_was_chosen_again(owner, client):
    set_diet(owner, exclude=["milk"])
    tab = form_on(client, DIET)
    save(client, tab, exclude=[])
    change_diet(owner, exclude=["milk"])
    assertContains(save(client, tab, exclude=[]), "You still exclude milk")
    assert current_version(owner).exclude == ["milk"]


def test_a_tick_on_an_old_page_is_the_last_word(owner, client):
    set_diet(owner, exclude=["milk"])
    tab = form_on(client, DIET)
    change_diet(owner, exclude=[])
    save(client, tab, ticked="milk")
    assert current_version(owner).exclude == ["milk"]


def test_a_tick_is_saved_at_once_and_can_be_taken_off_on_the_same_page(owner, client):
    set_diet(owner, exclude=["egg"])
    tab = form_on(client, DIET)
    assert client.post(reverse("diets:exclude"), {"exclude": "soy"}).status_code == 204
    assert client.post(reverse("diets:exclude"), {"exclude": "joy"}).status_code == 400
    assert current_version(owner).exclude == ["egg", "soy"]
    page = save(client, tab, ticked="soy")
    assertContains(page, "You no longer exclude soy.")
    assertNotContains(page, "elsewhere")


@pytest.mark.parametrize("base", ["0", "x", "9" * 40, "another person's"])
def test_a_page_whose_version_is_not_found_can_only_add(base, owner, stranger, client):
    set_diet(owner, exclude=["milk"])
    base = set_diet(stranger, exclude=["milk"]).pk if " " in base else base
    save(client, form_on(client, DIET), base=base, exclude=["egg"])
    assert current_version(owner).exclude == ["milk", "egg"]


def test_undo_takes_back_one_change_and_keeps_later_ones(owner, client):
    set_diet(owner, exclude=["egg"])
    undo = undo_url(save(client, form_on(client, DIET), max_minutes=30))
    change_diet(owner, exclude=["egg", "peanut"], rules=[SODIUM])
    assertContains(client.post(undo, follow=True), "you exclude peanuts")
    saved = current_version(owner)
    assert (saved.exclude, saved.rules, saved.max_minutes) == (["egg", "peanut"], [SODIUM], None)


def test_undoing_an_exclusion_says_so_and_works_once(owner, client):
    set_diet(owner)
    undo = undo_url(save(client, form_on(client, DIET), exclude=["soy"]))
    assertContains(client.post(undo, follow=True), "You no longer exclude soy.")
    change_diet(owner, exclude=["soy"])
    client.post(undo)
    assert current_version(owner).exclude == ["soy"]


def test_choosing_a_preset_saves_the_page_first(owner, client):
    tab = form_on(client, DIET) | {"exclude": ["sesame"], "next": reverse("diets:preset")}
    assertRedirects(client.post(DIET, tab), reverse("diets:preset"))
    assert current_version(owner).exclude == ["sesame"]


def test_skipping_set_up_saves_what_was_ticked_and_removes_nothing(owner, client):
    set_diet(owner, exclude=["egg"])
    tab = form_on(client, reverse("onboarding:avoid"))
    save(client, tab, reverse("onboarding:finish"), exclude=["milk"], dislikes="dill")
    assert (current_version(owner).exclude, current_version(owner).dislikes) == (["milk", "egg"], ["dill"])


def test_too_many_rules_between_two_tabs_is_an_error_and_not_a_loss(owner, client):
    tab = form_on(client, DIET)
    set_diet(owner, *(SODIUM | {"max": most} for most in range(100)))
    rule = {"rules-TOTAL_FORMS": 1, "rules-0-measure": "fat_g", "rules-0-when": "day", "rules-0-max": 77}
    page = client.post(DIET, tab | rule)
    assertContains(page, "at most 100 rules")
    assertContains(page, 'value="77"')


def test_the_api_refuses_a_stale_put_when_asked_to(owner, api_for):
    api = api_for(owner)
    seen = {"If-Match": api.get(API)["ETag"]}
    assert api.put(API, {"exclude": ["peanut"]}, headers=seen).status_code == 200
    assert api.put(API, {"exclude": ["milk"]}, headers=seen).status_code == 412
    assert current_version(owner).exclude == ["peanut"]


@given(*[st.lists(st.sampled_from("abcde"), unique=True)] * 3)
def test_a_merge_drops_only_what_one_side_took_off(base, mine, theirs):
    result = merged(*({"exclude": side} for side in (base, mine, theirs)))["exclude"]
    taken_off = (set(base) - set(mine)) | (set(base) - set(theirs))
    assert sorted(result) == sorted({*mine, *theirs} - taken_off)


@pytest.mark.parametrize("status", ["eaten", "planned"])
@pytest.mark.parametrize("diet_since", [None, 0, 5])
def test_an_exclusion_added_today_leaves_yesterday_alone(diet_since, status, owner, client, api_for):
    today, api = owner.today(), api_for(owner)
    yesterday = today - dt.timedelta(days=1)
    if diet_since is not None:
        set_diet(owner, energy(max=5000))
        DietVersion.objects.update(starts_on=today - dt.timedelta(days=diet_since))
    for line in ("50 g peanuts", "9 g zorblax"):
        entries.set_status(entries.add_recipe(owner, yesterday, "dinner", make_recipe("Old", [line])), status)
    api.put(API, {"exclude": ["peanut"]})
    pages = [reverse(name, args=[yesterday]) for name in ("panel:day", "weeks:week", "diary:day")]
    for url in (*pages, reverse("diary:summary"), f"/api/v1/days/{yesterday}/"):
        text = client.get(url).text
        assert not any(words in text for words in ("you exclude.", "Check the allergens", "Check its")), url
    Entry.objects.update(day=today)
    assert "Old contains peanuts, which you exclude." in api.get(f"/api/v1/days/{today}/").json()["warnings"]


def test_a_past_day_is_not_offered_what_is_excluded_now_and_warns_if_it_is_planned(owner, api_for):
    set_diet(owner)
    DietVersion.objects.update(starts_on=owner.today() - dt.timedelta(days=5))
    set_diet(owner, exclude=["peanut"])
    satay, day = make_recipe("Satay", ["50 g peanuts"]), owner.today() - dt.timedelta(days=1)
    assert api_for(owner).get(f"/api/v1/days/{day}/suggestions/?meal=dinner").json()["items"] == []
    entries.add_recipe(owner, day, "dinner", satay)
    assert "contains peanuts" in api_for(owner).get(f"/api/v1/days/{day}/").json()["warnings"][0]
