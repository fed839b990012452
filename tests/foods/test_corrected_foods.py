from dataclasses import replace

import pytest
from support.kitchen import make_recipe

from mealplanner.foods.current import current_table
from mealplanner.foods.models import OwnFood
from mealplanner.foods.own import own_food
from mealplanner.foods.pages.forms import FoodForm
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.store import save_food
from mealplanner.foods.table import FoodTable, builtin_table
from mealplanner.foods.whole_recipe.features import varieties_of
from mealplanner.measures import MICRONUTRIENTS, STATED_NUTRIENTS
from mealplanner.recipes.models import Recipe


def as_sent(form, **changes):
    return {each.name: "" if each.value() is None else each.value() for each in form} | changes


@pytest.fixture
def correct(admin, client_for):
    site = client_for(admin)

    def send(key, **changes):
        page = f"/foods/food/{key}/"
        assert site.post(page, as_sent(site.get(page).context["form"], **changes)).status_code == 302
        return current_table().get(key)

    send.take_back = lambda key: site.post(f"/foods/food/{key}/remove/")
    return send


def facts(recipe):
    stored = Recipe.objects.get(pk=recipe.pk)
    return stored.nutrition, stored.allergens, stored.features, stored.varieties, stored.keeps_days


def through_the_form(food, **changes):
    table = builtin_table()
    form = FoodForm(as_sent(FoodForm(None, table, food)), table, food)
    assert form.is_valid(), (food.key, form.errors)
    return own_food(OwnFood(key=food.key, **form.food_fields() | changes), food)


def test_a_renamed_food_keeps_its_recipes_and_going_back_restores_all(correct):
    recipe = make_recipe(lines=["2 eggs", "1 large egg, beaten", "100 g rice"])
    before = facts(recipe)
    correct("egg", name="hen egg")
    assert facts(recipe) == before
    assert Recipe.objects.get().readings[0]["food"] == "hen egg"
    assert correct("egg", aliases="").aliases == ("egg",)
    correct.take_back("egg")
    assert Recipe.objects.get().readings == recipe.readings


def test_going_back_finds_the_lines_and_steps_that_a_dropped_name_had_left_unread(correct):
    recipes = [make_recipe(lines=["1 aubergine"]), make_recipe(steps=["Top with groundnuts."])]
    before = list(map(facts, recipes))
    for key in ("eggplant", "peanuts"):
        correct(key, aliases="")
    assert facts(recipes[0]) != before[0]
    for key in ("eggplant", "peanuts"):
        correct.take_back(key)
    assert list(map(facts, recipes)) == before


def test_a_food_that_only_a_step_names_follows_its_correction(correct):
    make_recipe(steps=["Top with the strawberries."])
    correct("strawberries", allergens=["sulphite"])
    assert Recipe.objects.get().allergens == ["sulphite"]


def test_an_added_food_answers_to_its_earlier_name(correct):
    key = save_food(None, name="Zorblax", nutrients={"energy_kcal": 1}, aisle="Other").key
    assert correct(key, name="Quuxel").aliases == ("Zorblax",)
    assert read_line("5 g zorblax", current_table()).food.name == "Quuxel"


def test_a_new_name_wins_over_a_built_in_one(correct):
    correct("apple", aliases="courgette")
    assert read_line("1 courgette", current_table()).food.key == "apple"


def test_no_rule_of_the_reader_hangs_on_the_name_that_is_shown():
    lines = [
        "2 bay leaves",
        "1 box lemon",
        "2 cloves",
        "chocolate milk",
        "1 cup chocolate, milk",
        "1 lb liver",
    ]
    lines += [
        "3 chicken livers",
        "1 cup rice, cooked",
        "2 baby potatoes",
        "2 tbsp curry",
        "2 garlic naans",
        "1 can tuna",
    ]
    foods = {food.key: food for line in lines if (food := read_line(line).food)}
    foods = [builtin_table().foods[key.removesuffix("-undrained")] for key in foods]
    table = FoodTable(through_the_form(food, name=f"zorblax {food.key[::-1]}") for food in foods)
    for line in lines:
        was, now = read_line(line), read_line(line, table)
        assert (now.food and now.food.key, now.grams) == (was.food and was.food.key, was.grams), line
        assert (now.findings, varieties_of([now])) == (was.findings, varieties_of([was])), line


def test_saving_a_food_as_it_was_shown_changes_nothing():
    for food in list(builtin_table().foods.values())[::25]:
        assert replace(through_the_form(food), source=food.source) == food


def test_one_changed_figure_leaves_the_vitamins_minerals_and_their_ranges(correct):
    before = current_table().get("soy-milk").per_100g
    assert not before.is_exact("calcium_mg")
    after = correct("soy-milk", energy_kcal=50).per_100g
    assert after.as_stored(None) == before.as_stored(None) | {"energy_kcal": 50}

    after = correct("soy-milk", calcium_mg=120, potassium_mg="", carbohydrate_g=9, fibre_g=1).per_100g
    assert (after.range_of("calcium_mg"), after["net_carbohydrate_g"]) == ((120, 120), 8)
    assert (after["potassium_mg"], after.at_least("potassium_mg")) == (None, 0)
    assert after.range_of("vitamin_d_ug") == before.range_of("vitamin_d_ug")


def test_a_correction_from_before_vitamins_were_counted_has_the_originals(db):
    save_food("spinach", name="spinach", nutrients={"energy_kcal": 30, "fat_g": None}, aisle="Other")
    now, original = current_table().get("spinach").per_100g, builtin_table().get("spinach").per_100g
    assert [now[key] for key in MICRONUTRIENTS] == [original[key] for key in MICRONUTRIENTS]
    assert (now["energy_kcal"], now["fat_g"]) == (30, None)


def test_a_new_food_takes_every_measure_and_a_fault_unfolds_it(admin, client_for):
    site, food = client_for(admin), {"name": "Zorblax", "energy_kcal": 9, "aisle": "Other"}
    refused = site.post("/foods/new/", food | {"iron_mg": 5000})
    assert set(STATED_NUTRIENTS) <= refused.context["form"].fields.keys()
    assert 'class="more-fields" open' in refused.text
    site.post("/foods/new/", food | {"iron_mg": 4, "zinc_mg": ""})
    per_100g = current_table().get("own-zorblax").per_100g
    assert (per_100g["iron_mg"], per_100g["zinc_mg"]) == (4, None)
