"""What is spare of the pots that have been cooked, in the fridge or the freezer."""

import datetime as dt

from django.db.models import Q

from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.pots import FROZEN_DAYS, Pot, pots_with

_USUALLY_KEEPS_DAYS = 7
_IN_FREEZER = Q(freezes_spare=True) | Q(as_cooked__frozen__gt=0)
_MAY_HAVE_SPARE = (
    Q(cooked_servings__isnull=False) | Q(batch_servings__isnull=False) | Q(as_cooked__isnull=False)
)


def spare_pots(user_id: int, day: dt.date) -> list[Pot]:
    """The kitchen's pots, cooked by this day, whose spare servings can be eaten on it. Oldest first."""
    lately = day - dt.timedelta(days=_USUALLY_KEEPS_DAYS)
    may_keep = _IN_FREEZER | Q(day__gte=lately) | Q(recipe__keeps_days__gt=_USUALLY_KEEPS_DAYS)
    in_reach = Q(day__range=(day - dt.timedelta(days=FROZEN_DAYS), day))
    pots = pots_with(kitchen_of(user_id), in_reach & may_keep & _MAY_HAVE_SPARE)
    found = [pot for pot in pots if pot.first.day <= day and spare_on(pot, day)]
    return sorted(found, key=lambda pot: (pot.first.day, pot.id))


def spare_on(pot: Pot, day: dt.date) -> float:
    """How many of its spare servings are still good on this day."""
    if day <= pot.fresh_until and pot.keeps_days != 0:
        return pot.spare_servings
    return pot.frozen_spare if pot.frozen_until and day <= pot.frozen_until else 0
