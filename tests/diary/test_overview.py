"""Every measure in the summary: ranges, reference intakes and averages."""

import math

import pytest
from support.diary import ago, diet_since, dish
from support.kitchen import set_diet

from mealplanner.diary import records
from mealplanner.diary.overview import overview
from mealplanner.diary.summary import summarise
from mealplanner.measures import MEASURES

WOMAN = {"reference_group": "female:31-50"}


def rows(user, measure):
    every = (row for group in overview(summarise(user), user)["groups"].values() for row in group)
    return [row for row in every if row.target.measure == measure]


def said(row):
    return tuple(text.replace("\u00a0", " ") for text in (row.average, row.range, row.verdict))


@pytest.mark.parametrize(
    ("eaten", "bound", "expected"),
    [
        ({"iron_mg": 9}, "min", ("9 mg", "Below (90% of it)")),
        ({"iron_mg": 9.99}, "min", ("10 mg", "Below (99% of it)")),
        ({"iron_mg": 9, "iron_mg_at_most": 9.5}, "min", ("at least 9 mg", "Below (90% of it)")),
        ({"iron_mg": 9, "iron_mg_at_most": 11}, "min", ("at least 9 mg", "Cannot tell")),
        ({"iron_mg": 9, "iron_mg_at_most": 11}, "max", ("at least 9 mg", "Cannot tell")),
        ({"iron_mg": 0, "iron_mg_at_most": 2}, "max", ("up to 2 mg", "In range")),
        ({"iron_mg_at_least": 12}, "min", ("at least 12 mg", "In range")),
        ({"iron_mg_at_least": 12}, "max", ("at least 12 mg", "Above (120% of it)")),
        ({"iron_mg_at_least": 2}, "max", ("at least 2 mg", "Cannot tell")),
        ({}, "min", ("unknown", "Cannot tell")),
    ],
)
def test_an_average_claims_only_what_is_known(owner, eaten, bound, expected):
    set_diet(owner, {"measure": "iron_mg", bound: 10})
    dish(owner, ago(owner, 1), **eaten)
    (row,) = rows(owner, "iron_mg")
    assert said(row)[::2] == expected
    summary = summarise(owner)
    verdict = {"compliant": "within", "unknown": "unknown"}.get(summary.outcomes[ago(owner, 1)], row.state)
    assert summary.daily["iron_mg"].intakes[-2].state == row.state == verdict


def test_days_with_a_known_part_are_averaged_only_where_most_days_lack_a_total(owner):
    dish(owner, ago(owner, 9))  # nothing is known of its iron, so it never dilutes the average
    dish(owner, ago(owner, 8), iron_mg=12)
    for back, expected in ((2, (12, 12)), (1, (8, math.inf))):
        dish(owner, ago(owner, back), iron_mg=6)
        records.eat_calories(records.Occasion(owner, ago(owner, back), "snack"), 100)
        assert summarise(owner).daily["iron_mg"].mean == expected


def test_a_day_meets_its_own_rule_and_else_the_reference_intake(owner, api_for):
    diet_since(owner, ago(owner, 9), {"measure": "energy_kcal", "max": 2000})
    diet_since(owner, ago(owner, 1), {"measure": "iron_mg", "min": 8}, **WOMAN)
    for back in (2, 1):
        dish(owner, ago(owner, back), iron_mg=9, calcium_mg=500)
    before, since = rows(owner, "iron_mg")
    assert (said(before), before.is_reference) == (("9 mg", "at least 18 mg", "Below (50% of it)"), True)
    assert (said(since), since.is_reference) == (("9 mg", "at least 8 mg", "In range"), False)
    assert (before.has_gap, since.has_gap, rows(owner, "calcium_mg")[0].has_gap) == (False, False, True)

    answer = api_for(owner).get(f"/api/v1/summary/?from={ago(owner, 2)}").json()
    assert (answer["counts"]["compliant"], answer["reference_intakes"]) == (2, "Female, 31–50")
    measures = {each["measure"]: each for each in answer["measures"]}
    assert measures["iron_mg"]["average_range"] == {"at_least": 9, "at_most": 9, "count": 2}
    assert measures["zinc_mg"]["average_range"] == {"at_least": None, "at_most": None, "count": 0}
    calcium = measures["calcium_mg"]["intakes"][0]
    assert calcium.items() >= {"state": "under", "at_most": 500, "min": 1000, "is_reference": True}.items()
    assert list(measures) == list(MEASURES)


def test_what_is_limited_now_was_never_too_low(owner):
    diet_since(owner, ago(owner, 9), **WOMAN)
    set_diet(owner, {"measure": "potassium_mg", "max": 2000})
    dish(owner, ago(owner, 1), potassium_mg=1500)
    (row,) = rows(owner, "potassium_mg")
    assert (said(row), row.has_gap) == (("1,500 mg", "", ""), False)


def test_the_page_leads_to_a_gaps_recipes_and_charts_any_measure(owner, client_for):
    set_diet(owner, **WOMAN)
    dish(owner, ago(owner, 1), iron_mg=9, zinc_mg=20)
    page = client_for(owner).get("/diary/summary/?chart=zinc_mg").text
    assert (page.count("/diary/gaps/"), "/diary/gaps/iron_mg/?from=" in page) == (1, True)
    assert "Chart of zinc per day" in page


def test_the_day_shows_each_foods_share_of_what_has_a_rule(owner, client_for):
    set_diet(owner, {"measure": "iron_mg", "min": 8}, {"measure": "sodium_mg", "max": 1500}, **WOMAN)
    dish(owner, owner.today(), iron_mg=3.4, zinc_mg=2)
    page = client_for(owner).get("/diary/").text.replace("\u00a0", " ")
    assert "Iron <b>3.4 mg</b></span> <span>Sodium <b>unknown</b></span> </p>" in page
    assert "Reference intakes" in page
