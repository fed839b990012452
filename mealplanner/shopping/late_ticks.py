"""What a person must hear when the list has changed between their tick and its arrival."""

import datetime as dt

from django.utils import timezone

from mealplanner.shopping.reading import Shopping

# A change's time is known only to within the time that its request took.
_MARGIN = dt.timedelta(seconds=20)


def caution_on_tick(shopping: Shopping, key: str, ticked: bool, ago: dt.timedelta) -> str:
    """`shopping` is the list with the change made. Empty if it stands as the person left it."""
    item = next((item for item in shopping.items if item.key == key), None)
    if item is None:
        return ""
    if item.checked and not ticked:
        return "It stays ticked, because someone ticked it after you unticked it."
    if ticked and not item.checked:
        return "The plan now needs more than you ticked, so the rest is still on the list."
    if not (ticked and ago):
        return ""
    since = timezone.now() - ago + _MARGIN
    if any(tick.ticked_at > since for tick in shopping.ticks.get(key, ())):
        return "Someone else ticked it too in the meantime, so it may have been bought twice."
    days = (shopping.span.first, shopping.span.last)
    if shopping.stored.ticks.filter(key=key, day__range=days, unticked_at__gt=since).exists():
        return "Your tick stands, though someone unticked it in the meantime. Untick it if it was not bought."
    return ""
