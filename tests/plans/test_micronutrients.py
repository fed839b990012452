import pytest
from pytest_django.asserts import assertContains
from support.kitchen import make_recipe

from mealplanner.measures import MEASURES, MICRONUTRIENTS
from mealplanner.plans.models import Entry
from mealplanner.recipes.store import recompute, save_recipes

DAY = "/api/v1/days/2031-03-12/"
SPICED = ["500 g black beans", "10 g taco seasoning"]


@pytest.fixture
def api(owner, api_for):
    return api_for(owner)


def limit(api, measure, **bounds):
    rules = [{"measure": measure, "per": "day", **bounds}]
    assert api.put("/api/v1/diet/", {"rules": rules}, format="json").status_code == 200
    return api.get(DAY).json()


def plan(api, **what):
    answer = api.post(f"{DAY}entries/", {"meal": "dinner", **what})
    assert answer.status_code == 201
    return answer.json()


def test_a_spice_with_no_figure_leaves_both_kinds_of_rule_provable(api):
    entry = plan(api, recipe=make_recipe(lines=SPICED, servings=1).pk)
    least, most = entry["nutrition_ranges"]["zinc_mg"].values()
    day = limit(api, "zinc_mg", min=least, max=most)
    assert (day["compliant"], day["totals"]["zinc_mg"], day["rules"][0]["at_least"]) == (True, least, True)
    between = (least + most) / 2
    assert limit(api, "zinc_mg", max=between)["compliant"] is None
    assert limit(api, "zinc_mg", min=between)["compliant"] is None
    assert limit(api, "zinc_mg", max=least - 0.1)["compliant"] is False
    assert limit(api, "zinc_mg", min=most + 0.1)["compliant"] is False


def test_a_spoonful_planned_by_itself_is_bounded_and_a_plateful_is_not(api):
    plan(api, food="taco-seasoning", grams=5)
    assert limit(api, "zinc_mg", max=10)["compliant"] is True
    plan(api, food="taco-seasoning", grams=50)
    assert api.get(DAY).json()["compliant"] is None


def test_suggestions_hold_the_high_end_under_a_maximum(api):
    smoothie = make_recipe("Smoothie", lines=["500 g soy milk"], servings=1)
    least, most = (smoothie.per_serving.range_of("calcium_mg")[end] / 2 for end in (0, 1))

    def offered(maximum):
        limit(api, "calcium_mg", max=maximum)
        return [item["recipe"]["id"] for item in api.get(f"{DAY}suggestions/?meal=dinner").json()["items"]]

    assert offered(most) == [smoothie.pk]
    assert offered((least + most) / 2) == []


def test_an_entry_from_before_the_micronutrients_has_them_unknown(api):
    entry = plan(api, recipe=make_recipe(lines=SPICED).pk)
    stored = Entry.objects.get(pk=entry["id"]).base_nutrition
    Entry.objects.update(base_nutrition={key: stored[key] for key in MEASURES[:16]}, status="eaten")
    day = limit(api, "iron_mg", max=40)
    [entry] = day["entries"]
    for nutrition in (day["totals"], entry["nutrition"], entry["recipe"]["nutrition"]):
        assert [nutrition[key] for key in MEASURES[16:]] == [None] * 14
    assert day["compliant"] is None


def test_a_planned_entry_gains_them_without_a_note(api):
    recipe = make_recipe(lines=SPICED)
    plan(api, recipe=recipe.pk)
    Entry.objects.update(base_nutrition={key: recipe.nutrition[key] for key in MEASURES[:16]})
    save_recipes([recompute(recipe)])
    [entry] = api.get(DAY).json()["entries"]
    assert entry["nutrition"]["iron_mg"] > 0
    assert entry["correction"] is None


def test_the_lines_that_were_read_prove_a_minimum(api):
    recipe = make_recipe(lines=["500 g black beans", "1 tbsp zzyzx"], servings=1)
    plan(api, recipe=recipe.pk)
    assert limit(api, "iron_mg", min=5)["compliant"] is True
    assert limit(api, "iron_mg", max=500)["compliant"] is None


def test_a_whole_dish_does_not_lend_its_iron_to_one_published_serving(db):
    recipe = make_recipe(lines=["500 g black beans"], servings=None, nutrition={"energy_kcal": 150})
    assert {recipe.per_serving.at_least(key) for key in MICRONUTRIENTS} == {0}


def test_net_carbohydrate_follows_the_published_figures(db):
    recipe = make_recipe(lines=["100 g oats"], servings=1, nutrition={"carbohydrate_g": 50})
    assert recipe.nutrition["net_carbohydrate_g"] == pytest.approx(50 - recipe.nutrition["fibre_g"])


def test_the_recipe_page_gives_the_range_and_the_limit(client, owner):
    client.force_login(owner)
    page = client.get(make_recipe(lines=["500 g soy milk"], servings=1).get_absolute_url())
    assertContains(page, "125\u00a0mg<small>up to 620\u00a0mg")
    assertContains(page, "cooking losses are not counted")
