"""Changes to one list and its stock are made one at a time, and have an order."""

import datetime as dt

from django.utils import timezone

from mealplanner.shopping.models import ShoppingList

_INSTANT = dt.timedelta(microseconds=1)


def lock(stored: ShoppingList) -> None:
    stored.refresh_from_db(from_queryset=ShoppingList.objects.select_for_update(no_key=True))


def stamp(stored: ShoppingList, count: int = 1) -> list[dt.datetime]:
    """Times for this many changes to a locked list, each later than any before, whatever the clock does."""
    now = timezone.now()
    first = max(now, stored.changed_at + _INSTANT) if stored.changed_at else now
    stored.changed_at = first + _INSTANT * max(count - 1, 0)
    stored.save(update_fields=["changed_at"])
    return [first + _INSTANT * index for index in range(count)]
