import pytest
from support.households import day, plan
from support.kitchen import make_recipe

from mealplanner.costs import changes
from mealplanner.foods.table import builtin_table


@pytest.fixture
def priced(owner):
    """Rice costs the owner 2 a kilogram."""
    changes.set_own(owner, builtin_table().get("rice"), {"price": 2})
    return owner


def through_api(api, *lines, servings=2):
    recipe = make_recipe("Dish", lines, servings=servings)
    return api.get(f"/api/v1/recipes/{recipe.pk}/").json()


def test_a_serving_costs_what_it_uses_at_its_readers_prices(priced, stranger, api_for):
    mine = through_api(api_for(priced), "500 g rice", "1 l water", "salt, to taste")
    assert mine["cost"] == 0.5
    assert (mine["cost_details"]["complete"], mine["cost_details"]["estimate"]) == (True, False)
    theirs = api_for(stranger).get(f"/api/v1/recipes/{mine['id']}/").json()
    assert theirs["cost"] == pytest.approx(0.325, abs=0.006)
    assert theirs["cost_details"]["note"] == "A model’s estimate."


@pytest.mark.parametrize("line", ["200 g zorblax", "chicken breast"])
def test_what_has_no_price_or_no_amount_is_counted_as_unknown(priced, api_for, line):
    partly = through_api(api_for(priced), "500 g rice", line)
    assert (partly["cost"], partly["cost_details"]["priced"], partly["cost_details"]["unpriced"]) == (
        0.5,
        1,
        1,
    )
    assert through_api(api_for(priced), line, "salt, to taste")["cost"] is None


def test_a_planned_recipe_has_its_cost_too(priced, api_for):
    plan(priced, "250 g rice")
    assert api_for(priced).get(f"/api/v1/days/{day(0)}/").json()["entries"][0]["recipe"]["cost"] == 0.5


def test_the_recipe_page_labels_an_estimate_and_says_what_it_leaves_out(owner, client_for):
    recipe = make_recipe("Dish", ["1 kg rice", "200 g zorblax"], servings=1)
    page = client_for(owner).get(recipe.get_absolute_url()).text
    assert "At least £1.30" in page
    assert "A model’s estimate. 1 of 2 things has no price." in page
    assert 'href="/prices/rice/?next=' in page
