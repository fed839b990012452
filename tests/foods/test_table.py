import pytest

from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.reading.vocabulary import word_lists
from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.foods.sources.usda import usda_descriptions
from mealplanner.foods.table import builtin_table
from mealplanner.measures import ALLERGENS, MEASURES, MICRONUTRIENTS


def test_every_name_of_every_food_reads_as_that_food_with_its_allergens():
    wrong = [
        (name, reading.food and reading.food.name)
        for food in everyday_foods()
        for name in (food.name, *food.aliases)
        if (reading := read_line(f"50 g {name}")).food != food
        or reading.findings.contained != food.findings.contained
        or reading.findings.known != food.findings.known
        or not reading.findings.seen >= food.findings.seen
    ]
    assert wrong == []


def test_the_word_lists_name_only_real_allergens():
    assert set().union(*(term.allergens or () for term in word_lists().terms.values())) <= set(ALLERGENS)


def test_everyday_foods_have_every_measure_but_for_micronutrients():
    measures = set(MEASURES) - set(MICRONUTRIENTS)
    assert [food.name for food in everyday_foods() if any(food.per_100g[m] is None for m in measures)] == []


def test_energy_agrees_with_protein_fat_and_carbohydrate():
    def disagrees(food):
        amounts = food.per_100g
        most = 4 * amounts["protein_g"] + 9 * amounts["fat_g"] + 4 * amounts["carbohydrate_g"]
        least = most - 4 * amounts["fibre_g"]
        return not 0.8 * least - 10 <= amounts["energy_kcal"] <= 1.2 * most + 10

    # Alcohol and acids give energy of their own; leavening, cocoa and bran give less than these factors say.
    plain = [food for food in everyday_foods() if food.aisle != "Drinks" and not food.seasoning]
    assert [
        food.name for food in plain if disagrees(food) and food.key not in ("cocoa-powder", "oat-bran")
    ] == []


def test_parts_do_not_exceed_their_whole():
    pairs = (("saturated_fat_g", "fat_g"), ("sugar_g", "carbohydrate_g"), ("fibre_g", "carbohydrate_g"))
    over = [
        f.name for f in everyday_foods() for part, whole in pairs if f.per_100g[part] > f.per_100g[whole] + 1
    ]
    assert over == []


def test_animal_foods_carry_their_exclusion():
    needed = {
        "beef": "meat",
        "lamb": "meat",
        "poultry": "meat",
        "pork": "pork",
        "fish": "fish",
        "eggs": "egg",
    }
    assert [
        f.name for f in everyday_foods() if f.family in needed and needed[f.family] not in f.allergens
    ] == []
    assert all("meat" in food.allergens for food in everyday_foods() if "pork" in (food.allergens or ()))


def test_what_is_bought_instead_is_in_the_table():
    assert all(builtin_table().get(food.bought_as[0]) for food in everyday_foods() if food.bought_as)


def test_all_of_usda_is_there_with_its_portions():
    butter = builtin_table().get("usda-01001")
    assert len(usda_descriptions()) == 8789
    assert (butter.per_100g["energy_kcal"], dict(butter.portions)["cup"]) == (717, 227)


def test_usda_gaps_stay_unknown():
    gumbo = builtin_table().get("usda-06017")
    assert (gumbo.allergens, gumbo.per_100g["protein_units"]) == (None, None)


def test_a_raw_usda_food_gets_the_allergens_of_its_name():
    assert builtin_table().get("usda-15076").allergens == {"fish"}


@pytest.mark.parametrize(
    ("text", "first"), [("apple", "apple"), ("Aubergines", "eggplant"), ("greek yog", "greek")]
)
def test_search_puts_the_everyday_food_first(text, first):
    assert builtin_table().search(text)[0].name.startswith(first)


def test_search_goes_on_to_usda():
    assert [food.key for food in builtin_table().search("acerola juice")] == ["usda-09002"]
