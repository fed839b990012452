"""A pot, arranged for its page."""

from collections.abc import Mapping
from typing import Any

from mealplanner.foods.current import current_table
from mealplanner.households.models import Member
from mealplanner.plans import portions
from mealplanner.plans.days import load_day_alone
from mealplanner.plans.freezer import spare_on
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import eater_warnings, keeping_warning, shortage_warning, unsafe_portions
from mealplanner.plans.pots import Pot, Sitting, method_of
from mealplanner.recipes.sheets import sheets_of


def pot_context(entry: Entry, pot: Pot) -> dict[str, Any]:
    method = method_of(entry)
    housemates = portions.housemates_of(entry.user_id)
    unsafe = unsafe_portions(entry.user, [pot])
    unsafe[entry.pk] = load_day_alone(entry.user, entry.day).allergen_warning(entry)
    coming = [each for each in pot.portions if each.user_id == entry.user_id and each.day >= pot.today]
    offers = [_offer(each, pot, housemates) for each in dict.fromkeys([entry, *coming])]
    return {
        "entry": entry,
        "pot": pot,
        "sittings": [_sitting(entry, pot, at, unsafe) for at in pot.sittings],
        "is_spare_good": not pot.is_cooked or spare_on(pot, pot.today) > 0,
        "may_freeze": pot.freezes or pot.keeps_days is None,
        "has_housemates": bool(housemates),
        "offers": [offer for offer in offers if offer["members"]],
        "sheets": sheets_of(method, pot.cooked_servings or entry.servings, current_table()) if method else [],
    }


def _sitting(entry: Entry, pot: Pot, at: Sitting, unsafe: Mapping[int, str]) -> dict[str, Any]:
    served = pot.sittings[at]
    warnings = (
        warning
        for each in served
        for warning in (
            unsafe.get(each.pk, ""),
            *eater_warnings(each, pot),
            keeping_warning(each, pot),
            shortage_warning(each, pot),
        )
    )
    return {
        "first": served[0],
        "servings": pot.servings_by_sitting[at],
        "is_leftover": pot.is_leftover(served[0]),
        "is_thawed": pot.is_thawed(served[0]),
        "is_over": pot.is_over(at),
        "portions": [(each, portions.can_take_back(entry.user, each)) for each in served],
        "eaters": pot.eaters_at(at),
        "warnings": list(dict.fromkeys(filter(None, warnings))),
    }


def _offer(entry: Entry, pot: Pot, housemates: list[Member]) -> dict[str, Any]:
    """Who has no portion of this meal."""
    at_table = {portion.user_id for portion in pot.eaten_with(entry)}
    members = [_without_portion(entry, member) for member in housemates if member.user_id not in at_table]
    ready = [each for each in members if not each["obstacle"] and not each["is_occupied"]]
    return {"entry": entry, "members": members, "has_several": len(ready) > 1}


def _without_portion(entry: Entry, member: Member) -> dict[str, Any]:
    obstacle = portions.obstacle(entry, member)
    theirs = [] if obstacle else portions.in_the_way(entry, member)
    if portions.has_eaten(theirs):
        obstacle = f"Has already eaten {entry.meal}."
    return {"member": member, "obstacle": obstacle, "is_occupied": bool(theirs)}
