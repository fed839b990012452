"""What is spare of the pots that have been cooked, in the fridge or the freezer."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from mealplanner.accounts.models import User
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans import entries
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.plans.pot import LISTED_DAYS
from mealplanner.plans.pots import FROZEN_DAYS, Pot, load_pots, pot_of, pots_with, rows_of_pot, sitting
from mealplanner.plans.recording import watch
from mealplanner.plans.settling import settle
from mealplanner.web.compiled import compiled
from mealplanner.web.templatetags.ui import servings as servings_in_words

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


@dataclass(frozen=True)
class Stored:
    """What one pot has in the freezer or the fridge, as one person sees it."""

    pot: Pot
    entry: Entry | None  # their own last portion; None for a dish that was not shared with them
    spare: float
    planned: float  # frozen for meals to come
    until: dt.date

    @property
    def title(self) -> str:
        return self.entry.title if self.entry else f"A dish of {self.pot.first.user.username}’s"

    @property
    def one_fewer(self) -> str:
        return f"{max(self.spare - 1, 0):g}"

    @property
    def is_past_its_time(self) -> bool:
        return self.until < self.pot.today


def in_freezer(user: User) -> list[Stored]:
    """Oldest first, with what is still to be cooked and frozen at the end."""
    today = user.today()
    frozen = _IN_FREEZER & Q(day__gte=today - dt.timedelta(days=LISTED_DAYS))
    pots = pots_with(kitchen_of(user.pk), frozen | Q(day__gte=today, cooked_with__isnull=False))
    stored = [
        Stored(
            pot,
            _own_portion(user, pot),
            pot.frozen_spare,
            sum(pot.servings_by_sitting[at] for at in _still_to_thaw(pot)),
            pot.first.day + dt.timedelta(days=FROZEN_DAYS),
        )
        for pot in sorted(pots, key=lambda pot: (not pot.is_cooked, pot.first.day, pot.id))
    ]
    return [each for each in stored if each.spare or each.planned]


def in_fridge(user: User) -> list[Stored]:
    """What is spare, still fresh and not frozen."""
    pots = (pot for pot in spare_pots(user.pk, user.today()) if pot.is_cooked and not pot.frozen_spare)
    return [Stored(pot, _own_portion(user, pot), pot.spare_servings, 0, pot.fresh_until) for pot in pots]


@compiled
def _leftovers(user_id: int, day: dt.date, cooked_by: dt.date) -> EntryQuerySet:
    pot = OuterRef("cooked_with_id")
    of_its_pot = Q(pk=pot) | Q(cooked_with_id=OuterRef("pk")) | Q(cooked_with_id=pot)
    earlier = Entry.objects.filter(of_its_pot, day__lte=cooked_by)
    return Entry.objects.of(user_id).filter(Exists(earlier), day=day, status=Entry.Status.PLANNED)


def to_thaw(user: User, day: dt.date) -> list[tuple[Entry, float]]:
    """The person's portions on the day after that come from the freezer, each with the servings for all."""
    if day < user.today():
        return []
    leftovers = _leftovers(user.pk, day + dt.timedelta(days=1), day)
    pots = load_pots(kitchen_of(user.pk), {entry.pot_id for entry in leftovers}) if leftovers else {}
    found = {
        (pot.id, entry.meal): (entry, pot.servings_by_sitting[sitting(entry.day, entry.meal)])
        for entry in leftovers
        if (pot := pots.get(entry.pot_id)) and pot.is_thawed(entry)
    }
    return list(found.values())


@transaction.atomic
def freeze_spare(entry: Entry, freezes: bool = True) -> None:
    """Whatever no meal takes of this entry's pot is in the freezer, or is not."""
    pot = _locked_pot(entry)
    if freezes and pot.first.recipe and not pot.freezes:
        raise ValidationError(
            {"freezes_spare": f"The recipe for {entry.title} does not say that it freezes."}
        )
    _write(entry, freezes_spare=freezes)


@transaction.atomic
def leave_spare(entry: Entry, servings: float) -> None:
    """Only so much is left of what was spare: the rest was eaten unplanned, or thrown away."""
    pot = _locked_pot(entry)
    if not pot.is_cooked:
        raise ValidationError(
            {"spare_servings": f"{entry.title} is not cooked yet. Change the servings to cook instead."}
        )
    most = pot.spare_servings + max(pot.gone_servings - pot.short_servings, 0)
    if not 0 <= servings <= most:
        raise ValidationError({"spare_servings": f"Between 0 and {servings_in_words(most)} can be left."})
    _write(entry, gone_servings=most - servings)


def _locked_pot(entry: Entry) -> Pot:
    if entry.off_plan:
        raise ValidationError("Only a planned meal can have something to spare.")
    entries.lock_plans(entry.user_id)
    settle(entry)
    return pot_of(entry)


def _write(entry: Entry, **values: Any) -> None:
    rows = rows_of_pot(kitchen_of(entry.user_id), entry.pot_id)
    watch(rows)
    rows.update(**values)
    entry.refresh_from_db(fields=list(values))


def _own_portion(user: User, pot: Pot) -> Entry | None:
    return next((entry for entry in reversed(pot.entries) if entry.user_id == user.pk), None)


def _still_to_thaw(pot: Pot) -> list[tuple[dt.date, int]]:
    return [at for at, portions in pot.sittings.items() if pot.is_thawed(portions[0]) and not pot.is_over(at)]
