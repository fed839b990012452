import datetime as dt
import re

import pytest
from support.diary import ago, diet_since, dish, log_some_weeks
from support.kitchen import energy, set_diet

from mealplanner.diary import records
from mealplanner.diary.charts import intake_chart
from mealplanner.diary.summary import summarise
from mealplanner.diets.compliance import monday_of

SODIUM = {"measure": "sodium_mg", "max": 2000}


def states(series):
    return [(intake.state, intake.total) for intake in series.intakes]


def test_only_what_was_eaten_counts_and_an_unlogged_day_is_not_zero(owner):
    set_diet(owner, energy(1000, 2000))
    dish(owner, ago(owner, 5), 1500)
    dish(owner, ago(owner, 5), 900, "skipped")
    dish(owner, ago(owner, 4), 2500)
    dish(owner, ago(owner, 3), 1500, "planned")
    dish(owner, ago(owner, 2), 300)
    dish(owner, ago(owner, 2), 900, "planned")
    dish(owner, ago(owner, 1), 1500, "skipped")
    summary = summarise(owner, ago(owner, 5))
    expected = ["compliant", "outside", "not_logged", "partly_logged", "not_logged", "not_logged"]
    assert list(summary.outcomes.values()) == expected
    assert [intake.total for intake in summary.series[0].intakes] == [1500, 2500, None, None, None, None]
    assert (summary.series[0].average, summary.judged_days) == (2000, 2)


def test_today_is_not_judged_before_its_main_meals(owner):
    set_diet(owner, energy(1000, 2000))
    dish(owner, owner.today(), 400, meal="breakfast")
    assert summarise(owner).outcomes[owner.today()] == "partly_logged"
    dish(owner, owner.today(), 500, "skipped", "lunch")
    dish(owner, owner.today(), 700)
    assert summarise(owner).outcomes[owner.today()] == "compliant"


def test_a_past_day_meets_the_diet_that_it_had(owner):
    diet_since(owner, ago(owner, 9), energy(max=2000), SODIUM)
    diet_since(owner, ago(owner, 1), energy(max=1500))
    for back in (2, 1):
        dish(owner, ago(owner, back), 1800, sodium_mg=900)
    kcal, sodium = summarise(owner, ago(owner, 2), ago(owner, 1)).series
    assert [(intake.max, intake.state) for intake in kcal.intakes] == [(2000, "within"), (1500, "over")]
    assert states(sodium) == [("within", 900), ("no_target", 900)]


def test_a_missing_figure_leaves_the_total_unknown_unless_it_is_over_anyway(owner):
    set_diet(owner, SODIUM)
    for back, milligrams in ((3, 900), (2, 2500), (1, None)):
        dish(owner, ago(owner, back), sodium_mg=milligrams)
        records.eat_calories(records.Occasion(owner, ago(owner, back), "snack"), 100)
    summary = summarise(owner, ago(owner, 3), ago(owner, 1))
    sodium = summary.series[1]
    assert list(summary.outcomes.values()) == ["unknown", "outside", "unknown"]
    assert [intake.at_least for intake in sodium.intakes] == [900, 2500, None]
    assert sodium.average is None
    assert len(intake_chart(sodium.intakes, 1).notes) == 3


def test_a_weekly_rule_takes_whole_weeks_and_a_meal_rule_its_meal(owner):
    set_diet(owner, energy(max=4000, per="week"), energy(max=150, per="meal", meal="snack"))
    monday = monday_of(ago(owner, 21))
    for offset in range(8):
        dish(owner, monday + dt.timedelta(days=offset), 500)
    sunday = monday + dt.timedelta(days=6)
    dish(owner, sunday, 200, meal="snack")
    _, weekly, snack = summarise(owner, sunday, sunday + dt.timedelta(days=1)).series
    assert states(weekly) == [("within", 3700), ("partly_logged", None)]
    assert states(snack) == [("over", 200), ("within", 0)]


def test_a_week_with_gaps_is_judged_once_its_logged_part_settles_it(owner):
    set_diet(owner, energy(min=900, per="week"))
    monday = monday_of(ago(owner, 7))
    for expected in ("partly_logged", "within"):
        dish(owner, monday, 500)
        assert states(summarise(owner, monday, monday).series[1]) == [(expected, None)]


def test_a_day_without_targets_is_not_called_compliant(owner):
    dish(owner, ago(owner, 1))
    assert summarise(owner).outcomes[ago(owner, 1)] == "no_target"


def test_a_bar_reaches_its_amount_and_an_unlogged_day_has_none(owner):
    dish(owner, ago(owner, 1), 1500)
    chart = intake_chart(summarise(owner, ago(owner, 2)).series[0].intakes, 1)
    (bar,) = chart.boxes
    assert bar.y == next(level.y for level in chart.levels if level.text == "1,500")
    assert len(chart.dots) == 2


def test_the_page_has_a_table_for_each_chart_in_the_persons_units(owner, client_for):
    owner.units, owner.energy_unit = "us", "kJ"
    owner.save()
    set_diet(owner, energy(max=2000), SODIUM)
    dish(owner, ago(owner, 1), 1000)
    records.set_weight(owner, ago(owner, 1), 68.04)
    page = client_for(owner).get("/diary/summary/").text.replace("\u00a0", " ")
    assert page.count('role="img"') == page.count("<table>") == 3
    assert "<td>4,184 kJ</td><td>up to 8,368 kJ</td><td>In range</td>" in page
    assert "<td>unknown</td><td>up to 2,000 mg</td><td>Total unknown</td>" in page
    assert "<td>150 lb</td>" in page


def test_a_full_summary_takes_few_queries_and_blames_nobody(owner, client_for, django_assert_max_num_queries):
    set_diet(owner, energy(1600, 1700), SODIUM)
    log_some_weeks(owner)
    with django_assert_max_num_queries(3):
        summarise(owner, ago(owner, 365))
    words = re.sub("<[^>]*>", " ", client_for(owner).get("/diary/summary/").text).lower()
    assert "outside a target" in words
    assert not re.search(r"\b(fail|cheat|bad|missed|streak|should|too much)", words)


@pytest.mark.parametrize(
    "query",
    ["from=soon", "from=2020-01-01", "from=2200-01-01", "to=9999-01-01", "from=2026-02-02&to=2026-02-01"],
)
def test_a_period_that_cannot_be_shown_is_explained(owner, client_for, api_for, query):
    response = client_for(owner).get(f"/diary/summary/?{query}")
    assert (response.status_code, "These are the last four weeks" in response.text) == (400, True)
    assert api_for(owner).get(f"/api/v1/summary/?{query}").status_code == 400
