"""A parent with two children, one allergic to egg, from set-up to cook mode."""

import re
from fractions import Fraction
from unicodedata import normalize

import pytest
from playwright.sync_api import expect
from support.people import make_user

from mealplanner.plans.pots import pot_of
from mealplanner.recipes.starter import load_starter

SAM, JO = 0.5, 0.75
SAMS_MEALS = ("breakfast", "dinner", "snack")


def press(page, name):
    page.get_by_role("button", name=name).click()


def first_number(text):
    """Of such as "2¼ servings"."""
    whole, part = re.search(r"(?=[\d¼-¾⅐-⅞])([\d.]*)([¼-¾⅐-⅞]?)", text).groups()
    return float(whole or 0) + float(Fraction(normalize("NFKC", part).replace("\u2044", "/") or 0))


def set_up(page):
    page.goto("/")
    page.get_by_label("Or your own daily energy target").fill("1800")
    press(page, "Continue")
    page.get_by_label("Others too").check()
    press(page, "Continue")
    page.get_by_label("Name").fill("Sam")
    page.get_by_label("A young child").check()
    page.get_by_label("Lunch").uncheck()
    page.get_by_label("Egg").check()
    press(page, "Save, and add another")
    expect(page.get_by_role("region", name="At your table")).to_contain_text("Excludes egg")
    page.get_by_label("Name").fill("Jo")
    page.get_by_label("An older child").check()
    press(page, "Continue")
    page.get_by_role("radio", name="Light").check()
    press(page, "Continue")
    expect(page.get_by_text("Rating is optional")).to_be_attached()
    press(page, "Plan my first week")
    expect(page.get_by_role("button", name="Try another")).to_be_visible()


def test_a_familys_first_week_feeds_everyone_and_no_shared_meal_holds_egg(phone, sign_in):
    load_starter()
    parent = make_user("parent", onboarded_at=None)
    sign_in(phone, parent)
    set_up(phone)

    entries = list(parent.entries.order_by("day", "pk"))
    assert len({(entry.day, entry.meal) for entry in entries if entry.meal == "dinner"}) >= 3
    for entry in entries:
        if entry.meal in SAMS_MEALS:
            assert (entry.findings.known, "egg" in entry.findings.seen) == (True, False), entry.title
        pot = pot_of(entry)
        plates = [each.servings + JO + SAM * (each.meal in SAMS_MEALS) for each in pot.entries]
        assert pot.cooked_servings >= pot.eaten_servings == pytest.approx(sum(plates))

    def weighed(entry):
        return [line for line in entry.recipe.lines if re.match(r"\d{3} g ", line)]

    dinner = next(
        each for each in entries if each.meal == "dinner" and not each.cooked_with_id and weighed(each)
    )
    cooked = pot_of(dinner).cooked_servings
    phone.locator(f"a[href^='/cook/{dinner.pk}/']:visible").first.tap()
    expect(phone.get_by_role("heading", level=1)).to_have_text(dinner.title, ignore_case=True)
    assert first_number(phone.locator(".cook-amount").inner_text()) == pytest.approx(cooked, abs=0.01)
    table = phone.get_by_role("region", name="Serve")
    expect(table).to_contain_text("Sam ½")
    expect(table).to_contain_text("Jo ¾")

    written = weighed(dinner)[0]
    place = dinner.recipe.lines.index(written)
    shown = phone.get_by_role("region", name="Ingredients").get_by_role("listitem").nth(place).inner_text()
    grams = first_number(shown.replace(",", "")) * (1000 if re.match(r"\S+\skg", shown) else 1)
    assert grams == pytest.approx(first_number(written) * cooked / dinner.recipe.servings, rel=0.05)
