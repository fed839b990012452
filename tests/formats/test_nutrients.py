import json

import pytest
from support.recipe_files import draft, node

from mealplanner.measures import MEASURE_BY_KEY, STATED_NUTRIENTS
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats.export import EXTENSION, node_of

EVERY = {key: 1.125 + number for number, key in enumerate(STATED_NUTRIENTS)}
LABELLED = {f"{MEASURE_BY_KEY[k].label}": f"{v + 0.1:.2f} {MEASURE_BY_KEY[k].unit}" for k, v in EVERY.items()}


def published(nutrition):
    return draft(node(nutrition=nutrition)).published_nutrition


@pytest.mark.parametrize(
    ("nutrition", "amounts"),
    [
        ({"Total Carbohydrates": "30 g"}, {"carbohydrate_g": 30}),
        ("Total Carbohydrates 30g 10%\nNet Carbs 25g\nDietary Fibre: 5 g",
         {"carbohydrate_g": 30, "fibre_g": 5}),
        ("Calories 350\nCalories from Fat 90\nTotal Fat 10g (15%)", {"energy_kcal": 350, "fat_g": 10}),
        ("Calories 350 Fat 12g Protein 20g", {"energy_kcal": 350, "fat_g": 12, "protein_g": 20}),
        ("Calories:\n350\nFat:\n12 g", {"energy_kcal": 350, "fat_g": 12}),
        ("Energy 1500 kJ / 359 kcal, of which saturates 2.5g", {"energy_kcal": 359, "saturated_fat_g": 2.5}),
        (
            "Per serving: 350 calories; 12 g fat (3 g saturated fat); "
            "1,200 milligrams sodium; 2 mcg vitamin B12",
            {"energy_kcal": 350, "fat_g": 12, "saturated_fat_g": 3, "sodium_mg": 1200, "vitamin_b12_ug": 2},
        ),
        ("1500 kJ", {"energy_kcal": 359}),
        ("Vitamin B12: 2.4mcg | Vitamin D 400IU | Vitamin K 30 µg",
         {"vitamin_b12_ug": 2.4, "vitamin_d_ug": 10, "vitamin_k_ug": 30}),
        ("Vitamin B-12 1 ug\nVitamin A 5,000 IU (300 mcg)", {"vitamin_b12_ug": 1, "vitamin_a_ug": 300}),
        ({"cholesterolContent": "45 mg", "calcium": "0.2 g"}, {"cholesterol_mg": 45, "calcium_mg": 200}),
        ({"iron": "1.250 mg", "potassium": "1,250 mg"}, {"iron_mg": 1.25, "potassium_mg": 1250}),
        ({"Folate (mg)": 0.2, "Vitamin D (IU)": 80}, {"folate_ug": 200, "vitamin_d_ug": 2}),
        ({"kcal": 100, "salt": "1,5 g"}, {"energy_kcal": 100, "sodium_mg": 600}),
        ({"sodium": "300 mg", "salt": "1.5 g"}, {"sodium_mg": 300}),
    ],
)  # fmt: skip
def test_published_figures(nutrition, amounts):
    assert published(nutrition) == amounts


@pytest.mark.parametrize(
    ("name", "value"), [("Vitamin A", "500 IU"), ("Vitamin D", "400"), ("Iron", "15%"), ("Calcium", "200 g")]
)
def test_a_figure_with_no_sure_unit_is_unknown_and_named(name, value):
    recipe = draft(node(nutrition=f"Calories: 100\n{name}: {value}"))
    assert recipe.published_nutrition == {"energy_kcal": 100}
    assert f"“{value}” was left out" in recipe.review_notes[0]


def test_figures_per_100_g_are_flagged():
    assert "per 100 g" in draft(node(nutrition="Per 100 g:\nCalories 90")).review_notes[0]


def test_every_measure_is_read_from_a_page_from_text_and_from_a_table():
    amounts = {key: float(text.split()[0]) for key, text in zip(EVERY, LABELLED.values(), strict=True)}
    page = f'<html><script type="application/ld+json">{json.dumps(node(nutrition=LABELLED))}</script></html>'
    assert draft(page).published_nutrition == amounts
    assert published("\n".join(map(" ".join, LABELLED.items()))) == amounts
    with_units = [f"{MEASURE_BY_KEY[key].label} ({MEASURE_BY_KEY[key].unit})" for key in EVERY]
    for header in (with_units, EVERY):
        table = f"title,ingredients,{','.join(header)}\nTea,tea,{','.join(map(str, amounts.values()))}\n"
        assert draft(table).published_nutrition == amounts


def test_an_export_has_every_measure_where_it_can_be_edited():
    amounts = {key: amount + 0.0005 for key, amount in EVERY.items()}
    exported = node_of(RecipeDraft("Tea", ["tea"], servings=1, yield_text="1", published_nutrition=amounts))
    assert EXTENSION not in exported
    exported["nutrition"]["vitaminB12Content"] = "9 µg"
    assert draft(exported).published_nutrition == amounts | {"vitamin_b12_ug": 9}
    assert draft(node_of(RecipeDraft("Tea", ["tea"], published_nutrition=EVERY))).published_nutrition == EVERY
