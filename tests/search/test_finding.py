import pytest
from support.households import day
from support.kitchen import make_recipe

from mealplanner.foods.current import current_table
from mealplanner.foods.packaged import personal
from mealplanner.plans import entries
from mealplanner.search.finding import find

YOGURT = {"name": "Vale Farm Greek yoghurt", "per": "100g", "energy_kcal": 90}


def titles(user, text, count=3):
    return [offer.title for offer in find(user, text).offers[:count]]


FIRST = {
    "latte": "latte",
    "cappucino": "cappuccino",
    "pizza": "cheese pizza",
    "wine": "red wine",
    "egg": "boiled egg",
    "rice": "cooked rice",
    "dry rice": "rice",
    "raw chicken breast": "chicken breast",
    "strawberry": "strawberries",
    "courgettes": "zucchini",
    "brocoli": "broccoli",
    "chic": "cooked chicken breast",
    "cheese burger": "cheeseburger",
    "icecream": "ice cream",
    "chocolate milk": "chocolate milk",
    "fish sticks": "fish fingers",
    "starbucks latte": "latte",
    "coke": "cola",
    "tea no sugar": "tea",
    "acerola juice": "Acerola juice, raw",
}
TYPED = {
    "200 g rice": ("cooked rice", 200),
    "rice, 1,5 kg": ("cooked rice", 1500),
    "2 slices toast": ("white toast", 54),
    "half an avocado": ("avocado", 75),
    "a glass of wine": ("red wine", 150),
    "large glass of red wine": ("red wine", 249),
    "half a pint of lager": ("beer", 283),
    "a slice of pizza": ("cheese pizza", 107),
    "half a pizza": ("cheese pizza", 300),
    "large latte": ("latte", 470),
    "6 chicken nuggets": ("chicken nuggets", 96),
    "2 x 150 g yoghurt": ("yogurt", 300),
    "banana x2": ("banana", 236),
    "2 big macs": ("Big Mac-style burger", 430),
    "quarter pounder": ("quarter-pound cheeseburger", 200),
    "a can of 7 up": ("lemon-lime soda", 343),
    "200 ml whole milk": ("milk", 206),
    "tea with 2 sugars": ("black tea with sugar", 280),
}


def test_the_best_guess_is_first(owner):
    assert {text: titles(owner, text)[0] for text in FIRST} == FIRST


def test_a_typed_amount_is_the_first_that_is_offered(owner):
    firsts = {text: find(owner, text).offers[0] for text in TYPED}
    assert {text: (each.title, round(each.amounts[0].grams)) for text, each in firsts.items()} == TYPED


def test_a_pint_is_the_persons_own(owner):
    owner.units = "us"
    assert find(owner, "a pint of beer").offers[0].amounts[0].label == "1 pint (16\u00a0fl\u00a0oz)"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6000 g rice", "“6000 g” is more than the 5,000 g"),
        ("12 lb rice", "“12 lb” is more than the 5,000 g"),
        ("party 20000 kcal", "more than the 10,000 kcal"),
        ("0 g rice", "more than 0"),
        ("-5 g rice", "more than 0"),
        ("1e999 g rice", "more than one amount"),
        ("2 eggs and 2 toast", "more than one amount"),
        ("200 g", "Now type what"),
    ],
)
def test_an_amount_that_nothing_can_have_is_refused_by_name(owner, text, words):
    found = find(owner, text)
    assert (found.offers, words in found.problem) == ([], True)


def test_an_amount_that_one_thing_cannot_take_is_never_replaced_in_silence(owner):
    make_recipe("Zorblax bake")
    apple = next(each for each in find(owner, "40 apples").offers if each.title == "apple")
    assert (apple.amounts, "7,280 g" in apple.problem) == ([], True)
    assert "“3 sprigs”" in find(owner, "3 sprigs pizza").offers[0].problem
    assert "“300 g” cannot be used" in find(owner, "300 g zorblax bake").offers[0].problem
    assert find(owner, "2 servings of zorblax bake").offers[0].amounts[0].servings == 2


def test_recipes_are_found_in_other_spellings_and_leave_room_for_foods(owner):
    for title in ("Courgette fritters", "Zorblax bake", "4 bean salad", *["Pizza"] * 5):
        make_recipe(title)
    assert (
        titles(owner, "zucchini fritters")[0] == titles(owner, "corgette fritters")[0] == "Courgette fritters"
    )
    assert titles(owner, "zorblux")[0] == "Zorblax bake"
    assert {"Pizza", "cheese pizza"} <= set(titles(owner, "pizza", 5))
    first = find(owner, "4 bean salad").offers[0]
    assert (first.title, first.amounts[0].servings) == ("4 bean salad", 1)


def test_what_was_had_lately_comes_first_at_its_last_amount(owner):
    recipe = make_recipe("Stew")
    entries.add_food(owner, day(0), "snack", current_table().get("ready-oat-latte"), 240)
    entries.add_recipe(owner, day(0), "dinner", recipe, 2)
    entries.add_calories(owner, day(0), "lunch", 700, "Canteen")
    assert titles(owner, "") == ["Canteen", "Stew", "oat latte"]
    oat = next(each for each in find(owner, "latte").offers[:2] if each.is_recent)
    assert oat.amounts[0].grams == 240
    assert find(owner, "cant").offers[0].amounts[0].nutrition["energy_kcal"] == 700


def test_a_label_is_found_by_its_owner_alone_until_it_is_forgotten(owner, stranger):
    label = personal.save_label(owner, YOGURT)
    entries.add_food(owner, day(0), "snack", label.food, 125)
    assert titles(owner, "yogurts")[0] == titles(owner, "vale")[0] == label.name
    assert label.name not in titles(stranger, "vale farm greek yoghurt", 50)
    personal.set_forgotten(owner, [label.pk], True)
    assert label.name not in titles(owner, "yogurt", 50) + titles(owner, "", 50)


def test_a_private_recipe_is_not_found_through_an_old_entry(owner, stranger):
    recipe = make_recipe("Zorblax bake", owner=stranger)
    entries.add_recipe(owner, day(0), "dinner", recipe)
    assert recipe.title not in titles(owner, "zorblax bake", 50) + titles(owner, "", 50)
