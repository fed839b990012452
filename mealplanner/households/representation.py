"""A household as its members see it: who eats which meals, and what they exclude."""

from typing import Any

from mealplanner.diets.store import current_version
from mealplanner.households.membership import open_invitations
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members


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
        "invitations": list(open_invitations(own.household).values("id", "note", "expires_at")),
    }
