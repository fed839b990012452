"""What release 0.1.0 offered to programs, and has since moved or grown."""

from pkgutil import resolve_name

import pytest
from django.urls import reverse
from support.households import MONDAY, plan

from mealplanner.recipes.forms import IngredientsForm
from mealplanner.weeks.forms import HabitsForm
from mealplanner.weeks.models import Habits
from mealplanner.weeks.views import layout
from mealplanner.weeks.week import load_week

MOVED = {
    "plans.cooking:labels": "plans.pot_notes:labels",
    "plans.pots:Method": "recipes.methods:Method",
    "plans.pots:Pot": "plans.pot:Pot",
    "shopping.dates:Span": "web.spans:Span",
    "shopping.views.cooking:cooking_page": "plans.views.cooking:cooking_page",
    "shopping.views.sharing:local_path": "web.redirects:local_path",
    "shopping.views.sharing:share_days": "plans.views.sharing:share_days",
    "weeks.changes:undo": "plans.undoing:undo",
    "weeks.models:Change": "plans.models:Change",
    "weeks.views.offers:undo": "plans.undo_views:undo",
}


@pytest.mark.parametrize("name", MOVED)
def test_a_moved_name_is_still_found(name):
    assert resolve_name(f"mealplanner.{name}") is resolve_name(f"mealplanner.{MOVED[name]}")


def test_moved_routes_keep_their_names_and_addresses():
    assert reverse("shopping:cooking", args=[1]) == "/shopping/cooking/1/"
    assert reverse("shopping:undo_sharing") == "/shopping/share/undo/"
    assert reverse("weeks:undo", args=[1]) == "/week/changes/1/undo/"


def test_the_week_is_laid_out_from_the_released_arguments(owner):
    stew = plan(owner, "1 leek")
    week = load_week(owner, MONDAY)
    [dish] = dict(layout.columns(week, {stew.pk: "Cook 4"})[0].meals)["dinner"]
    assert dish == layout.Dish(stew, dish.amount, "Cook 4", "", False)
    assert layout.weekly_standing(week) == {"weekly_statuses": [], "tallies": []}


def test_forms_take_and_give_what_they_did(owner):
    form = IngredientsForm({"a-lines": "1 leek", "a-servings": 2}, prefix="a", initial={"lines": ["1  leek"]})
    assert form.is_valid()
    assert "lines" not in form.changed_data
    days = HabitsForm(Habits.of(owner.pk)).weekdays()
    assert [field.name for field in days] == [f"minutes_{day}" for day in range(7)]
