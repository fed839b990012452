"""“Add to a day” starts from the day and meal that the recipe was opened from."""

import html
import re

import pytest
from support.kitchen import make_recipe

from mealplanner.imports import merged


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


def offered(page):
    day = re.search(r'id="plan-day"[^>]* value="([^"]*)"', page.text)[1]
    return day, re.search(r'name="meal" value="(\w+)" checked', page.text)[1]


def test_a_suggestion_keeps_its_day_and_meal(client):
    recipe = make_recipe("Stew", ["100 g rice"], categories=["dinner", "lunch"])
    planner = client.get("/days/2040-01-20/?meal=lunch").text
    link = html.unescape(re.search(rf'href="(/recipes/{recipe.pk}/\?token[^"]*)"', planner)[1])
    assert offered(client.get(link)) == ("2040-01-20", "lunch")


@pytest.mark.parametrize(
    ("came_from", "day", "meal"),
    [
        ("http://testserver/days/2040-01-20/", "2040-01-20", "dinner"),
        ("http://testserver/days/2040-01-20/?meal=snack", "2040-01-20", "snack"),
        ("http://testserver/make/?day=2040-01-21&meal=lunch", "2040-01-21", "lunch"),
        ("http://testserver/week/2040-01-16/", "2040-01-16", "dinner"),
        ("http://testserver/week/2020-01-13/", None, "dinner"),
        ("http://testserver/make/?day=2040-02-31&meal=tea", None, "dinner"),
        ("http://elsewhere.example/days/2040-01-20/", None, "dinner"),
    ],
)
def test_any_other_link_takes_them_from_the_page_that_it_is_on(client, owner, came_from, day, meal):
    recipe = make_recipe(categories=["dinner"])
    page = client.get(recipe.get_absolute_url(), headers={"Referer": came_from})
    assert offered(page) == (day or owner.today().isoformat(), meal)


def test_they_are_kept_on_the_way_to_a_kept_copy(client):
    kept, copy = make_recipe("Stew"), make_recipe("A stew")
    merged.join(kept.pk, copy.pk)
    page = client.get(copy.get_absolute_url(), {"day": "2040-01-20", "meal": "snack"}, follow=True)
    assert (page.context["recipe"], offered(page)) == (kept, ("2040-01-20", "snack"))
