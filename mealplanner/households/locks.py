"""The order in which a household's rows are locked: people first, then households, each by id."""

from collections.abc import Callable, Collection, Iterable

from django.db import connection
from django.db.models import QuerySet

from mealplanner.accounts.models import User
from mealplanner.households.models import Household, Member
from mealplanner.households.sharing import kitchen_of
from mealplanner.web.compiled import compiled


@compiled
def _lock(ids: Collection[int]) -> QuerySet[User, int]:
    people = User.objects.filter(pk__in=ids).order_by("pk")
    return people.select_for_update(no_key=True).values_list("pk", flat=True)


def lock_people(find: Callable[[], list[int]]) -> list[int]:
    """Those whom `find` gives, once they are locked: someone may come or go during the wait."""
    found, locked = find(), set[int]()
    while connection.features.has_select_for_update and not locked.issuperset(found):
        _lock(found)
        locked.update(found)
        found = find()
    return found


def lock_kitchens(*user_ids: int, household_ids: Iterable[int] = ()) -> None:
    """These people, their housemates and their households, until the transaction ends."""
    present, household_ids = Member.objects.present(), list(household_ids)

    def people() -> list[int]:
        named = present.filter(household__in=household_ids).values_list("user_id", flat=True)
        return [*named, *(each for user_id in user_ids for each in kitchen_of(user_id))]

    lock_people(people)
    homes = {*household_ids, *present.filter(user__in=user_ids).values_list("household_id", flat=True)}
    households = Household.objects.select_for_update(no_key=True).filter(pk__in=homes)
    list(households.order_by("pk").values_list("pk"))
