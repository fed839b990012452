"""The order in which a household's rows are locked: people first, then households, each by id."""

from collections.abc import Iterable

from mealplanner.accounts.models import User
from mealplanner.households.models import Household, Member
from mealplanner.households.sharing import kitchen_of


def lock_kitchens(*user_ids: int, household_ids: Iterable[int] = ()) -> None:
    """These people, their housemates and their households, until the transaction ends."""
    present = Member.objects.present()
    people = {each for user_id in user_ids for each in kitchen_of(user_id)}
    people.update(present.filter(household__in=household_ids).values_list("user_id", flat=True))
    list(User.objects.select_for_update(no_key=True).filter(pk__in=people).order_by("pk").values_list("pk"))
    homes = {*household_ids, *present.filter(user__in=user_ids).values_list("household_id", flat=True)}
    households = Household.objects.select_for_update(no_key=True).filter(pk__in=homes)
    list(households.order_by("pk").values_list("pk"))
