from typing import Any

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion, exports
from mealplanner.households import moving
from mealplanner.households.eaters import fields_of
from mealplanner.households.locks import lock_kitchens
from mealplanner.households.membership import member_of
from mealplanner.households.models import Eater, Household


@exports("household")
def own_place(user: User) -> dict[str, Any] | None:
    """Nothing about the other members: that is theirs."""
    member = member_of(user)
    if member is None:
        return None
    return {"name": member.household.name, "meals": member.meals_in_order, "servings": member.servings}


@exports("eaters")
def own_eaters(user: User) -> list[dict[str, Any]]:
    return [fields_of(eater) for eater in Eater.objects.present().filter(user=user)]


@before_deletion
def hand_over_eaters(user: User) -> None:
    """`plans`, which goes first, has noted what they ate."""
    lock_kitchens(user.pk)
    if member := member_of(user):
        moving.hand_over(member)


@before_deletion
def close_empty_households(user: User) -> None:
    for household in Household.objects.filter(members__user=user).distinct():
        if not household.members.present().exclude(user=user).exists():
            household.delete()
