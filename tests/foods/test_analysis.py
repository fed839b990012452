import pytest

from mealplanner.foods.reading.lines import Correction, read_line, scale_line
from mealplanner.foods.whole_recipe.analysis import analyse, features_for


def kcal(*lines):
    return analyse(lines, 1).nutrition["energy_kcal"]


def test_nutrition_is_per_serving():
    assert analyse(["100 g lard"], 2).nutrition["energy_kcal"] == pytest.approx(451)


def test_an_unknown_line_leaves_the_rest_counted_and_the_allergens_unknown():
    analysis = analyse(["100 g oats", "1 cup zorblax"], 1)
    assert analysis.nutrition["energy_kcal"] == pytest.approx(379)
    assert (analysis.complete, analysis.allergens, analysis.known_allergens) == (False, None, {"gluten"})


@pytest.mark.parametrize(
    "line",
    [
        "salt and pepper",
        "parsley, to garnish",
        "oil, for greasing",
        "For the cake:",
        "## Cake",
        "Dough:",
        "8 wooden skewers",
        "",
    ],
)
def test_seasonings_headings_and_equipment_leave_a_recipe_complete(line):
    analysis = analyse(["100 g rice", line], 1)
    assert (analysis.complete, analysis.allergens) == (True, set())


@pytest.mark.parametrize("lines", [["100 g rice", "chicken"], ["100 g rice", "oil for frying"], ["salt"], []])
def test_a_missing_amount_that_matters_makes_a_recipe_incomplete(lines):
    assert not analyse(lines, 1).complete


def test_a_recipe_without_foods_is_not_free_of_allergens():
    assert analyse(["For the cake:"], 1).allergens is None


def test_an_optional_line_counts_for_allergens_only():
    analysis = analyse(["100 g rice", "50 g peanuts (optional)"], 1)
    assert (analysis.nutrition["energy_kcal"], analysis.allergens) == (kcal("100 g rice"), {"peanut"})


def test_only_absorbed_frying_oil_counts():
    assert kcal("500 g potatoes", "1 litre oil, for frying") == pytest.approx(
        kcal("500 g potatoes", "40 g oil")
    )
    assert kcal("500 g potatoes", "2 tbsp oil, for frying") == kcal("500 g potatoes", "2 tbsp oil")


def test_part_of_a_marinade_is_left_behind():
    assert kcal("100 g honey, for the marinade") == kcal("50 g honey")
    assert kcal("100 g flour, plus more for dusting") == kcal("100 g flour")


def test_shells_are_bought_but_not_eaten():
    assert read_line("1 kg mussels").grams == 1000
    assert kcal("1 kg mussels") == pytest.approx(301)


def test_the_liquid_of_a_can_adds_no_energy():
    assert kcal("400 g can chickpeas") == pytest.approx(kcal("400 g can chickpeas, drained"))


@pytest.mark.parametrize(
    ("line", "group"),
    [
        ("100 g chicken breast", "protein"),
        ("2 eggs", "protein"),
        ("35 g bread", "bread"),
        ("25 g pasta", "bread"),
        ("40 g oats", "cereal"),
        ("1 cup milk", "dairy"),
        ("40 g cheddar", "dairy"),
        ("150 g apple", "fruit"),
        ("1 cup carrots", "vegetable"),
        ("2 cups spinach", "vegetable"),
        ("1 tsp olive oil", "fat"),
        ("30 g chocolate", "indulgence"),
    ],
)
def test_one_food_group_unit(line, group):
    units = {
        key: n for key, n in analyse([line], 1).nutrition.as_dict().items() if key.endswith("_units") and n
    }
    assert units == {f"{group}_units": pytest.approx(1, abs=0.05)}


def test_a_correction_sets_the_food_and_weight():
    analysis = analyse(["some zorblax"], 1, corrections={"some zorblax": Correction("oats", 100)})
    assert (analysis.complete, analysis.allergens) == (True, {"gluten"})
    assert analysis.nutrition["energy_kcal"] == pytest.approx(379)


def test_a_corrected_food_is_weighed_by_its_own_cup():
    assert read_line("1 cup zorblax", correction=Correction("oats")).grams == 81


@pytest.mark.parametrize(
    "line", ["1 tbsp tumeric", "1 cup rau ram (or mint)", "2 cups salt", "2 cups peas and ham"]
)
def test_a_guess_is_marked_as_doubtful(line):
    assert read_line(line).grams
    assert read_line(line).doubt


def test_an_absurd_amount_is_not_a_weight():
    assert read_line("99999999999 kg rice").grams is None


def test_variants_share_a_feature_and_animals_add_their_family():
    lines = [
        "1 cup cooked brown rice",
        "100 g basmati rice",
        "2 cod fillets",
        "1 cup water",
        "2 Zorblaxes, diced",
    ]
    assert analyse(lines, 1).features == ["rice", "cod", "fish", "zorblax"]


@pytest.mark.parametrize(
    ("lines", "family"),
    [
        (["onion", "garlic", "chicken breast", "rice", "carrots"], "poultry"),
        (["400 g spaghetti", "50 g bacon", "2 eggs"], "pasta"),
        (["lentils", "onion", "chicken stock", "bacon"], "pulses"),
        (["salt"], ""),
    ],
)
def test_the_main_ingredient(lines, family):
    assert analyse(lines, 1).main_ingredient == family


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("mushrooms", "200 g shiitake"),
        ("Fish", "2 salmon fillets"),
        ("seafood", "200 g prawns"),
        ("cilantro", "1 bunch coriander"),
        ("peppers", "1 red capsicum"),
        ("beans", "1 can kidney beans"),
        ("cheese", "50 g feta"),
        ("Zorblaxes", "1 zorblax"),
    ],
)
def test_a_typed_dislike_meets_its_recipes_and_no_others(typed, line):
    assert set(features_for(typed)) & set(analyse([line], 1).features)
    assert not set(features_for(typed)) & set(analyse(["rice", "black pepper", "chicken"], 1).features)


@pytest.mark.parametrize(
    ("line", "factor", "scaled"),
    [
        ("1 cup milk", 1.5, "1½ cups milk"),
        ("1 1/2 cups milk", 0.5, "¾ cup milk"),
        ("2-3 cloves garlic", 2, "4-6 cloves garlic"),
        ("125 g flour", 1.5, "188 g flour"),
        ("1,5 dl milk", 0.5, "0.75 dl milk"),
        ("1 (14 oz) can tomatoes", 2, "2 (14 oz) cans tomatoes"),
        ("2 x 400g cans tomatoes", 0.5, "1 x 400g can tomatoes"),
        ("400 g can tomatoes", 2, "2 × 400 g can tomatoes"),
        ("4 (6-ounce) salmon fillets", 0.5, "2 (6-ounce) salmon fillets"),
        ("1 cup (120 g) flour", 2, "2 cups (240 g) flour"),
        ("3 potatoes (600 g), in 2 cm cubes", 2, "6 potatoes (1200 g), in 2 cm cubes"),
        ("1 cup plus 2 tbsp milk, at 110 °F", 2, "2 cups plus 4 tbsp milk, at 110 °F"),
        ("juice of half a lemon", 3, "juice of 1½ lemons"),
        ("pinch of salt", 2, "2 pinches of salt"),
        ("salt, to taste", 2, "salt, to taste"),
        ("1/3 cup milk", 1, "1/3 cup milk"),
    ],
)
def test_scaling_a_line(line, factor, scaled):
    assert scale_line(line, factor) == scaled
