import pytest
from hypothesis import given
from hypothesis import strategies as st

from mealplanner.foods.reading.lines import Correction
from mealplanner.foods.table import builtin_table
from mealplanner.shopping.measures import Measure, describe, measure_of, plural, to_buy
from mealplanner.shopping.merging import as_text, in_shop_order, item_of, merge
from mealplanner.shopping.needs import need_of_food, needs_of_recipe


def items(*recipes, batches=1, us=False, corrections=None):
    needs = [
        (source, need)
        for source, lines in enumerate(recipes)
        for need in needs_of_recipe(lines.split("|"), batches, builtin_table(), corrections)
    ]
    dishes = dict(enumerate(recipes))
    return in_shop_order(item_of(total, None, dishes, us=us) for total in merge(needs).values())


def shown(*recipes, **options):
    return [item.display for item in items(*recipes, **options)]


@pytest.mark.parametrize(
    ("recipes", "expected"),
    [
        (["2 onions", "4 onions"], "6 onions"),
        (["1000 g rice", "1 kg rice"], "2 kg rice"),
        (["330 g onion"], "3 onions"),
        (["1 onion, diced", "1 cup chopped onions"], "3 onions"),
        (["½ onion", "½ onion"], "1 onion"),
        (["2 large onions"], "2 onions"),
        (["6 small potatoes", "1 potato"], "7 potatoes"),
        (["12 medium eggs"], "12 eggs"),
        (["2 eggs", "3 egg yolks"], "5 eggs"),
        (["3 egg whites|3 egg yolks"], "3 eggs"),
        (["juice of 1 lemon|zest of 1 lemon"], "1 lemon"),
        (["1 lb ground beef", "500 g minced beef"], "960 g ground beef"),
        (["1 cup milk", "250 ml milk"], "490 ml milk"),
        (["1 l milk", "500 ml milk"], "1.5 L milk"),
        (["500 g cooked rice", "120 g rice"], "300 g rice"),
        (["1 (400 g) can chickpeas, drained", "1 (15 oz) can chickpeas"], "2 cans chickpeas"),
        (["3 (14.5 oz) cans diced tomatoes, drained"], "3 cans tomatoes"),
        (["200 ml coconut milk"], "1 can coconut milk"),
        (["3 cloves garlic", "2 garlic cloves, crushed"], "1 head garlic"),
        (["2 tbsp chopped fresh parsley"], "1 bunch parsley"),
        (["4 slices bread"], "1 loaf bread"),
        (["100 g mushrooms"], "100 g mushrooms"),
        (["4 bagels"], "4 bagels"),
        (["2 celery stalks"], "2 stalks celery"),
    ],
)
def test_lines_merge_into_an_amount_that_one_can_buy(recipes, expected):
    assert shown(*recipes) == [expected]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1 lb ground beef", "1 lb ground beef"),
        ("8 oz rice", "8 oz rice"),
        ("1 kg rice", "2.25 lb rice"),
        ("1 cup milk", "1 cup milk"),
        ("2 l milk", "2.5 qt milk"),
        ("2 tbsp fish sauce", "2 tbsp fish sauce"),
        ("3 onions", "3 onions"),
    ],
)
def test_us_units(line, expected):
    assert shown(line, us=True) == [expected]


def test_water_and_headings_are_not_bought():
    assert shown("For the sauce:|500 ml water|ice|1 onion") == ["1 onion"]


def test_a_line_that_is_not_understood_is_kept_and_scaled():
    assert shown("2 cups zorblax", "2 cups zorblax", batches=1.5) == ["6 cups zorblax"]
    assert shown("a little zorblax|8 wooden skewers") == ["8 wooden skewers", "a little zorblax"]


def test_a_food_without_an_amount_is_kept():
    assert shown("chicken thighs") == ["chicken thigh"]
    [rice] = items("100 g rice", "rice, to serve")
    assert (rice.display, rice.notes) == ("100 g rice", ["plus some that is not measured"])


def test_an_optional_line_says_so_unless_another_dish_needs_it():
    assert items("50 g walnuts (optional)")[0].notes == ["optional"]
    assert items("50 g walnuts (optional)", "20 g walnuts")[0].notes == []


def test_a_corrected_line_is_bought_as_corrected():
    assert shown("a zorblax", corrections={"a zorblax": Correction("rice", 200)}) == ["200 g rice"]


def test_the_text_goes_by_aisle_in_shop_order():
    assert as_text("List", items("100 g rice|2 eggs|1 onion")) == (
        "List\n\nFruit and vegetables\n- 1 onion\n\nDairy and eggs\n- 2 eggs\n\n"
        "Pasta, rice and grains\n- 100 g rice\n"
    )


@pytest.mark.parametrize(
    ("one", "many"),
    [("peach", "peaches"), ("green chilli", "green chillies"), ("tea bags", "tea bags"), ("kiwi", "kiwis")],
)
def test_plurals(one, many):
    assert plural(one) == many


def test_every_food_can_be_listed_and_is_bought_as_something_sold():
    table = builtin_table()
    for food in table.foods.values():
        need = need_of_food(food, 150, table)
        assert need.food.bought_as is None
        assert to_buy(need.amount, measure_of(need.food)) > 0
        assert all(describe(need.food, need.amount, us=us)[0].isdigit() for us in (False, True))


@given(st.floats(0.01, 1e6), st.sampled_from(["g", "ml", "can"]))
def test_rounding_buys_enough_and_little_more(amount, unit):
    short, extra = (0.3, 1) if unit == "can" else (min(amount / 500, 1.01), 50)
    assert amount - short <= to_buy(amount, Measure(unit, 1)) <= amount + extra
