import pytest
from support.recipe_files import draft, reasons, results


def test_groups_are_kept_and_prose_is_no_ingredient():
    recipe = draft(
        "# Pie\n## Ingredients\nThe amounts here are for about two adult portions.\n### Crust\n"
        "- 1 cup flour\n\n"
        "For the filling:\n- 2 apples,\n  sliced\n## Equipment\n- 1 tin\n## Method\n1. Bake.\n"
        "## Notes\n- Keeps well\n"
    )
    assert recipe.lines == ["Crust:", "1 cup flour", "For the filling:", "2 apples, sliced"]
    assert (recipe.servings, recipe.steps) == (2, ["Bake."])
    assert "Keeps well" in recipe.description


def test_a_list_in_two_systems_of_units_counts_once():
    assert draft("# Rice\n## Ingredients\n__Imperial__\n- 1 lb rice\n\n__Metric__\n- 450 g rice\n").lines == [
        "450 g rice"
    ]


def test_several_recipes_in_one_document():
    found = results(
        "# Book\n" + "".join(f"## {name}\n### Ingredients\n- 1 {name}\n" for name in ("egg", "pear"))
    )
    assert [(item.draft.title, item.draft.lines) for item in found] == [
        ("egg", ["1 egg"]),
        ("pear", ["1 pear"]),
    ]


def test_ingredients_in_a_table():
    assert draft("# Tea\n## Ingredients\n| Amount | Food |\n|---|---|\n| 1 cup | milk |\n").lines == [
        "1 cup milk"
    ]


def test_prose_without_a_recipe_says_what_to_do():
    assert (
        "under the heading Ingredients"
        in reasons("Dear all,\n\nWe are moving house next week, so come by.")[0]
    )


def test_cooklang_marks():
    recipe = draft(
        ">> serves: 2|4\n= Dough\n"
        "Mix @flour{1 / 2%cup}(sifted), @salt and @?chives{} [- @lard{1} -]in a #big bowl{}\n"
        "for ~{5%minutes}.\n\n> Freezes well.\n\nAdd @milk{3tbsp} to the @&flour{}; mail me@example.com.",
        "Flat_bread.cook",
    )
    assert (recipe.title, recipe.servings, recipe.description) == ("Flat bread", 2, "Freezes well.")
    assert recipe.lines == ["1/2 cup flour, sifted", "salt", "chives, optional", "3 tbsp milk"]
    assert recipe.steps[0] == "Mix flour, salt and chives in a big bowl for 5 minutes."


def test_mealmaster_in_two_columns():
    rows = [("      1 c  Rice", "      1 T  Oil"), ("           -rinsed", "      1 t  Salt")]
    recipe = draft(
        "---------- Recipe via Meal-Master (tm) v8.02\n      Title: Rice\n   Servings: 3\n\n"
        + "".join(f"{left:<41}{right}\n" for left, right in rows)
        + "-------------SAUCE-------------\n      2    Limes\n\n  Boil for\n  12 minutes.\n-----\n"
    )
    assert recipe.lines == ["1 cup Rice rinsed", "1 tbsp Oil", "1 tsp Salt", "Sauce:", "2 Limes"]
    assert recipe.steps == ["Boil for 12 minutes."]


@pytest.mark.parametrize(
    "text",
    [
        "Batter (serves 4)\n2 eggs\nbutter for frying them all in the big pan\n300 ml milk\nMix it all.",
        "Batter\nServes 4\nIngredients\n2 eggs\nButter.\n300 ml milk\nMix it all.",
        "Batter\nServes 4\nIngredients: 2 eggs, butter (soft, salted), 300 ml milk\nMethod: Mix it all.",
    ],
)
def test_no_ingredient_of_loosely_typed_text_is_taken_for_a_step(text):
    recipe = draft(text)
    assert (len(recipe.lines), recipe.steps, recipe.servings) == (3, ["Mix it all."], 4)


def test_cooklangs_line_break_and_escapes():
    recipe = draft("Lay out the @nori{1}.\\\nTop with @rice{50%g}, \\\nas \\@home.\n\nRoll.", "roll.cook")
    assert recipe.steps == ["Lay out the nori. Top with rice, as @home.", "Roll."]


def test_tandoors_step_names_open_their_steps():
    rice = [{"amount": 200, "unit": {"name": "g"}, "food": {"name": "rice"}}]
    named = [("The day before", "Soak.\nDrain."), ("Step 2", "Boil {{ ingredients[0] }}.")]
    steps = [{"name": name, "instruction": words, "ingredients": rice} for name, words in named]
    assert draft({"name": "Rice", "steps": steps}).steps == [
        "The day before: Soak.",
        "Drain.",
        "Boil 200 g rice.",
    ]


SOUP = "Leek soup\nIngredients\n3 leeks\n1 l stock\nMethod\nBoil, and top with the crunch.\n\n"


@pytest.mark.parametrize(
    "text",
    [
        SOUP + "Satay\nIngredients\n50 g peanuts\nMethod\nBlend.",
        SOUP + "-----\n\nSatay\nA good dip.\n\nIngredients\n50 g peanuts\n\nBlend.",
        "Leek soup\nServes 4\n3 leeks\n1 l stock\n\nBoil.\n\nSatay\nServes 2\n50 g peanuts\n\nBlend.",
        "# Leek soup\n\n- 3 leeks\n- 1 l stock\n\nBoil.\n\n# Satay\n\n- 50 g peanuts\n\nBlend.",
    ],
)
def test_a_text_with_several_recipes_gives_several(text):
    assert [(found.draft.title, found.draft.lines) for found in results(text)] == [
        ("Leek soup", ["3 leeks", "1 l stock"]),
        ("Satay", ["50 g peanuts"]),
    ]


@pytest.mark.parametrize("name", ["Peanut topping", "For the top", "Crunch", "To serve"])
def test_a_part_with_its_own_headings_stays_in_its_dish(name):
    assert "50 g peanuts" in draft(f"{SOUP}{name}\nIngredients\n50 g peanuts\nMethod\nToast.").lines
