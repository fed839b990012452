import re

import pytest
from playwright.sync_api import expect
from support.diary import dish
from support.kitchen import set_diet

from mealplanner.diets.presets import preset_rules
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.starter import load_starter
from recommender.feedback import stars_of


@pytest.fixture
def dieter(phone, sign_in, owner):
    sign_in(phone, owner)
    return owner


def go(phone, name):
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    phone.locator(".main-nav").get_by_role("link", name=name).tap()


def told(phone, words):
    expect(phone.locator("#toasts")).to_contain_text(words)


def test_a_week_is_planned_swapped_shopped_for_and_eaten_on_a_phone(phone, dieter):
    load_starter()
    set_diet(dieter, *preset_rules("energy", 1900))
    today = dieter.today()

    phone.goto("/week/")
    phone.get_by_role("button", name=re.compile("^Auto-plan (the week|from today)")).tap()
    told(phone, "Planned")
    before = {entry.title for entry in load_day(dieter, today).meals["dinner"]}
    dinner = phone.locator(f".slot[data-day='{today}'][data-meal=dinner] .dish").first
    dinner.locator("summary").tap()
    dinner.get_by_role("button", name="Swap this meal").tap()
    told(phone, "dinner is now")
    day = load_day(dieter, today)
    swapped = next(entry for entry in day.meals["dinner"] if entry.title not in before)
    assert day.compliant

    go(phone, "Shopping")
    item = phone.locator(".shopping-item").first
    name = item.locator("label").inner_text().splitlines()[0]
    with phone.expect_response(lambda response: response.request.method == "POST" and response.ok):
        item.locator("label").tap()
    phone.reload()
    expect(phone.locator(".shopping-item:has(:checked)")).to_contain_text([name])

    go(phone, "Diary")
    eaten = phone.get_by_role("button", name=f"Eaten: {swapped.title}")
    eaten.tap()
    expect(eaten).to_have_attribute("aria-pressed", "true")
    assert Entry.objects.get(status="eaten") == swapped
    with phone.expect_response("**/rate/"):
        phone.get_by_label("A lot").tap()
    assert stars_of(dieter.pk, [swapped.recipe_id]) == {swapped.recipe_id: 5}
    phone.get_by_role("button", name="The rest as planned").tap()
    expect(phone.locator("#diary-totals")).to_contain_text("On target")
    phone.get_by_role("link", name="Summary").tap()
    expect(phone.get_by_text("On target: 1")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_a_snack_and_a_weight_are_logged_and_a_slip_loses_nothing(phone, dieter, console_errors):
    dish(dieter, dieter.today(), status="planned")
    phone.goto("/diary/")
    phone.get_by_role("link", name="Add to snack").tap()
    phone.get_by_role("searchbox").fill("150 g cheddar")
    phone.get_by_role("button", name=re.compile(r"cheddar.*150\sg", re.IGNORECASE)).first.tap()
    told(phone, "to snack")
    phone.get_by_role("button", name="Undo", exact=True).tap()
    told(phone, "Undone")
    expect(phone.locator(".diary-entry")).to_have_count(1)

    weight = phone.get_by_role("textbox", name="Weight")
    weight.fill("725")
    weight.press("Enter")
    told(phone, "Give a weight from")
    console_errors.clear()
    expect(weight).to_have_value("725")
    weight.fill("72,5")
    weight.press("Enter")
    told(phone, "Logged 72.5")

    skipped = phone.get_by_role("button", name="Skipped: Stew")
    skipped.press("Enter")
    expect(skipped).to_have_attribute("aria-pressed", "true")
    expect(skipped).to_be_focused()
