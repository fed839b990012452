"""A household as its members see it: who eats which meals, and what they exclude."""

from typing import Any

from mealplanner.diets.store import current_version
from mealplanner.households.eaters import eaters_of, fields_of
from mealplanner.households.membership import open_invitations
from mealplanner.households.models import Eater, Member
from mealplanner.households.sharing import household_members


def eater_json(eater: Eater) -> dict[str, Any]:
    return {"id": eater.pk, **fields_of(eater)}


def eater_rows(user_id: int) -> dict[str, Any]:
    """For households/eater_rows.html. Of two with one name, the later is a double."""
    eaters = list(eaters_of(user_id))
    present = [eater for eater in eaters if not eater.removed_at]
    first = {eater.name.casefold(): eater for eater in reversed(present)}
    members = {member.name.casefold() for member in household_members(user_id)}
    return {
        "eaters": present,
        "with_accounts": [eater for eater in present if eater.name.casefold() in members],
        "doubles": [eater for eater in present if first[eater.name.casefold()] != eater],
        "removed_eaters": [eater for eater in eaters if eater.removed_at],
    }


def household_json(own: Member) -> dict[str, Any]:
    members = household_members(own.user_id)
    return {
        "name": own.household.name,
        "meals": own.meals_in_order,
        "servings": own.servings,
        "members": [
            {
                "id": member.pk,
                "name": member.name,
                "is_you": member == own,
                "is_host": member == members[0],
                "meals": member.meals_in_order,
                "exclude": current_version(member.user).exclude,
            }
            for member in members
        ],
        "eaters": [eater_json(eater) for eater in eaters_of(own.user_id).present()],
        "invitations": list(open_invitations(own.household).values("id", "note", "expires_at")),
    }
