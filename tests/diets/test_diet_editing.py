import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains
from support.kitchen import energy, set_diet

from mealplanner.diets.store import current_version

API = "/api/v1/diet/"
RULE = {"measure": "energy_kcal", "per": "day", "min": 1400, "max": 1600}
LUNCH_RULE = {"measure": "protein_g", "per": "meal", "meal": "lunch", "min": 20}


def posted(*rules, **fields):
    rows = {f"rules-{row}-{name}": value for row, rule in enumerate(rules) for name, value in rule.items()}
    return {"rules-TOTAL_FORMS": len(rules), "rules-INITIAL_FORMS": 0, **rows, **fields}


def test_a_diet_comes_back_as_it_was_put_and_for_its_owner_alone(owner, stranger, api_for):
    diet = {"rules": [RULE, LUNCH_RULE], "exclude": ["peanut"]}
    assert api_for(owner).put(API, diet).json() == api_for(owner).get(API).json() == diet
    assert api_for(stranger).get(API).json() == {"rules": [], "exclude": []}


def test_exclusions_that_are_left_out_of_a_put_stay(owner, api_for):
    set_diet(owner, exclude=["peanut"])
    assert api_for(owner).put(API, {"rules": [RULE]}).json()["exclude"] == ["peanut"]


@pytest.mark.parametrize(
    ("diet", "cause"),
    [
        ({"rules": [RULE | {"min": 2000}]}, "above its maximum"),
        ({"rules": [RULE | {"max": "nan"}]}, "valid number"),
        ({"rules": [RULE | {"per": "meal"}]}, "must name it"),
        ({"rules": [RULE | {"measure": "joy"}]}, "joy"),
        ({"rules": [RULE | {"maximum": 5}]}, "maximum"),
        ({"exclude": ["peanuts"]}, "peanuts"),
        ({"excludes": ["peanut"]}, "excludes"),
        ([], "dictionary"),
    ],
)
def test_a_bad_diet_is_refused_with_its_cause(owner, api_for, diet, cause):
    assertContains(api_for(owner).put(API, diet), cause, status_code=400)
    assert current_version(owner).pk is None


def test_the_page_saves_rules_exclusions_dislikes_and_limits(owner, client_for):
    rules = [
        {"measure": "protein_g", "when": "lunch", "min": 20},
        {"measure": "fat_g", "when": "day", "max": 1, "DELETE": "on"},
    ]
    fields = {"exclude": ["soy"], "dislikes": "Olives, ,olives; dill", "max_steps": 5}
    client_for(owner).post(reverse("diets:edit"), posted(*rules, **fields))
    saved = current_version(owner)
    assert (saved.rules, saved.exclude) == ([LUNCH_RULE], ["soy"])
    assert (saved.dislikes, saved.max_steps) == (["olives", "dill"], 5)


def test_kilojoules_are_converted_and_an_untouched_figure_does_not_drift(owner, client_for):
    owner.energy_unit = "kJ"
    owner.save()
    set_diet(owner, energy(1400, 1600))
    client = client_for(owner)
    assertContains(client.get(reverse("diets:edit")), 'value="5858"')
    client.post(
        reverse("diets:edit"), posted({"measure": "energy_kcal", "when": "day", "min": 5858, "max": 8368})
    )
    assert current_version(owner).rules == [RULE | {"max": 2000}]


@pytest.mark.parametrize(
    "data",
    [posted({"measure": "fat_g", "when": "day", "min": 9, "max": 1}), posted({"measure": "x"}), {"a": 1}],
)
def test_a_bad_form_changes_nothing(owner, client_for, data):
    before = set_diet(owner, RULE, exclude=["egg"])
    assertContains(client_for(owner).post(reverse("diets:edit"), data), 'role="alert"')
    assert current_version(owner) == before


def test_a_preset_keeps_exclusions_and_can_be_undone(owner, stranger, client_for):
    before, client = set_diet(owner, RULE, exclude=["egg"]), client_for(owner)
    answers = client.get(reverse("diets:preset")).context["form"].initial | {"preset": "dash"}
    undo = reverse("diets:restore", args=[before.pk])
    assertContains(client.post(reverse("diets:preset"), answers, follow=True), undo)
    assert (current_version(owner).preset, current_version(owner).exclude) == ("dash", ["egg"])
    assert client_for(stranger).post(undo).status_code == 404
    client.post(undo)
    assert current_version(owner).rules == [RULE]


def test_the_page_warns_of_very_low_energy_and_of_dairy_without_milk(owner, client_for):
    set_diet(owner, energy(max=900), {"measure": "dairy_units", "min": 2}, exclude=["milk"])
    page = client_for(owner).get(reverse("diets:edit"))
    assertContains(page, "is very little")
    assertContains(page, "a rule asks for dairy")
