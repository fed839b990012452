"""No way off a page loses a tick."""

import pytest
from playwright.sync_api import expect
from support.kitchen import make_recipe, set_diet
from support.servers import wait_for

from mealplanner.diets.store import current_version


@pytest.fixture
def tab(page, owner, sign_in):
    sign_in(page, owner)
    return page


def tick(page, name, on=True):
    page.get_by_role("checkbox", name=name, exact=True).set_checked(on)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def comes_to_exclude(user, *names):
    wait_for(lambda: set(current_version(user).exclude) == set(names), seconds=20)


def test_every_way_off_the_page_keeps_a_tick(tab, owner):
    tab.goto("/diet/")
    tick(tab, "Sesame")
    tab.get_by_label("Most minutes").fill("25")
    press(tab, "Choose a preset")
    press(tab, "Use these rules")
    expect(tab.get_by_label("Most minutes")).to_have_value("25")
    tick(tab, "Soy")
    tab.go_back()
    comes_to_exclude(owner, "sesame", "soy")
    tab.goto("/welcome/avoid/")
    tick(tab, "Milk")
    tab.get_by_label("Ingredients you dislike").fill("olives")
    press(tab, "Skip set-up")
    expect(tab.locator("#toasts")).to_contain_text("You now exclude milk.")
    assert current_version(owner).dislikes == ["olives"]
    tab.goto("/diet/")
    tick(tab, "Egg")
    tab.get_by_role("link", name="Mealplanner", exact=True).click()
    comes_to_exclude(owner, "sesame", "soy", "milk", "egg")


def test_a_second_tab_and_the_back_button_lose_nothing(tab, owner):
    other = tab.context.new_page()
    for page in (tab, other):
        page.goto("/diet/")
    tick(tab, "Peanuts")
    press(tab, "Save diet")
    expect(tab.locator("#toasts")).to_contain_text("You now exclude peanuts.")
    other.get_by_label("Most minutes").fill("30")
    other.get_by_label("Most minutes").press("Enter")
    expect(other.locator("#toasts")).to_contain_text("elsewhere: you exclude peanuts")
    other.goto("/taste/")
    other.go_back()
    press(other, "Save diet")
    expect(other.locator("#toasts")).to_contain_text("Diet saved")
    assert (current_version(owner).exclude, current_version(owner).max_minutes) == (["peanut"], 30)


def test_switching_vegan_off_keeps_what_was_ticked_by_hand(tab, owner):
    set_diet(owner, exclude=["milk"])
    tab.goto("/diet/")
    press(tab, "Vegan")
    tick(tab, "Egg", on=False)
    tick(tab, "Egg")
    expect(tab.get_by_text("Saved: you exclude milk, egg, fish")).to_be_visible()
    press(tab, "Vegan")
    expect(tab.get_by_text("you will no longer exclude fish")).to_be_visible()
    press(tab, "Save diet")
    expect(tab.locator("#toasts")).to_contain_text("You no longer exclude fish")
    assert current_version(owner).exclude == ["milk", "egg"]


def test_a_tick_that_could_not_be_saved_says_so(tab, owner, console_errors):
    tab.goto("/diet/")
    tab.route("**/diet/exclude/", lambda route: route.abort(), times=1)
    tick(tab, "Fish")
    expect(tab.locator("#toasts")).to_contain_text("fish is not saved yet")
    press(tab, "Try again")
    comes_to_exclude(owner, "fish")
    console_errors.clear()


def test_dislikes_are_read_as_they_are_typed_and_a_brand_is_recorded(tab, owner):
    make_recipe("Mole", ["50 g dark chocolate", "200 g chicken"])
    set_diet(owner, exclude=["milk"])
    tab.goto("/diet/")
    tab.get_by_role("button", name="Mine is free of milk").click()
    expect(tab.get_by_text("Yours is free of milk")).to_be_visible()
    tab.get_by_label("Ingredients you dislike").fill("meat, zorblax")
    expect(tab.get_by_text("Leaves out 1 recipe")).to_be_visible()
    expect(tab.get_by_text("Matches nothing")).to_be_visible()
