"""Nothing is eaten on a day that is still to come for its owner."""

import datetime as dt

import pytest
from django.core.exceptions import ValidationError
from support.diary import ago, dish
from support.kitchen import make_recipe

from mealplanner.panel.views.actions import perform
from mealplanner.plans import entries, undoing
from mealplanner.plans.models import Entry

MOVED = "so it has moved to today"


def standing(entry):
    entry.refresh_from_db()
    return (entry.day - entry.user.today()).days, entry.status


@pytest.mark.parametrize("route", ["api", "planner", "week", "diary"])
def test_a_coming_meal_that_is_marked_eaten_moves_to_today_and_can_be_put_back(
    owner, client_for, api_for, clock, route
):
    entry, page = dish(owner, ago(owner, -2), status="planned"), client_for(owner)
    action = {"action": "mark", "entry": entry.pk, "status": "eaten"}
    response = {
        "api": lambda: api_for(owner).patch(f"/api/v1/entries/{entry.pk}/", {"status": "eaten"}),
        "planner": lambda: page.post(f"/days/{entry.day}/change/", action),
        "week": lambda: page.post(f"/week/{owner.today()}/change/", action),
        "diary": lambda: page.post(f"/diary/entries/{entry.pk}/mark/", action, follow=True),
    }[route]()
    assert standing(entry) == (0, "eaten")
    assert MOVED in response.text
    assert undoing.undo(undoing.latest(owner)).message == "Undone: Ate Stew at Monday’s dinner."
    assert standing(entry) == (2, "planned")


@pytest.mark.parametrize(("zone", "day"), [("Pacific/Kiritimati", 4), ("America/Los_Angeles", 3)])
def test_today_is_the_persons_own(owner, clock, zone, day):
    clock.wait(dt.timedelta(hours=3))
    owner.time_zone = zone
    owner.save()
    entry = entries.set_status(dish(owner, dt.date(2025, 3, 4), status="planned"), "eaten")
    assert entry.day.day == day


def test_a_housemates_portion_stays_on_its_day(owner, housemate, api_for):
    entry = entries.add_recipe(owner, ago(owner, -2), "dinner", make_recipe("Stew", ["100 g rice"]))
    api_for(owner).post(f"/api/v1/entries/{entry.pk}/share/", {})
    entries.set_status(entry, "eaten")
    assert [standing(each) for each in Entry.objects.order_by("pk")] == [(0, "eaten"), (2, "planned")]


def test_an_eaten_meal_that_is_moved_ahead_is_planned_again(owner):
    entry = dish(owner, owner.today())
    outcome = perform(owner, owner.today(), {"action": "move", "entry": entry.pk, "day": str(ago(owner, -1))})
    assert standing(entry) == (1, "planned")
    assert "no longer marked as eaten" in outcome.warnings[0]
    undoing.undo(undoing.latest(owner))
    assert standing(entry) == (0, "eaten")


def test_neither_an_undo_nor_a_new_entry_is_eaten_ahead(owner):
    entry = dish(owner, owner.today())
    with undoing.recording(owner) as unmarking:
        entries.set_status(entry, "planned")
    entries.change(entry, day=ago(owner, -1))
    assert "still to come" in undoing.undo(unmarking).left[0]
    assert standing(entry) == (1, "planned")
    with pytest.raises(ValidationError, match="still to come"):
        dish(owner, ago(owner, -1))
