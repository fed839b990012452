"""Rules on vitamins and minerals, the presets around them, and the reference intakes."""

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains
from support.kitchen import energy, rule, set_diet

from mealplanner.diets.presets import PRESETS, preset_rules
from mealplanner.diets.reference_intakes import GROUPS, group_for, reference_intakes
from mealplanner.diets.rules import Diet, Rule
from mealplanner.diets.store import current_version
from mealplanner.diets.wording import describe_rule
from mealplanner.measures import MEASURES, MICRONUTRIENTS
from mealplanner.recipes.courses import MEALS

API = "/api/v1/diet/"
EDIT = reverse("diets:edit")
ANSWERS = {"units": "metric", "energy_unit": "kcal", "sex": "unstated", "activity": "light", "goal": "keep"}


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


def save(client, *rules, **fields):
    rows = {f"rules-{row}-{name}": value for row, each in enumerate(rules) for name, value in each.items()}
    counts = {"rules-TOTAL_FORMS": len(rules), "rules-INITIAL_FORMS": 0}
    assert client.post(EDIT, counts | rows | fields).status_code == 302


def bounds(rules):
    return {each.measure: (each.min, each.max) for each in rules}


def test_every_measure_takes_a_rule_on_the_page_and_in_the_api(owner, stranger, client, api_for):
    save(client, *({"measure": measure, "when": "day", "min": 2.4} for measure in MEASURES))
    diet = api_for(owner).get(API).json()
    assert diet["rules"] == [{"measure": measure, "per": "day", "min": 2.4} for measure in MEASURES]
    assert api_for(stranger).put(API, diet).json() == diet
    assert describe_rule(Rule("vitamin_b12_ug", min=2.4)) == "Vitamin B12 per day: at least 2.4 µg"


def test_a_rule_for_every_meal_becomes_one_for_each(owner, client):
    save(client, {"measure": "carbohydrate_g", "when": "meals", "max": 60})
    assert [(each.meal, each.max) for each in current_version(owner).diet.rules] == [(m, 60) for m in MEALS]


def test_dash_limits_fats_and_sweets_and_asks_for_potassium():
    dash = bounds(Diet.of(preset_rules("dash", 2100)).rules)
    assert dash["saturated_fat_g"] == (None, 14)  # 6% of energy
    assert dash["potassium_mg"] == (4700, None)
    assert (dash["fat_units"], dash["indulgence_units"]) == ((None, 3.1), (None, 2.6))


def test_a_stored_dash_diet_keeps_its_rules_and_is_told_of_the_new_ones(owner, client):
    set_diet(owner, energy(1850, 2150), rule("sodium_mg", max=2300), preset="dash")
    assertContains(client.get(EDIT), "Your rules have not changed")
    assert len(current_version(owner).rules) == 2
    client.post(reverse("diets:preset"), ANSWERS | {"preset": "dash"})
    assertNotContains(client.get(EDIT), "Your rules have not changed")


@pytest.mark.parametrize("name", PRESETS)
def test_no_preset_proposes_a_maximum_on_a_vitamin_or_mineral(name):
    assert [each for each in preset_rules(name) if each["measure"] in MICRONUTRIENTS and "max" in each] == []


def test_a_kidney_patients_maximums_outlast_a_preset_that_asks_for_potassium(owner, client):
    set_diet(owner, rule("potassium_mg", max=2000), rule("phosphorus_mg", max=800), rule("fat_g", max=50))
    client.post(reverse("diets:preset"), ANSWERS | {"preset": "dash"})
    rules = current_version(owner).diet.rules
    assert [each for each in rules if each.measure == "potassium_mg"] == [Rule("potassium_mg", max=2000)]
    assert bounds(rules)["phosphorus_mg"] == (None, 800)
    assert "fat_g" not in bounds(rules)


@pytest.mark.parametrize(
    ("rules", "caution"),
    [
        (
            [rule("potassium_mg", 4500), rule("potassium_mg", max=2000)],
            "at least 4,500 mg and at most 2,000 mg",
        ),
        ([energy(1800, 1800)], "Energy per day has next to no range"),
        ([energy(800, 1000)], "Under 1,200 kcal a day"),
    ],
)
def test_the_page_warns_of_rules_that_are_unlikely_to_be_meant(owner, client, rules, caution):
    set_diet(owner, *preset_rules("dash"))
    assertNotContains(client.get(EDIT), caution)
    set_diet(owner, *rules)
    assertContains(client.get(EDIT), caution)


@pytest.mark.parametrize(
    ("answers", "iron", "calcium", "potassium"),
    [
        ({"sex": "female", "age": 50}, 18, 1000, 2600),
        ({"sex": "female", "age": 51}, 8, 1200, 2600),
        ({"sex": "male", "age": 70}, 8, 1000, 3400),
        ({"sex": "male", "age": 71}, 8, 1200, 3400),
        ({"sex": "unstated", "age": 30}, 18, 1000, 3400),
        ({}, 18, 1200, 3400),
    ],
)
def test_reference_intakes_follow_age_and_sex(answers, iron, calcium, potassium):
    intakes = bounds(GROUPS[group_for(answers)].rules)
    assert [intakes[each][0] for each in ("iron_mg", "calcium_mg", "potassium_mg")] == [
        iron,
        calcium,
        potassium,
    ]


def test_reference_intakes_are_chosen_and_give_way_to_own_rules(owner, client, api_for):
    assert reference_intakes(current_version(owner)) is None
    save(client, {"measure": "potassium_mg", "when": "dinner", "max": 700}, reference_group="pregnant:31-50")
    intakes = bounds(reference_intakes(current_version(owner)).rules)
    assert (intakes["iron_mg"], "potassium_mg" in intakes) == ((27, None), False)
    assertContains(client.get(EDIT), "National Academies")

    api = api_for(owner)
    assert api.put(API, {"rules": []}).json()["reference_group"] == "pregnant:31-50"
    assertContains(api.put(API, {"reference_group": "toddler"}), "toddler", status_code=400)
    assert "reference_group" not in api.put(API, {"reference_group": ""}).json()
