import json

import pytest
from support.recipe_files import LINES, STEPS, draft, node, reasons, results

from mealplanner.recipes.formats import Failure, Found, ImportLimits
from mealplanner.recipes.formats.values import minutes


@pytest.mark.parametrize(
    ("given", "servings"),
    [
        ("4-6", 5), ("Serves 4", 4), (["12", "12 muffins"], 12), (6, 6), ("4 to 6 servings", 5),
        ("Serves four", 4),
        ("4–6 people", 5), ("2 dozen cookies", 24), (["2", "2 dozen"], 24), ("1 loaf (12 servings)", 12),
        ("Makes about 16 bars", 16), (["4", "4-6 servings"], 4), ("1 serving", 1), ("1½", 1.5),
        ("2,5 Portionen", 2.5),
        ({"@type": "QuantitativeValue", "value": 3}, 3), ("Serves 4 (serving size: 1 1/2 cups)", 4),
    ],
)  # fmt: skip
def test_clear_yields(given, servings):
    recipe = draft(node(recipeYield=given))
    assert (recipe.servings, recipe.review_notes) == (servings, [])


@pytest.mark.parametrize(
    "given", ["1 cake", ["1", "1 9-inch pie"], None, "", "500 g", "plenty", 0, -2, 1e30, "1/0"]
)
def test_a_yield_that_gives_no_servings_is_flagged(given):
    recipe = draft(node(recipeYield=given))
    assert recipe.servings is None
    assert "yield" in recipe.review_notes[0]


@pytest.mark.parametrize("given", ["2 loaves", "4 cups"])
def test_a_count_of_things_to_share_is_flagged(given):
    assert "was read as" in draft(node(recipeYield=given)).review_notes[0]


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("calories", "1,250 kcal", 1250), ("calories", "1500 kJ", 359), ("calories", 350, 350),
        ("calories", "1.250 kcal", 1250), ("calories", "312,8 kcal", 312.8),
        ("calories", "1 250 Calories", 1250),
        ("calories", "1500 kJ / 360 kcal", 360), ("calories", "213.625", 213.625),
        ("sodiumContent", "0.4 g", 400),
        ("sodiumContent", "1,200 milligrams", 1200), ("sodiumContent", "0,4g", 400),
        ("sodiumContent", 363, 363),
        ("fatContent", "1.250 g", 1.25), ("fatContent", "500 mg", 0.5),
        ("fatContent", "12g fat (3g saturated)", 12),
    ],
)  # fmt: skip
def test_published_nutrition(name, given, expected):
    assert list(draft(node(nutrition={name: given})).published_nutrition.values()) == [expected]


@pytest.mark.parametrize("size", [None, "1.5 cups", "4 servings"])
def test_the_serving_size_changes_neither_nutrition_nor_servings(size):
    recipe = draft(node(nutrition={"calories": "300 kcal", "servingSize": size}))
    assert (recipe.published_nutrition, recipe.servings) == ({"energy_kcal": 300}, 2)


@pytest.mark.parametrize("given", ["lots", -5, "12 %", "1e999"])
def test_an_unreadable_figure_stays_unknown_and_is_flagged(given):
    recipe = draft(node(nutrition={"calories": 300, "fatContent": given}))
    assert recipe.published_nutrition == {"energy_kcal": 300}
    assert "fat" in recipe.review_notes[0]


def test_a_form_full_of_zeros_is_no_nutrition():
    assert draft(node(nutrition={"calories": "0 kcal", "fatContent": 0})).published_nutrition == {}


@pytest.mark.parametrize(
    "given", ["PT1H30M", "P0Y0M0DT1H30M0.000S", "PT90M", "1 hr 30 min", "1h30", "1:30", "1½ hours", 90]
)
def test_durations(given):
    assert minutes(given) == 90


def test_steps_in_sections_are_flattened():
    section = {
        "@type": "HowToSection",
        "name": "All",
        "itemListElement": [{"name": "", "text": s} for s in STEPS],
    }
    assert draft(node(recipeInstructions=[section, {"name": ""}])).steps == STEPS


def test_markup_is_removed_and_only_web_links_are_kept():
    recipe = draft(
        node(name="Mac &amp;amp; <b>cheese</b>", url="javascript:alert(1)", recipeIngredient=["a < b"])
    )
    assert (recipe.title, recipe.source_url, recipe.lines) == ("Mac & cheese", "", ["a < b"])


def test_the_author_is_found_by_reference():
    assert draft({"@graph": [node(author={"@id": "#a"}), {"@id": "#a", "name": "A Cook"}]}).credit == "A Cook"


def test_lines_given_as_objects_or_in_one_string():
    parts = [{"value": 100, "unitText": "g", "name": "rolled oats"}, {"text": LINES[1]}]
    for given in (parts, "\n".join(LINES), ["\n".join(LINES)]):
        assert draft(node(recipeIngredient=given)).lines == LINES


@pytest.mark.parametrize(
    "broken", [node(name=None), node(recipeIngredient=[]), node(recipeIngredient=["x" * 1001]), 7]
)
def test_one_broken_recipe_among_fifty(broken):
    found = results([node(name=f"Oats {n}") if n != 20 else broken for n in range(50)])
    assert [at for at, result in enumerate(found) if isinstance(result, Failure)] == [20]
    assert len(found) == 50
    assert "recipe 21" in found[20].where


@pytest.mark.parametrize("layout", ["indented", "compact", "lines"])
def test_a_syntax_error_costs_only_its_own_recipe(layout):
    nodes = [node(name=f"Oats {n}") for n in range(5)]
    text = json.dumps(nodes, indent=2 if layout == "indented" else None)
    text = "\n".join(map(json.dumps, nodes)) if layout == "lines" else text
    found = results(text.replace('"Oats 2"', '"Oats "2"'))
    assert [isinstance(result, Found) for result in found] == [True, True, False, True, True]


def test_a_list_longer_than_the_buffer_is_read_whole():
    nodes = [node(name=f"Oats {n}", description="é\\" * n, rating=True) for n in range(900)]
    assert [found.draft.title for found in results(json.dumps(nodes))] == [item["name"] for item in nodes]


def test_a_list_that_is_cut_short_is_reported():
    assert "cut short" in reasons(json.dumps([node(), node()])[:-1])[0]
    assert "cut short" in reasons(json.dumps([node(), node()])[:-30])[0]


def test_deep_or_huge_json_is_refused():
    assert "nested" in reasons("[" * 100_000)[0]
    assert (
        "over 1,000 characters"
        in reasons([node(description="x" * 900_000)], limits=ImportLimits(json_value_chars=1000))[0]
    )


def test_lines_that_a_site_has_run_together_or_decoded_twice_are_mended():
    given = ["1 onion (about 1 c)\n2 carrots", "1Â\xa0 cupÂ\xa0 rice", "1 cup\nflour"]
    expected = ["1 onion (about 1 c)", "2 carrots", "1 cup rice", "1 cup flour"]
    assert draft(node(recipeIngredient=given)).lines == expected


@pytest.mark.parametrize(
    ("given", "servings"),
    [
        ("30 to 36 meatballs, serving 4 to 6", 5), ("24 fritters, serving 6", 6),
        ("12 rolls, enough for four", 4), ("1 pie, to serve 8 as a starter", 8),
        (["24", "24 fritters (6 servings)"], 6), ("24 fritters (3 per serving)", 8),
        ("24 cookies, serving size 2", 24), ("24 cookies, serving 2 cookies", 24),
        ("12 muffins for 2 tins", 12),
    ],
)  # fmt: skip
def test_people_count_before_pieces(given, servings):
    assert draft(node(recipeYield=given)).servings == servings


@pytest.mark.parametrize(("given", "days"), [("P2W", 14), ("P1W2D", 9), ("3 weeks", 21), ("1 month", 30)])
def test_long_durations(given, days):
    assert draft(node(totalTime=given)).minutes == days * 1440


@pytest.mark.parametrize(
    ("given", "line"),
    [
        ({"value": "1/2", "name": "sugar", "unitCode": "G21"}, "1/2 cup sugar"),
        ({"value": 90, "name": "apples", "unitCode": "GRM"}, "90 g apples"),
        ({"value": 2, "name": "eggs", "unitCode": "C62"}, "2 eggs"),
        ({"value": 90, "name": "milk", "unitCode": "ML"}, "90 ML milk"),
        ({"name": "carrots", "requiredQuantity": 5}, "5 carrots"),
        ({"name": "lentils", "requiredQuantity": {"value": 250, "unitText": "gram"}}, "250 gram lentils"),
        ({"name": "milk", "value": {"minValue": 1, "maxValue": 2, "unitCode": "DLT"}}, "1-2 dl milk"),
        (
            {"name": "oil", "quantity": {"amount": 1, "unit": "tbsp"}, "note": "or ghee"},
            "1 tbsp oil, or ghee",
        ),
    ],
)
def test_a_line_in_parts_keeps_its_amount_and_unit(given, line):
    assert draft(node(recipeIngredient=[given])).lines == [line]
    assert draft(node(recipeIngredient=[], supply=[given])).lines == [line]


def test_an_unknown_unit_code_is_never_taken_for_a_count():
    assert "X9" in reasons(node(recipeIngredient=[{"value": 90, "name": "apples", "unitCode": "X9"}]))[0]


def test_supplies_count_once_beside_the_lines():
    supplies = [{"name": "Honey"}, {"name": "walnuts", "requiredQuantity": "20 g"}]
    assert draft(node(supply=supplies)).lines[1:] == ["2 tbsp honey", "20 g walnuts"]


@pytest.mark.parametrize(
    "steps",
    [
        {"0": "Rinse.", "10": "Rest.", "3": "Boil."},
        {"step1": {"text": "Rinse."}, "step2": "Boil.", "step3": "Rest."},
        [{"step": 1, "instruction": "Rinse."}, {"step": "Boil."}, {"text": ["Rest."]}],
        {"@type": "ItemList", "itemListElement": {"0": "Rinse.", "2": "Boil.", "5": "Rest."}},
    ],
)
def test_steps_in_objects(steps):
    assert draft(node(recipeInstructions=steps)).steps == ["Rinse.", "Boil.", "Rest."]


def test_lines_and_steps_under_the_names_of_groups():
    recipe = draft(
        node(
            recipeIngredient={"Dough": {"0": "1 egg"}, "Icing": ["50 g sugar"]},
            recipeInstructions={"Dough": ["Mix.", "Bake."]},
        )
    )
    assert recipe.lines == ["For the dough:", "1 egg", "For the icing:", "50 g sugar"]
    assert recipe.steps == ["Dough: Mix.", "Bake."]


def test_what_is_not_imported_is_named():
    section = {"@type": "HowToSection", "name": "Oats", "itemListElement": ["Boil."]}
    (typed,) = results(node(recipeInstructions=[section], aggregateRating={"ratingValue": 4}, tool=[]))
    (plain,) = results({"title": "Oats", "ingredients": ["50 g oats"], "topping": "nuts", "wine": ""})
    assert typed.left_out == ("the names of the steps' sections", "ratings")
    assert plain.left_out == ("the field “topping”",)
