import pytest

from mealplanner.foods.lookup import helpings
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.foods.sources.ready import ingredients_of, parts_of, ready_food, ready_rows
from mealplanner.foods.sources.usda import usda_row
from mealplanner.foods.table import builtin_table
from mealplanner.measures import ALLERGENS, NUTRIENTS, STATED_NUTRIENTS
from mealplanner.recipes.exclusions import Exclusions


@pytest.fixture(scope="module")
def ready():
    return [ready_food(key) for key in ready_rows()]


def test_each_has_every_nutrient_and_a_helping_that_one_could_eat(ready):
    assert len(ready) >= 300
    assert [food.name for food in ready if any(food.per_100g[key] is None for key in NUTRIENTS)] == []
    assert [f.name for f in ready if not 1 <= f.nutrition(f.portions[0].grams)["energy_kcal"] <= 1100] == []
    assert all("USDA SR28" in food.source for food in ready)


def test_the_figures_are_those_of_the_stated_rows():
    pizza, latte = ready_food("ready-cheese-pizza"), ready_food("ready-latte")
    for key in STATED_NUTRIENTS:
        assert pizza.per_100g[key] == pytest.approx(usda_row("21299").nutrients[key])
        mixed = (290 * usda_row("01079").nutrients[key] + 60 * usda_row("14210").nutrients[key]) / 350
        assert latte.per_100g[key] == pytest.approx(mixed)


def test_only_a_plain_food_is_ever_safe(ready):
    known = [food for food in ready if food.allergens is not None]
    assert {food.aisle for food in known}.isdisjoint({"Chilled", "Frozen", "Snacks and sweets", "Bakery"})
    assert all(len(parts_of(ready_rows()[food.key])) <= 3 for food in known)
    assert all(food.findings.seen <= set(ALLERGENS) for food in ready)


@pytest.mark.parametrize(
    ("key", "excluded", "warning"),
    [
        ("latte", "milk", "Contains milk"),
        ("latte", "peanut", ""),
        ("oat-cappuccino", "milk", "Allergens unknown"),
        ("french-fries", "meat", "Allergens unknown"),
        ("vegetable-curry", "tree_nut", "Allergens unknown"),
        ("pepperoni-pizza", "meat", "Contains meat"),
        ("pad-thai", "peanut", "Contains peanuts"),
    ],
)
def test_what_a_dish_holds_is_named_and_the_rest_is_unknown(key, excluded, warning):
    assert Exclusions([excluded]).warning(ready_food(f"ready-{key}").findings) == warning


def test_a_dish_made_at_home_has_only_ingredients_that_can_be_bought():
    keys = {name for key in ready_rows() for name, _ in ingredients_of(key)}
    assert keys
    assert keys - builtin_table().foods.keys() == set()


def test_no_line_of_a_recipe_is_read_as_a_ready_food():
    assert read_line("1 slice toast").food.key in builtin_table().foods


def test_helpings_name_foods_of_the_table_and_no_drink_comes_in_a_jar():
    assert helpings.common_foods().keys() - builtin_table().foods.keys() == set()
    labels = {label for food in everyday_foods() for label, _ in helpings.helpings_of(food)}
    assert labels.isdisjoint({"jar", "package", "bunch"})
