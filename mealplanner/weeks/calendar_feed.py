"""A person's meals as an iCalendar file, behind a secret address."""

import datetime as dt
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from uuid import NAMESPACE_URL, uuid5

from django.urls import reverse
from icalendar import Calendar, Event, Timezone, TimezoneStandard

from mealplanner.accounts.models import User
from mealplanner.panel.views.items import amount_of
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pots_of
from mealplanner.web.templatetags.ui import duration
from mealplanner.weeks.models import Feed
from mealplanner.weeks.origins import Origin, Source, origins

DAYS_BACK = 28
DAYS_AHEAD = 84
MEAL_TIMES = {
    "breakfast": dt.time(8),
    "lunch": dt.time(12, 30),
    "snack": dt.time(15, 30),
    "dinner": dt.time(18, 30),
}

_AFTER_TITLE: dict[Source | None, str] = {
    Source.LEFTOVERS: " (leftovers)",
    Source.FREEZER: " (from the freezer)",
}
_MEAL_LENGTH = dt.timedelta(minutes=30)
_REFRESH = dt.timedelta(hours=6)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_NO_TAGS = str.maketrans("<>", "‹›")


def renew_feed(user: User) -> Feed:
    """Any earlier address stops working."""
    return Feed.objects.update_or_create(user=user, defaults={"secret": secrets.token_urlsafe(32)})[0]


def calendar_of(user: User, absolute: Callable[[str], str]) -> bytes:
    """One event for each meal. It tells nothing of the diet or of energy."""
    calendar = Calendar()
    calendar.add("prodid", "-//Mealplanner//Meals//EN")
    calendar.add("version", "2.0")
    calendar.add("name", "Meals")
    calendar.add("x-wr-calname", "Meals")
    calendar.add("refresh-interval", _REFRESH, parameters={"VALUE": "DURATION"})
    span = (user.today() - dt.timedelta(days=DAYS_BACK), user.today() + dt.timedelta(days=DAYS_AHEAD))
    entered = Entry.objects.of(user.pk).filter(day__range=span).select_related("recipe").order_by("day", "pk")
    own = [entry for entry in entered if entry.is_in_the_plan]
    found = origins(user, own, pots_of(user, own))
    meals = defaultdict(list)
    for entry in own:
        meals[entry.day, entry.meal].append(entry)
    for entries in meals.values():
        calendar.add_component(_event(user, entries, found, absolute))
    if not meals:  # RFC 5545 wants at least one component, and a time zone shows nothing
        calendar.add_component(_utc())
    return bytes(calendar.to_ical())


def _utc() -> Timezone:
    zone, always = Timezone(), TimezoneStandard()
    zone.add("tzid", "UTC")
    always.add("dtstart", dt.datetime.combine(dt.date(1970, 1, 1), dt.time()))
    always.add("tzoffsetfrom", dt.timedelta(0))
    always.add("tzoffsetto", dt.timedelta(0))
    zone.add_component(always)
    return zone


def _event(
    user: User, entries: Sequence[Entry], found: Mapping[int, Origin], absolute: Callable[[str], str]
) -> Event:
    day, meal = entries[0].day, entries[0].meal
    start = dt.datetime.combine(day, MEAL_TIMES[meal], user.zone).astimezone(dt.UTC)
    titles = [entry.title + _AFTER_TITLE.get(found[entry.pk].source, "") for entry in entries]
    lines = [_line(user, entry, found[entry.pk]) for entry in entries]
    event = Event()
    event.add("uid", str(uuid5(NAMESPACE_URL, f"{absolute('/')}{user.pk}/{day}/{meal}")))
    event.add("dtstamp", max(entry.changed_at for entry in entries))
    event.add("dtstart", start)
    event.add("dtend", start + _MEAL_LENGTH)
    event.add("summary", _CONTROLS.sub(" ", f"{meal.capitalize()}: {', '.join(titles)}"))
    # Some calendars show a description as HTML.
    event.add("description", "\n".join(_CONTROLS.sub(" ", line).translate(_NO_TAGS) for line in lines))
    event.add("url", absolute(reverse("panel:day", args=[day])))
    event.add("transp", "TRANSPARENT")
    return event


def _line(user: User, entry: Entry, origin: Origin) -> str:
    """Never the note's warning, which names what people exclude."""
    parts = [f"{entry.title}: {amount_of(entry.servings, entry.grams, user)}", origin.note.label]
    if origin.minutes:
        parts.append(f"Takes {duration(origin.minutes)}")
    return ". ".join(filter(None, parts))
