import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from support.households import day, plan
from support.kitchen import energy, make_recipe, set_diet
from support.pages import undo_url
from support.stock import have

from mealplanner.households import eaters
from mealplanner.plans.models import Entry
from recommender import feedback
from recommender.live_algorithm import set_live_spec
from recommender.training import retrain


@pytest.fixture
def ask(api_for, owner, go_to):
    go_to(0)
    api = api_for(owner)
    return lambda what, on=0: api.get(f"/api/v1/days/{day(on)}/{what}/?meal=dinner").json()["items"]


def titles(items):
    return [item["recipe"]["title"] for item in items]


@pytest.mark.parametrize("algorithm", ["blend", "cb", "popular", "random"])
def test_every_algorithm_leads_with_what_expires_first_and_says_so(ask, owner, stranger, algorithm):
    for number in range(45):
        feedback.rate(stranger.pk, make_recipe(f"Rice {number}").pk, 5)
    make_recipe("Leek pie", ["1 leek"])
    make_recipe("Saag", ["100 g spinach"])
    set_live_spec(algorithm)
    retrain()
    before = ask("suggestions")
    have(owner, "1 kg rice, 2 leeks by Saturday, 200 g spinach by Thursday")
    after = ask("suggestions")
    assert (titles(after)[0], "Leek pie" in titles(after)[:3]) == ("Saag", True)
    assert after[0]["reason"].startswith("Uses up your spinach (by Thursday). ")
    assert sum("Uses up" in item["reason"] for item in (*before, *after)) == 2
    assert not any("spinach (" in item["reason"] for item in ask("suggestions", on=4))


def test_what_a_planned_meal_will_take_is_not_offered_again(ask, owner):
    make_recipe("Saag", ["100 g spinach"])
    have(owner, "100 g spinach by Thursday")
    assert "Uses up" in ask("suggestions")[0]["reason"]
    plan(owner, "100 g spinach", on=1)
    assert not any("Uses up" in item["reason"] for item in ask("suggestions"))


def test_stock_brings_back_nothing_that_is_excluded_or_disliked(ask, owner):
    set_diet(owner, exclude=["egg"])
    make_recipe("Omelette", ["2 eggs"])
    feedback.rate(owner.pk, make_recipe("Saag", ["100 g spinach"]).pk, 1)
    make_recipe("Rice")
    have(owner, "6 eggs by Friday, spinach")
    assert titles(ask("suggestions")) == titles(ask("makeable")) == ["Rice"]


def test_the_kitchen_costs_one_query_while_it_is_empty_or_unchanged(ask, owner):
    make_recipe("Saag", ["100 g spinach"])
    for _ in range(2):
        ask("suggestions")
        with CaptureQueriesContext(connection) as queries:
            ask("suggestions")
        assert sum("shopping_" in query["sql"] for query in queries) == 1
        have(owner, "spinach")


def test_what_can_i_make_ranks_by_what_is_missing_for_the_whole_table(ask, owner):
    set_diet(owner, energy(max=2000))
    for title, *lines in [
        ("Toast", "2 slices bread"),
        ("Hash", "2 eggs", "1 potato", "1 leek", "1 cup zorblax"),
        ("Omelette", "2 eggs", "1 tsp salt"),
        ("Egg rice", "1 egg", "100 g rice"),
    ]:
        make_recipe(title, lines, nutrition={"energy_kcal": 700})
    make_recipe("Feast", ["1 egg"], nutrition={"energy_kcal": 9000})
    have(owner, "2 eggs")
    assert [(*titles([item]), item["missing"], item["missing_count"]) for item in ask("makeable")] == [
        ("Omelette", [], 0),
        ("Egg rice", ["rice"], 1),
        ("Hash", ["leeks", "potatoes"], 3),
        ("Toast", ["bread"], 1),
    ]
    child = eaters.add(owner, name="Sam", portion=0.5, meals=["dinner"], exclude=[])
    assert {item["recipe"]["title"]: item["missing"] for item in ask("makeable")}["Omelette"] == ["more eggs"]
    eaters.change(owner, child.pk, eaters.fields_of(child), {"exclude": ["egg"]})
    assert titles(ask("makeable")) == ["Toast"]


def test_the_page_opens_on_the_first_day_whose_meal_is_free(client_for, owner, go_to):
    go_to(0)
    for on in (0, 1):
        plan(owner, "100 g rice", on=on)
    assert f'action="?day={day(2)}&amp;meal=dinner"' in client_for(owner).get("/make/").text


def test_one_can_be_planned_from_its_page_once_and_undone(client_for, owner, stranger):
    site, url = client_for(owner), f"/make/?day={day(1)}&meal=lunch"
    recipe = make_recipe("Saag", ["100 g spinach"])
    assert "Plan it: Saag" in site.get(url).text
    for _ in range(2):
        page = site.post(url, {"recipe": recipe.pk, "servings": 1.5, "key": "a"}, follow=True)
    site.post(url, {"recipe": make_recipe("Theirs", owner=stranger).pk})
    assert list(Entry.objects.values_list("day", "meal", "servings")) == [(day(1), "lunch", 1.5)]
    site.post(undo_url(page))
    assert not Entry.objects.of(owner.pk).exists()
    assert "YYYY-MM-DD" in site.get("/make/?day=soon", follow=True).text
