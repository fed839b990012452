"""One lock for the plans of everyone who shares a kitchen, since a change to one can reach the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from mealplanner.households.locks import lock_people
from mealplanner.households.sharing import kitchen_of

_held: ContextVar[tuple[int, ...]] = ContextVar("held", default=())


def lock_plans(user_id: int) -> list[int]:
    """Until the transaction ends, other changes to this kitchen's plans wait. Gives its people's ids.

    They are locked in the order of their ids, so two housemates who act at once cannot wait for each other.
    """
    if user_id in _held.get():
        return list(_held.get())
    return lock_people(lambda: kitchen_of(user_id))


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
