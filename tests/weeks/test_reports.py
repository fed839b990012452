"""What the page's auto-plan buttons do with the settings, and what they say."""

import pytest
from support.weeks import DATES, MONDAY, dish, plan_of, put

from mealplanner.households.models import Eater
from mealplanner.plans import portions, undoing
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from mealplanner.weeks.planning.habits import change_habits
from mealplanner.weeks.planning.reports import report_of
from mealplanner.weeks.planning.wishes import Wish, another_than_last
from mealplanner.weeks.processes import solving


def test_the_page_plans_only_the_meals_in_the_settings(kitchen, owner, act):
    change_habits(owner.pk, unplanned_meals=["breakfast", "snack"])
    assert act("autoplan")["message"] == "Planned 2 meals."
    assert [meal for _, meal, *_ in plan_of(owner)] == ["dinner", "lunch"]
    assert undoing.latest(owner).what == "Auto-planned 2 meals"
    assert "settings leave breakfast and snack to you" in act("autoplan")["message"]
    assert act("autoplan", meal="breakfast")["message"].startswith("Monday’s breakfast is now")


def test_another_plan_can_be_tried_again_after_an_undo(kitchen, owner, act):
    act("autoplan")
    first = another_than_last(owner, MONDAY).replacing
    act(**act("another")["undo"])
    assert another_than_last(owner, MONDAY).replacing == first


def test_an_allergy_that_is_added_during_a_solve_counts(owner, act, monkeypatch):
    dish("Eggs", "dinner", 500, ["2 eggs"])
    dish("Cheese", "dinner", 500, ["100 g cheddar"])
    child = Eater.objects.create(user=owner, name="Mia", portion=1, meals=["dinner"], exclude=["milk"])

    def run(function, *args):
        Eater.objects.filter(pk=child.pk).update(exclude=["egg"])
        return function(*args)

    monkeypatch.setattr(solving, "run", run)
    assert "is now Cheese" in act("autoplan", meal="dinner")["message"]


@pytest.mark.parametrize(
    ("lunch", "words"),
    [
        ("Stew", "Stew, with leftovers for Tuesday’s lunch."),
        ("Soup", "Stew. Tuesday’s lunch, which had the leftovers, is now Soup."),
    ],
)
def test_a_swap_says_what_became_of_the_leftovers_and_the_table(owner, housemate, lunch, words):
    ids = {title: dish(title, "dinner", 500).pk for title in ("Stew", "Soup")}
    add = [
        Item(MONDAY, "dinner", "Stew", 1, ids["Stew"], pot=ids["Stew"]),
        Item(MONDAY, "dinner", "Stew", 1, ids["Stew"], pot=ids["Stew"], housemate_id=housemate.pk),
        Item(DATES[1], "lunch", lunch, 1, ids[lunch], pot=ids[lunch]),
    ]
    report = report_of(changes.apply(owner, Edits(add)), Wish([MONDAY], ["dinner"], is_swap=True))
    assert report.message == f"Monday’s dinner is now {words} There is a portion for housemate."
    assert report.what == "Swapped Monday’s dinner"


def test_clearing_speaks_of_as_many_portions_as_went(owner, housemate, act):
    for weekday in range(2):
        portions.share(put(owner, weekday, "dinner", dish("Stew", "dinner", 500)))
    assert act("clear", span="week")["message"].endswith("housemate’s portions followed.")


def test_a_copy_says_that_housemates_have_no_portions_yet(owner, housemate, act):
    stew = dish("Stew", "dinner", 500)
    put(owner, 0, "dinner", stew)
    put(owner, 1, "lunch", stew)
    assert "for housemate too, choose Share" in act("copy", to=DATES[3])["message"]
    assert act("copy", day=DATES[1], to=DATES[4])["message"] == "Copied to Friday 14 March."
