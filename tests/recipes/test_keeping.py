import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from support.kitchen import make_recipe

from mealplanner.foods.reading.lines import read_line
from mealplanner.imports import upgrading
from mealplanner.recipes.batches import batch_servings_of
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.keeping import infer_keeping
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.outline import Outline

SIMMER = "Simmer for 30 minutes."


def outline(title, lines, *steps):
    return Outline.of(title, [read_line(line) for line in lines.split("; ") if line], steps)


@pytest.mark.parametrize(
    ("title", "lines", "step"),
    [
        ("Scrambled eggs", "3 eggs; 10 g butter", ""),
        ("Sunday breakfast", "3 eggs; 10 g butter", "Stir in a pan over a low heat."),
        ("Lentil stew", "200 g lentils; 2 eggs", "Simmer the lentils. Poach the eggs."),
        ("Bean stew with a fried egg", "200 g kidney beans", SIMMER),
        ("Tomato bake", "400 g tomatoes; 4 eggs", "Make wells, crack an egg into each and bake."),
        ("Œufs du matin", "2 Grimsby eggs", "Cook."),
        ("Chocolate mousse", "3 eggs; 100 g dark chocolate", "Fold together and chill."),
        ("Salmon poke", "200 g salmon; 100 g rice", "Cook the rice."),
        ("Lime-cured bream", "200 g sea bream; 2 limes", "Slice, mix and chill."),
        ("Tuna and beans", "200 g sashimi-grade tuna; 100 g green beans", "Boil the beans."),
        ("Salmon and quinoa", "200 g salmon; 100 g quinoa", "Cook the quinoa. Dice the salmon on top."),
        ("Breakfast tortilla", "2 eggs; 1 flour tortilla", "Whisk the eggs, stir in a hot pan and roll up."),
        ("Hash", "2 eggs; 2 potatoes", "Bake the potatoes. Add the eggs and bake a little more."),
        ("Tiramisu cake", "3 eggs; 250 g mascarpone", "Heat the coffee. Whisk the eggs and chill."),
        ("Molten chocolate cake", "2 eggs; 50 g flour", "Whisk, and bake for 7 minutes."),
        ("Mousse cake", "4 eggs; 50 g flour", "Bake the base. Fold the rest together and chill."),
        ("Kibbeh nayyeh", "300 g minced lamb; 100 g bulgur", "Knead together and chill."),
        ("Green salad", "1 lettuce; 1 tbsp olive oil", "Toss."),
        ("Nothing known", "", ""),
    ],
)
def test_what_is_never_a_leftover(title, lines, step):
    assert infer_keeping(outline(title, lines, *filter(None, [step]))) == (0, False)


@pytest.mark.parametrize(
    ("more", "keeping"),
    [
        ("1 onion", (3, True)),
        ("1 tbsp fish sauce; 1 tbsp rice vinegar", (3, True)),
        ("100 ml double cream", (3, False)),
        ("200 g basmati rice", (1, False)),
        ("200 g cauliflower and rice", (1, False)),
        ("200 g wild rice", (1, False)),
        ("300 g cod", (2, False)),
        ("300 g prawns", (1, False)),
        ("300 g leftover roast chicken", (1, False)),
        ("300 g zorblax", (1, False)),
    ],
)
def test_an_ingredient_shortens_a_stew(more, keeping):
    assert infer_keeping(outline("Bean stew", f"400 g kidney beans; {more}", SIMMER)) == keeping


@pytest.mark.parametrize(
    ("title", "lines", "step", "keeping"),
    [
        ("Muffins", "2 eggs; 200 g flour", "Bake for 20 minutes.", (3, True)),
        ("Frittata", "6 eggs; 1 onion", "Beat, and bake until set.", (2, False)),
        ("Chilli carrots", "4 carrots", "Roast.", (2, False)),
        ("Carrot soup", "4 carrots", f"{SIMMER} It does not freeze well.", (3, False)),
        ("Melon soup", "1 melon", "Blend the soup, and chill.", (1, False)),
        ("Chilled melon soup", "1 melon", "", (1, False)),
        ("Grandma's special", "4 carrots", "", (1, False)),
    ],
)
def test_only_the_kind_of_dish_earns_the_freezer(title, lines, step, keeping):
    assert infer_keeping(outline(title, lines, *filter(None, [step]))) == keeping


@pytest.mark.parametrize(
    ("title", "lines", "step", "serves", "minutes", "batch"),
    [
        ("Stew", "400 g beef", SIMMER, 6, 90, 3),
        ("Stew", "400 g beef", SIMMER, 4, None, 2),
        ("Salad", "1 lettuce", "Toss.", 4, 15, 0),
        ("Salad", "1 lettuce", "Toss.", 4, 16, 2),
        ("Moussaka", "400 g lamb", SIMMER, 4, 85, 4),
        ("Quick muffins", "200 g flour", "Cook.", 10, 12, 10),
        ("Gran's special", "4 potatoes", "Layer in a greased dish and bake.", 4, 50, 4),
        ("Fridge treat", "200 g dates", "Press into a small tin and chill.", 8, 10, 8),
        ("Sunday dinner", "1 whole chicken", "Roast.", 4, 90, 4),
        ("Rice cakes with peanut butter", "2 rice cakes; 20 g peanut butter", "Spread.", 1, 2, 0),
        ("Fritters", "3 eggs", "Fry.", 4, 25, 4),
        ("Fritters", "4 large eggs", "Fry.", 4, 25, 2),
        ("Fritters", "2 eggs; 1 egg yolk", "Fry.", 4, 25, 4),
        ("Fritters", "2. 3 eggs", "Fry.", 4, 10, 4),
        ("Omelette", "2 eggs", "Fry.", 1, 10, 0.5),
        ("Omelette", "3 eggs", "Fry.", 1, 10, 1),
        ("Omelette", "6 eggs", "Fry.", 4, 10, 2),
        ("Omelette", "½ egg", "Fry.", 1, 10, 1),
        ("Noodles", "100 g egg noodles; 1 eggplant", "Fry.", 2, 10, 0),
    ],
)
def test_the_smallest_batch(title, lines, step, serves, minutes, batch):
    assert batch_servings_of(outline(title, lines, step), serves, minutes) == batch


def test_a_linked_recipes_limits_reach_the_dish_and_the_catalogue(db, owner):
    sauce = make_recipe("Red sauce", ["400 g tomatoes"], steps=[SIMMER], servings=4, owner=owner)
    dish = make_recipe("Bean stew", ["400 g kidney beans"], steps=[SIMMER], servings=4, owner=owner)
    edit_recipe(dish, lines=[*dish.lines, "1 [recipe:Red sauce]"])

    def columns():
        catalogue = current_catalogue()
        [place] = catalogue.positions([dish.pk])
        return catalogue.keeps_days[place], catalogue.freezes[place], catalogue.batch_servings[place]

    assert columns() == (3, True, 2)
    edit_recipe(sauce, lines=["400 g tomatoes", "100 g prawns"])
    assert columns() == (1, False, 2)
    edit_recipe(sauce, lines=["400 g tomatoes", "1 egg"])
    assert columns() == (0, False, 4)


def test_a_recipe_of_the_last_release_is_safe_until_it_is_read_again(transactional_db):
    stew = make_recipe("Bean stew", ["400 g kidney beans"], steps=[SIMMER], servings=4)
    make_recipe("No yield", servings=None)
    Recipe.objects.update(reader_version=1)
    MigrationExecutor(connection).migrate([("recipes", "0004_varieties")])
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())

    stored = Recipe.objects.order_by("pk").values_list("keeps_days", "freezes", "batch_servings", "groceries")
    assert list(stored.all()) == [(0, False, 4, {}), (0, False, 1, {})]
    assert upgrading.reread(lambda done, total: None) == 2
    assert stored.first() == (3, True, 2, stew.groceries)
