import datetime as dt

import pytest
from django.test import Client
from icalendar import Calendar
from support.weeks import dish

from mealplanner.plans import entries
from mealplanner.plans.models import Entry


@pytest.fixture
def press(owner, client_for):
    """Presses a button of the calendar page, and gives the address that it then shows."""
    client = client_for(owner)
    return lambda **fields: client.post("/week/calendar/", fields, follow=True).context["address"]


def events(address):
    return Calendar.from_ical(Client().get(address).content).events


def test_each_meal_is_one_event_at_the_persons_own_time(owner, stranger, press):
    owner.time_zone = "Australia/Sydney"
    owner.save()
    today, stew = owner.today(), dish("Stew", "dinner", 500)
    entries.add_recipe(owner, today, "dinner", stew, 1.5)
    entries.add_recipe(owner, today, "dinner", dish("Slaw", "side", 90))
    entries.set_status(entries.add_recipe(owner, today, "lunch", stew), "skipped")
    entries.add_recipe(stranger, today, "breakfast", stew)
    address = press()
    (event,) = events(address)
    assert event["summary"] == "Dinner: Stew, Slaw"
    assert event.start == dt.datetime.combine(today, dt.time(18, 30), owner.zone)
    assert events(address)[0]["uid"] == event["uid"]


def test_a_title_stays_text(owner, press):
    entries.add_recipe(owner, owner.today(), "lunch", dish("Soup", "lunch", 300))
    Entry.objects.update(title="Crème; <b>x</b>, a\\b\r\nEND:VEVENT\r\nBEGIN:VEVENT " + "é" * 90)
    (event,) = events(press())
    assert event["summary"] == "Lunch: Crème; <b>x</b>, a\\b END:VEVENT BEGIN:VEVENT " + "é" * 90
    assert "<" not in event["description"]


def test_an_address_stops_working_when_replaced_revoked_or_its_account_is_closed(owner, press):
    first, second = press(), press()
    assert [Client().get(address).status_code for address in (first, second)] == [404, 200]
    assert press(revoke="") == ""
    assert Client().get(second).status_code == 404
    third = press()
    type(owner).objects.update(is_active=False)
    assert Client().get(third).status_code == 404


def test_an_event_has_no_class_that_would_hide_its_title(owner, press):
    entries.add_recipe(owner, owner.today(), "lunch", dish("Soup", "lunch", 300))
    (event,) = events(press())
    assert "class" not in event


def test_an_empty_feed_has_the_one_component_that_a_calendar_needs(press):
    (zone,) = Calendar.from_ical(Client().get(press()).content).subcomponents
    assert zone.name == "VTIMEZONE"
    assert zone.to_tz(lookup_tzid=False).utcoffset(dt.datetime(2026, 7, 1)) == dt.timedelta(0)
