from collections import Counter

from django.db import transaction
from support.kitchen import set_diet
from support.weeks import AUTOPLAN

from mealplanner.diets.fitting import PORTIONS
from mealplanner.diets.presets import PRESETS, preset_rules
from mealplanner.foods.measures import VEGAN, VEGETARIAN
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.starter import load_starter

EATERS = [(), VEGETARIAN, VEGAN, {"gluten"}, {"peanut", "tree_nut"}]
DIETS = [
    *((preset, None, ()) for preset in PRESETS),
    *(("energy", kcal, exclude) for kcal in (1400, 1800, 2400) for exclude in EATERS),
]


def faults_of(days, exclude, recipes):
    dinners = Counter()
    for day in days:
        if not day["compliant"]:
            yield f"{day['date']} is not compliant"
        dishes = [entry for entry in day["entries"] if entry["recipe"]]
        if len({entry["meal"] for entry in dishes}) < 4:
            yield f"{day['date']} has a meal without a dish"
        for entry in day["entries"]:
            if entry["servings"] not in PORTIONS or set(entry["allergens"]) & set(exclude):
                yield f"{entry['title']} has a strange portion or something excluded"
        for entry in dishes:
            if entry["meal"] not in recipes[entry["recipe"]["id"]].meals:
                yield f"{entry['title']} is no {entry['meal']}"
        dinners.update(entry["title"] for entry in dishes if entry["meal"] == "dinner")
    yield from (f"{title} is dinner twice" for title, count in dinners.items() if count > 1)


def test_every_preset_and_way_of_eating_gets_seven_good_days(owner, api, capfd):
    load_starter()
    recipes = Recipe.objects.in_bulk()
    for preset, kcal, exclude in DIETS:
        with transaction.atomic():
            set_diet(owner, *preset_rules(preset, kcal), exclude=exclude)
            response = api.post(AUTOPLAN)
            assert response.status_code == 200, (preset, kcal, exclude, response.json()["conflicts"])
            assert list(faults_of(response.json()["days"], exclude, recipes)) == [], (preset, kcal, exclude)
            transaction.set_rollback(True)
    assert capfd.readouterr().out == ""
