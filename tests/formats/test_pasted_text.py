import pytest
from support.recipe_files import draft, results

NOODLES, SOY, PEANUTS = "200 g noodles", "2 tbsp soy sauce", "50 g peanuts"
BOIL, TOSS = "Boil the noodles.", "Toss everything together."
BOTH = [BOIL, TOSS]


def text(*rows):
    return "\n".join(rows)


SHAPES = {
    "a full stop, no headings": (
        text("Noodles", NOODLES, "A heaped spoonful of tahini.", "Chopped chives", "", *BOTH),
        [NOODLES, "A heaped spoonful of tahini.", "Chopped chives"],
    ),
    "no method heading": (
        text(
            "Noodles",
            "Ingredients",
            NOODLES,
            "Fresh basil, to taste.",
            "Crushed peanuts",
            "Sesame oil",
            "",
            *BOTH,
        ),
        [NOODLES, "Fresh basil, to taste.", "Crushed peanuts", "Sesame oil"],
    ),
    "every line a sentence, no gaps": (
        text("Noodles", f"{NOODLES}.", "Roasted peanuts, roughly chopped.", "Soy sauce.", *BOTH),
        [f"{NOODLES}.", "Roasted peanuts, roughly chopped.", "Soy sauce."],
    ),
    "double spaced": (
        "\n\n".join(["Noodles", NOODLES, "Peanut butter.", "Sesame oil", *BOTH]),
        [NOODLES, "Peanut butter.", "Sesame oil"],
    ),
    "no amounts": (text("Noodles", "Egg noodles", "Peanuts", "", *BOTH), ["Egg noodles", "Peanuts"]),
    "no amount at first": (
        text("Noodles", "Peanuts", "Salt.", NOODLES, *BOTH),
        ["Peanuts", "Salt.", NOODLES],
    ),
    "long lines at first": (
        text("Noodles", "Any kind of thin noodle (egg, rice or wheat)", "Set honey", "3 c stock", *BOTH),
        ["Any kind of thin noodle (egg, rice or wheat)", "Set honey", "3 c stock"],
    ),
    "amounts last": (
        text("Noodles", "Noodles - 200 g", "Peanuts: 50g", "", *BOTH),
        ["Noodles - 200 g", "Peanuts: 50g"],
    ),
    "groups": (
        text("Noodles", "", "For the base", NOODLES, "", "For the sauce", SOY, "Peanut butter.", "", *BOTH),
        ["For the base:", NOODLES, "For the sauce:", SOY, "Peanut butter."],
    ),
    "each part with its step": (
        text("Noodles", NOODLES, BOIL, "", "For the sauce:", SOY, "Peanuts", TOSS),
        [NOODLES, "For the sauce:", SOY, "Peanuts"],
    ),
    "a step within the list": (text("Noodles", NOODLES, BOIL, PEANUTS, TOSS), [NOODLES, PEANUTS]),
    "ingredients last": (
        text("Noodles", "Method", *BOTH, "Ingredients", NOODLES, "Peanuts."),
        [NOODLES, "Peanuts."],
    ),
    "ingredients last, no headings": (text("Noodles", *BOTH, "", NOODLES, PEANUTS), [NOODLES, PEANUTS]),
    "ingredients last, one heading": (text("Noodles", *BOTH, "", "Ingredients", NOODLES), [NOODLES]),
    "a list after the steps": (
        text("Noodles", "Ingredients", NOODLES, "Method", *BOTH, "", "To serve:", "Peanuts", "Lime wedges"),
        [NOODLES, "To serve:", "Peanuts", "Lime wedges"],
    ),
    "a list in the notes": (
        text(
            "# Noodles",
            "## Ingredients",
            f"- {NOODLES}",
            "## Method",
            *BOTH,
            "## Notes",
            "Our sauce:",
            f"- {PEANUTS}",
        ),
        [NOODLES, "Our sauce:", PEANUTS],
    ),
    "a list on one line of the notes": (
        text("Noodles", "Ingredients", NOODLES, "Method", *BOTH, "Notes", f"For the sauce: {SOY}, {PEANUTS}"),
        [NOODLES, "For the sauce:", SOY, PEANUTS],
    ),
    "a list before the heading": (
        text("Noodles", PEANUTS, "Ingredients", NOODLES, "Method", *BOTH),
        [NOODLES, PEANUTS],
    ),
    "a list after the nutrition": (
        text("Noodles", "Nutrition", "Calories: 400", "Fat 9 g", "", NOODLES, PEANUTS, "", *BOTH),
        [NOODLES, PEANUTS],
    ),
    "a list after the equipment": (
        text("Noodles", "Equipment", "Wok", "", NOODLES, PEANUTS, "", *BOTH),
        [NOODLES, PEANUTS],
    ),
    "all numbered": (
        text("Noodles", f"1. {NOODLES}", "2. Peanuts.", "3. Soy sauce", "", f"1. {BOIL}", f"2. {TOSS}"),
        [NOODLES, "Peanuts.", "Soy sauce"],
    ),
    "all bullets": (
        text("Noodles", f"- {NOODLES}", "- Peanuts.", f"- {BOIL}", f"- {TOSS}"),
        [NOODLES, "Peanuts."],
    ),
    "a line that lost its bullet": (
        text(
            "Noodles",
            "Ingredients",
            f"- {NOODLES}",
            f"- {SOY}",
            "Chopped peanuts",
            "- 1 lime",
            "Method",
            *BOTH,
        ),
        [NOODLES, SOY, "Chopped peanuts", "1 lime"],
    ),
    "pictures for bullets": (
        text("🍜 Noodles", "🛒 Ingredients:", f"✔️ {NOODLES}", f"🥜{PEANUTS}", "", f"1️⃣ {BOIL}", f"2️⃣ {TOSS}"),
        [NOODLES, PEANUTS],
    ),
    "amounts on their own lines": (
        text(
            "Noodles",
            "Ingredients",
            "▢",
            "200 g",
            "noodles",
            "▢",
            "50 g",
            "peanuts",
            "Step 1",
            BOIL,
            "Step 2",
            TOSS,
        ),
        [NOODLES, PEANUTS],
    ),
    "one paragraph": (
        f"Noodles Ingredients: {NOODLES}, {PEANUTS}. Method: {BOIL}\n{TOSS}",
        [NOODLES, f"{PEANUTS}."],
    ),
    "indented, from Windows": (
        "\r\n".join(f"    {row}" for row in ["Noodles", NOODLES, "Peanuts.", "", *BOTH]),
        [NOODLES, "Peanuts."],
    ),
    "an introduction": (
        text(
            "Noodles",
            "We have made this every week since the spring.",
            "Serves 2",
            "",
            NOODLES,
            PEANUTS,
            "",
            *BOTH,
        ),
        [NOODLES, PEANUTS],
    ),
    "foods that look like verbs": (
        text(
            "Noodles",
            NOODLES,
            "Stir fry sauce",
            "Roast peanuts",
            "Sprinkle of sesame.",
            "Oil for the pan",
            *BOTH,
        ),
        [NOODLES, "Stir fry sauce", "Roast peanuts", "Sprinkle of sesame.", "Oil for the pan"],
    ),
    "a table without a header": (
        text("Noodles", "| 200 g | noodles |", "|--|--|", "| 50 g | peanuts |", "", *BOTH),
        [NOODLES, PEANUTS],
    ),
    "a group after a second system of units": (
        text(
            "Noodles",
            "Ingredients",
            "Metric:",
            NOODLES,
            "US:",
            "7 oz noodles",
            "Topping:",
            PEANUTS,
            "Method",
            *BOTH,
        ),
        [NOODLES, "Topping:", PEANUTS],
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_ingredient_and_step_is_found(name):
    content, lines = SHAPES[name]
    recipe = draft(content)
    assert (recipe.title, recipe.lines, recipe.steps) == ("Noodles", lines, BOTH)


@pytest.mark.parametrize(
    "title",
    [
        "10-minute noodles",
        "15 Minute Noodles",
        "3 bean chilli",
        "7 Layer Bars",
        "1-2-3-4 cake",
        "4th of July pie",
    ],
)
def test_a_title_may_start_with_a_digit(title):
    recipe = draft(text(title, NOODLES, PEANUTS, "", BOIL))
    assert (recipe.title, recipe.lines) == (title, [NOODLES, PEANUTS])


@pytest.mark.parametrize(
    "first", ["2 eggs", "3 garlic cloves", "1 large egg", "100 g flour", "2 Large Eggs, beaten"]
)
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_an_ingredient_is_not_taken_for_a_missing_title(first, between):
    assert draft(between.join([first, NOODLES, PEANUTS, BOIL])).lines == [first, NOODLES, PEANUTS]


def test_another_language_goes_by_its_shape():
    recipe = draft(
        text("Nudeln", "200 g Nudeln", "Erdnüsse, grob gehackt.", "Sesamöl", "", "Alles gut vermischen.")
    )
    assert (len(recipe.lines), recipe.steps) == (3, ["Alles gut vermischen."])


def test_a_list_without_amounts_is_not_passed_over_for_a_number_in_the_steps():
    recipe = draft(
        text("Noodles", "Egg noodles", "Peanuts", "", BOIL, "2 or 3 turns will do", "Optional: add chilli.")
    )
    assert (recipe.lines, len(recipe.steps)) == (["Egg noodles", "Peanuts"], 3)


def test_a_food_may_have_the_recipes_name():
    assert draft(text("Eggs", "eggs", "1 tbsp butter", "Fry them.")).lines == ["eggs", "1 tbsp butter"]


def test_what_a_step_repeats_counts_once():
    steps = text("1. Put in a pan:", f"   - {NOODLES}", f"   - {PEANUTS}", "2. Cook for", "20 minutes")
    assert draft(text("Noodles", "Ingredients", NOODLES, "Method", steps)).lines == [NOODLES, PEANUTS]


@pytest.mark.parametrize(
    "rows",
    [
        ["Add a good handful of peanuts if there are any in the house.", "Method", BOIL],
        ["Method", BOIL, "Cook: the peanuts, briefly"],
        ["## Method", BOIL, "## Topping", "Scatter the peanuts over it."],
        ["## Method", BOIL, "### Peanuts", "Toast them."],
        ["Method", BOIL, "Nutrition", "Calories: 400", "Top with the peanuts."],
    ],
)
def test_a_food_that_is_in_no_line_stays_in_the_steps(rows):
    assert "peanuts" in " ".join(draft(text("Noodles", "## Ingredients", NOODLES, *rows)).steps).lower()


def test_a_part_between_two_recipes_stays_with_the_first():
    def recipe(name):
        return text(f"# {name}", "## Ingredients", f"- {NOODLES}", "")

    first, _ = results(recipe("One") + text("# Topping", f"- {PEANUTS}", "") + recipe("Two"))
    assert first.draft.lines == [NOODLES, "Topping:", PEANUTS]
