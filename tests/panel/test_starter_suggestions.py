import random
from statistics import mean

import pytest

from mealplanner.recipes.models import Recipe
from mealplanner.recipes.starter import load_starter
from recommender.training import retrain


@pytest.fixture
def dinners(db):
    load_starter()
    retrain()
    return list(Recipe.objects.filter(course="dinner").order_by("external_id"))


def next_ten(api, day="2031-03-12"):
    items = api.get(f"/api/v1/days/{day}/suggestions/?meal=dinner&k=10").json()["items"]
    assert len(items) == 10
    return Recipe.objects.filter(pk__in=[item["recipe"]["id"] for item in items])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.many_cases
def test_liking_fish_and_not_beef_shows_in_the_very_next_list(seed, dinners, owner, api_for):
    api, chance = api_for(owner), random.Random(seed)
    for family, stars in (("fish", 5), ("beef", 1)):
        for recipe in chance.sample([dinner for dinner in dinners if dinner.main_ingredient == family], 3):
            assert api.put(f"/api/v1/recipes/{recipe.pk}/rating/", {"value": stars}).status_code == 200
    suggested = next_ten(api)
    assert sum(recipe.main_ingredient == "fish" for recipe in suggested) >= 4
    assert not any("beef" in recipe.features for recipe in suggested)


def test_a_lone_new_user_gets_a_varied_list(dinners, owner, api_for):
    api = api_for(owner)
    lists = [next_ten(api, f"2031-03-{day:02}") for day in range(1, 31)]
    assert mean(len({recipe.main_ingredient for recipe in each}) for each in lists) >= 6
    assert mean(len({recipe.cuisine for recipe in each}) for each in lists) >= 7
    assert max(sum("fish" in recipe.features for recipe in each) for each in lists) <= 3
