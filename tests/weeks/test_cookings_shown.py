"""What is cooked when: on the week page, in an offer and in the calendar feed."""

import datetime as dt
from dataclasses import replace

import pytest
from django.test import Client
from icalendar import Calendar
from lxml import html
from support.households import move_in
from support.kitchen import energy, make_recipe, set_diet
from support.weeks import DATES, MONDAY, dish, put

from mealplanner.households.models import Eater
from mealplanner.plans import entries
from mealplanner.plans.cooking import add_leftover
from mealplanner.plans.models import Entry
from mealplanner.weeks import changes
from mealplanner.weeks.calendar_feed import renew_feed
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from mealplanner.weeks.models import Offer
from mealplanner.weeks.planning.habits import change_habits
from mealplanner.weeks.week import load_week

PAGE = f"/week/{MONDAY}/"
NEXT_MONDAY = MONDAY + dt.timedelta(days=7)


@pytest.fixture
def read(owner, client_for):
    """The words of a part of a page."""
    client = client_for(owner)

    def read_(path, page=PAGE):
        parts = html.fromstring(client.get(page).text).xpath(path)
        return " ".join(word for part in parts for text in part.itertext() for word in text.split())

    return read_


@pytest.fixture
def stew():
    return make_recipe(
        "Stew", ["400 g lentils", "2 carrots"], servings=4, minutes=70, keeps_days=2, freezes=True
    )


@pytest.fixture
def pot(db, owner, stew):
    """Cooked on Monday, and eaten again on Tuesday, on Friday and next Monday."""
    cooked = put(owner, 0, "dinner", stew)
    return [cooked, *(add_leftover(cooked, day, "lunch") for day in (DATES[1], DATES[4], NEXT_MONDAY))]


def test_a_cooking_leftovers_and_the_freezer_read_differently(pot, read):
    cooked, leftover, thawed = (read(f"//*[@id='entry-{entry.pk}']/p") for entry in pot[:3])
    assert cooked == "1 h 10 min · Cook 4 servings, freeze 2"
    assert leftover == "Leftovers from Monday"
    assert thawed.startswith("From the freezer")
    assert "Cook 1 h 10 min" in read("//*[@id='day-1']/header")
    assert "No cooking" in read("//*[@id='day-2']/header")
    assert read("//*[@class='thaw']") == "Thaw for Friday: Stew Thaw for Monday: Stew"
    assert "Thaw for Friday" in read("//*[@id='day-4']")


def test_the_totals_say_what_they_do_not_know(pot, owner, read):
    put(owner, 2, "dinner", dish("Mystery", "dinner", 500, ["100 g zxqv"]))
    totals = read("//*[@class='week-totals']")
    for words in ("Cookings 2", "70+ min", "1 cooking with no time given", "Things to buy 3", "estimate"):
        assert words in totals
    change_habits(owner.pk, budget=500)
    assert "Your budget is" in read("//*[@class='week-totals']")


def test_the_cost_stands_against_the_budget(pot, owner, read):
    assert "budget" not in read("//*[@class='week-totals']")
    change_habits(owner.pk, budget=500)
    assert "Within your budget of" in read("//*[@class='week-totals']")
    change_habits(owner.pk, budget=1)
    assert "over your budget of" in read("//*[@class='week-totals']")


def test_within_your_diet_is_said_once_and_a_day_that_is_not_stands_out(owner, read):
    set_diet(owner, energy(400, 600))
    meal = dish("Rice", "dinner", 500)
    planned = [put(owner, weekday, "dinner", meal) for weekday in range(7)]
    assert read("//*[@id='board']").lower().count("within your diet") == 1
    entries.change(planned[0], servings=2)
    assert "Over on 1 limit" in read("//*[@id='day-1']")
    assert read("//*[contains(@class, 'needs-a-look')]//h2").startswith("Monday")
    assert read("//*[@class='day-standing']") == "Over on 1 limit"
    assert read("//*[@id='standing']") == "6 of 7 days within your diet"
    assert read("//*[@id='board']").lower().count("within your diet") == 1


def test_what_auto_plan_could_not_do_stays_for_as_long_as_its_plan(owner, stew, read, act):
    def planned(weekdays, *notes):
        items = [Item(DATES[weekday], "dinner", "Stew", 1, stew.pk) for weekday in weekdays]
        return changes.apply(owner, Edits(items), autoplan_of=MONDAY, notes=list(notes))

    week = planned(range(3), "Only <b>three</b> leftover nights fit.")
    planned([5])
    assert read("//*[@id='unmet']//li") == "Only <b>three</b> leftover nights fit."
    assert read("//*[@id='unmet']", f"/week/{NEXT_MONDAY}/") == ""
    changes.apply(owner, Edits(remove=week.added[:2]))
    planned([0, 1], "It is over the budget.")
    assert read("//*[@id='unmet']//li") == "It is over the budget."
    act("clear", span="week")
    assert read("//*[@id='unmet']") == ""


def test_there_is_no_room_to_fill_in_a_meal_that_is_left_unplanned(owner, stew, read):
    for weekday in range(7):
        put(owner, weekday, "dinner", stew)
    assert read("//*[@id='fill-week']")
    change_habits(owner.pk, unplanned_meals=["breakfast", "lunch", "snack"])
    assert not read("//*[@id='fill-week']")


def test_an_offer_tells_cookings_from_leftovers(pot, owner, stranger, read):
    move_in(owner, stranger)
    soup = make_recipe("Soup", minutes=25, keeps_days=3)
    cooking = Item(DATES[2], "dinner", "Soup", 1, soup.pk, pot=0, cooked_servings=4, batch_servings=2)
    add = [
        cooking,
        replace(cooking, housemate_id=stranger.pk, cooked_servings=None),
        replace(cooking, day=DATES[3], cooked_servings=None),
        Item(DATES[2], "lunch", "Stew", 1, pot[0].recipe_id, cooked_with_id=pot[0].pk),
    ]
    offer = Offer.objects.create(
        user=owner,
        kind="mend",
        day=DATES[2],
        edits=Edits(add, [pot[1].pk]).as_json(),
        fingerprint=changes.fingerprint(load_week(owner, MONDAY)),
    )
    page = read("//main", f"/week/offers/{offer.pk}/")
    for words in (
        "Take Stew out of Tuesday’s lunch. Add 1 serving of Soup to dinner. Add 1 serving of Stew to lunch.",
        "25 min · Cook 4 servings",
        "Leftovers from Wednesday",
        "Leftovers from Monday",
        f"for {stranger.username} too",
    ):
        assert words in page


def test_the_feed_tells_cookings_from_leftovers_and_names_no_exclusion(pot, owner, monkeypatch):
    monkeypatch.setattr(type(owner), "today", lambda self: MONDAY)
    Eater.objects.create(user=owner, name="<i>Mia</i>", portion=1, meals=["dinner"], exclude=[])
    Eater.objects.create(user=owner, name="Tom", portion=1, meals=["breakfast"], exclude=["egg"])
    entries.add_recipe(owner, DATES[6], "breakfast", make_recipe("Omelette", ["2 eggs"]))
    Entry.objects.filter(pk=pot[3].pk).delete()
    content = Client().get(f"/week/calendar/{renew_feed(owner).secret}.ics").content
    events = Calendar.from_ical(content).events
    assert [event["summary"] for event in events] == [
        "Dinner: Stew",
        "Lunch: Stew (leftovers)",
        "Lunch: Stew (from the freezer)",
        "Breakfast: Omelette",
    ]
    assert " ".join(events[0]["description"].split()) == (
        "Stew: 1 serving. Cook 4 servings, freeze 1, with ‹i›Mia‹/i›. Takes 1 h 10 min"
    )
    assert "egg" not in events[3]["description"]


def test_the_table_is_named_once_for_a_meal_unless_its_dishes_differ(owner, stew, read):
    Eater.objects.create(user=owner, name="Mia", portion=1, meals=["dinner"], exclude=["egg"])
    for weekday, side in enumerate([make_recipe("Rice"), make_recipe("Eggs", ["2 eggs"])]):
        put(owner, weekday, "dinner", stew)
        put(owner, weekday, "dinner", side)
    assert read("//*[@id='day-1']").count("Mia") == 1
    assert read("//*[@class='company']") == "With Mia"
    assert "servings, with Mia" in read("//*[@id='day-2']")
