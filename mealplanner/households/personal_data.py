from typing import Any

from django.dispatch import receiver

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion, exports
from mealplanner.accounts.signals import deletion_starting
from mealplanner.households import moving
from mealplanner.households.eaters import fields_of
from mealplanner.households.locks import lock_kitchens
from mealplanner.households.membership import member_of
from mealplanner.households.models import Eater, Household
from mealplanner.recipes import store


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


@receiver(deletion_starting)
def lock_in_the_usual_order(user: User, **_signal: Any) -> None:
    """Their kitchen and the households that they have left, then the recipes."""
    lock_kitchens(user.pk, household_ids=list(user.memberships.values_list("household", flat=True)))
    with store.writing():
        # Whoever plans one of theirs now is refused, and not left with an entry that has no method.
        list(user.recipes.select_for_update().values_list("pk"))


@before_deletion
def hand_over_eaters(user: User) -> None:
    """`plans`, which goes first, has noted what they ate."""
    if member := member_of(user):
        moving.hand_over(member)


@before_deletion
def close_empty_households(user: User) -> None:
    for household in Household.objects.filter(members__user=user).distinct():
        if not household.members.present().exclude(user=user).exists():
            household.delete()
