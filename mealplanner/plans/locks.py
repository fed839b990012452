"""One lock for the plans of everyone who shares a kitchen, since a change to one can reach the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction
from django.db.models.expressions import RawSQL

from mealplanner.accounts.models import User
from mealplanner.households.sharing import HOUSEHOLD_USER_IDS

# Every drop runs this, and building it through the ORM takes longer than answering it.
_KITCHEN = f"{HOUSEHOLD_USER_IDS} UNION SELECT %s"

_held: ContextVar[tuple[int, ...]] = ContextVar("held", default=())


def lock_plans(user_id: int) -> list[int]:
    """Until the transaction ends, other changes to this kitchen's plans wait. Gives its people's ids.

    They are locked in the order of their ids, so two housemates who act at once cannot wait for each other.
    """
    if user_id in _held.get():
        return list(_held.get())
    people = User.objects.filter(pk__in=RawSQL(_KITCHEN, (user_id, user_id)))
    return list(people.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


@contextmanager
def plans_locked(user_id: int) -> Iterator[list[int]]:
    """A transaction inside which `lock_plans` costs nothing."""
    with transaction.atomic():
        kitchen = lock_plans(user_id)
        token = _held.set(tuple(kitchen))
        try:
            yield kitchen
        finally:
            _held.reset(token)
