"""Pictures on the week's pages, the cooking page and the freezer."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html
from support.weeks import DATES, MONDAY, cookbook, put

from mealplanner.plans.cooking import add_leftover
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
from mealplanner.weeks.copying import save_menu
from mealplanner.weeks.favourites import set_favourite
from mealplanner.weeks.repeats import start_repeat

PAGE = f"/week/{MONDAY}/"


@pytest.fixture
def book(db):
    return {title: Recipe.objects.get(pk=recipe.pk) for title, recipe in cookbook().items()}


@pytest.fixture
def look(owner, client_for):
    client = client_for(owner)
    return lambda page=PAGE: html.fromstring(client.get(page).text)


def test_pictures_are_marked_as_cookings_leftovers_or_frozen(book, owner, look):
    stew, porridge = book["Beef stew"], book["Porridge"]
    cooked = put(owner, 0, "dinner", stew)
    planned = [cooked, add_leftover(cooked, DATES[1], "dinner"), add_leftover(cooked, DATES[6], "dinner")]
    planned.append(put(owner, 0, "breakfast", porridge))
    page = look()
    dishes = [page.get_element_by_id(f"entry-{entry.pk}") for entry in planned]
    assert [dish.xpath(".//img/@src") for dish in dishes] == [
        [each.picture_src] for each in [stew] * 3 + [porridge]
    ]
    marks = ["".join(dish.xpath("*[@class='dish-picture']//text()")).strip() for dish in dishes]
    assert marks == ["Cook", "Leftovers", "Freezer", ""]
    assert [dish.get("data-pot") == str(cooked.pk) for dish in dishes] == [True, True, True, False]
    assert page.xpath("//nav[@aria-label='Days']/a[1]//img/@src") == [porridge.picture_src, stew.picture_src]
    assert stew.picture_src in look(f"/shopping/cooking/{cooked.pk}/").xpath("//img/@src")
    assert stew.picture_src in look("/freezer/").xpath("//img/@src")


def test_the_shelves_show_pictures_but_not_of_what_has_become_private(book, owner, stranger, look):
    stew, porridge = book["Beef stew"], book["Porridge"]
    start_repeat(owner, put(owner, 0, "breakfast", porridge), [0])
    put(owner, 0, "dinner", stew)
    save_menu(owner, "Monday", DATES[:1])
    set_favourite(owner, stew, True)

    def on(shelf):
        return look().xpath(f"//*[@aria-labelledby='{shelf}-heading']//img/@src")

    assert on("menus") == [stew.picture_src, porridge.picture_src]
    assert (on("favourites"), on("repeats")) == ([stew.picture_src], [porridge.picture_src])
    update_recipes(Recipe.objects.filter(pk=stew.pk), is_private=True, owner=stranger)
    assert stew.picture_src not in look().xpath("//img/@src")


def test_more_dishes_menus_and_favourites_take_no_more_queries(book, owner, look):
    def queries_with(recipes, first):
        for number, recipe in enumerate(recipes, first):
            put(owner, number % 7, recipe.course, recipe)
            save_menu(owner, recipe.title, [DATES[number % 7]])
            set_favourite(owner, recipe, True)
        look()
        with CaptureQueriesContext(connection) as queries:
            look()
        return len(queries)

    recipes = list(book.values())
    few = queries_with(recipes[:2], 0)
    assert queries_with(recipes[2:], 2) == few
