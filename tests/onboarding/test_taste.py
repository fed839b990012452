"""Set-up's dozen questions."""

from collections import Counter

import numpy as np
import pytest
from lxml import html
from support.kitchen import make_recipe, set_diet
from support.made_up_dishes import catalogue, person

from mealplanner.onboarding.sampler import recipes_to_rate
from mealplanner.recipes.models import Recipe
from recommender import feedback
from recommender.algorithms.discovery import items_to_rate

URL = "/welcome/taste/"
MAINS = ("salmon", "beef", "tofu", "lentils", "chicken", "pork")
SIDES = {"dinner": ("rice", "potatoes", "pasta"), "lunch": ("lettuce",), "breakfast": ("eggs",)}


@pytest.fixture
def dishes(db):
    return [
        make_recipe(f"{main} with {side}", [f"200 g {main}", f"100 g {side}"], course=course)
        for course, sides in SIDES.items()
        for side in sides
        for main in MAINS
    ]


@pytest.fixture
def site(owner, client_for):
    return client_for(owner)


def question(page):
    ids = html.fromstring(page.text).xpath(
        "//form[contains(@class, 'taste-question')]//*[@name='recipe']/@value"
    )
    return Recipe.objects.get(pk=ids[0]) if ids else None


def send(site, recipe, value="", url=URL, **more):
    return site.post(url, {"recipe": recipe.pk, "value": value, **more}, follow=True)


def earlier(page):
    return page.context["sheet"].earlier


def test_the_questions_follow_what_is_loved_and_leave_what_is_hated():
    items = catalogue()
    everything = np.ones(len(items), bool)

    def fish_asked(stars):
        ratings = {"salmon bake": stars}
        for _ in range(7):
            (item,) = items_to_rate(items, everything, 1, answers=person(items, ratings))
            ratings[items.titles[item]] = stars if items.titles[item].startswith(("salmon", "cod")) else 3
        assert len(ratings) == 8
        return list(ratings.values()).count(stars) - 1

    assert fish_asked(1) == 0 < fish_asked(5)


def test_a_dozen_answers_without_a_script_mix_the_courses_and_then_stop(dishes, site, owner):
    page, asked = site.get(URL), []
    while recipe := question(page):
        asked.append(recipe)
        page = send(site, recipe, 5 if "salmon" in recipe.title else 2)
    assert Counter(recipe.course for recipe in set(asked)) == {"dinner": 7, "lunch": 3, "breakfast": 2}
    assert len(feedback.stars_of(owner.pk, [recipe.pk for recipe in asked])) == 12
    assert "That is enough to go on" in page.text
    assert question(send(site, question(site.get(f"{URL}?more")), 3, f"{URL}?more")) not in (None, *asked)


def test_the_same_person_gets_other_questions_for_other_answers(dishes, owner, client_for):
    def asked_with(answer):
        site, asked = client_for(owner), []
        for _ in range(12):
            asked.append(question(site.get(URL)))
            assert asked[-1] == recipes_to_rate(owner)[0]
            site.post(URL, {"recipe": asked[-1].pk, "value": answer(asked[-1])})
        for recipe in asked:
            feedback.rate(owner.pk, recipe.pk, None)
        return [recipe.title.split()[0] for recipe in asked]

    loving = asked_with(lambda recipe: 5 if "salmon" in recipe.title else 2)
    hating = asked_with(lambda recipe: 1 if "salmon" in recipe.title else 4)
    assert loving[0] == hating[0]
    assert loving.count("salmon") > hating.count("salmon")


def test_a_reload_and_another_device_show_the_same_question(dishes, site, owner, client_for):
    first = question(site.get(URL))
    assert question(site.get(URL)) == first
    fragment = site.post(URL, {"recipe": first.pk, "value": 4}, headers={"HX-Request": "true"})
    assert ("<html" in fragment.text, "1 of 12 rated" in fragment.text) == (False, True)
    elsewhere = client_for(owner).get(URL)
    assert question(fragment) == question(site.get(URL)) == question(elsewhere) != first
    assert earlier(elsewhere) == [(first, 4)]


def test_a_skip_rates_nothing_counts_for_nothing_and_can_be_answered_later(dishes, site):
    first = question(site.get(URL))
    page = send(site, first)
    assert (earlier(page), "Dish 1 of 12" in page.text) == ([(first, None)], True)
    assert question(page) == question(site.get(URL)) != first
    assert earlier(send(site, first, 4)) == [(first, 4)]
    assert earlier(send(site, first)) == [(first, 4)]  # a skip from an old tab
    page = send(site, first, clear="yes")
    assert (earlier(page), question(page) == first) == ([(first, None)], False)


def test_going_back_to_exclude_a_food_takes_it_off_the_page(dishes, site, owner):
    salmon = [recipe for recipe in dishes if "salmon" in recipe.title]
    send(site, salmon[0], 5)
    set_diet(owner, exclude=["fish"], dislikes=["pork"])
    page = send(site, salmon[1], 5)
    assert ("no longer offered" in page.text, feedback.stars_of(owner.pk, [salmon[1].pk])) == (True, {})
    skipped = 0
    while recipe := question(page):
        assert "salmon" not in page.text.lower()
        assert "pork" not in recipe.title
        page, skipped = send(site, recipe), skipped + 1
    assert (skipped, "That was every dish" in page.text) == (20, True)


def test_a_bad_answer_stores_nothing(site, owner, stranger):
    own, private = make_recipe(), make_recipe("Secret", owner=stranger)
    for answer in ({"recipe": own.pk, "value": 6}, {"recipe": "x", "value": 3}, {"recipe": 10**30}, {}):
        assert site.post(URL, answer).status_code == 400
    assert "Secret" not in send(site, private, 5).text
    assert feedback.stars_of(owner.pk, [own.pk, private.pk]) == {}
