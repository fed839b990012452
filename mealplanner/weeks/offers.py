"""What is shown before it is stored: the nearest plan where rules conflict, and the mend of a day."""

import datetime as dt

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.wording import describe_excess
from mealplanner.plans.entries import lock_plans
from mealplanner.plans.models import Entry
from mealplanner.weeks import changes
from mealplanner.weeks.autoplan import Refusal
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.larder import Larder
from mealplanner.weeks.models import Change, Habits, Offer
from mealplanner.weeks.solver.mending import smallest_mend
from mealplanner.weeks.solver.problem import Problem
from mealplanner.weeks.week import counted_entries, load_week, open_day, weekly_rules
from mealplanner.weeks.wording import describe

_MEND_SECONDS = 10.0
_MOST_MOVABLE = 30


def offer_nearest(user: User, refusal: Refusal) -> Offer:
    return Offer.objects.create(
        user=user,
        kind=Offer.Kind.NEAREST,
        day=refusal.conflict.day,
        explanation=refusal.explanation,
        conflicts=[describe(demand, user.energy_unit) for demand in refusal.conflict.demands],
        edits=refusal.nearest.as_json(),
        fingerprint=changes.fingerprint(refusal.week),
    )


def offer_mend(user: User, date: dt.date) -> Offer:
    week = load_week(user, date)
    day = week[date.weekday()]
    passed = [status for status in day.statuses if status.over]
    if not passed:
        raise ValidationError(f"{date:%A} is not over any limit.")
    planned = [entry for entry in day.entries if entry.status == Entry.Status.PLANNED][:_MOST_MOVABLE]
    larder = Larder.load(week)
    movable = dict(zip(larder.servings(planned), planned, strict=True))
    slots = [larder.slot(meal) for meal in dict.fromkeys(entry.meal for entry in planned)]
    fixed = larder.servings(counted_entries(week, without=[entry.pk for entry in planned]))
    problem = Problem(
        larder.dishes, (open_day(day, slots, Habits.of(user.pk)),), tuple(fixed), weekly_rules(day)
    )
    alterations = smallest_mend(problem, list(movable), _MEND_SECONDS) if movable else None
    edits = Edits(
        [larder.item(each.replacement) for each in alterations or () if each.replacement],
        [movable[each.serving].pk for each in alterations or () if not each.portion],
        {movable[each.serving].pk: each.portion for each in alterations or () if each.portion},
    )
    (mended,) = changes.preview([day], edits)
    if not edits or any(status.over and status.rule.per != "week" for status in mended.statuses):
        raise ValidationError(
            f"Changing what is still planned for {date:%A} cannot bring it under the limit. "
            "One day matters little: carry on with the next."
        )
    return Offer.objects.create(
        user=user,
        kind=Offer.Kind.MEND,
        day=date,
        explanation=" ".join(describe_excess(status, user.energy_unit) for status in passed),
        edits=edits.as_json(),
        fingerprint=changes.fingerprint(week),
    )


@transaction.atomic
def accept(offer: Offer) -> Change:
    """Accepting twice counts once."""
    user, key = offer.user, f"offer:{offer.pk}"
    lock_plans(user.pk)
    if earlier := changes.made_by(user, key):
        return earlier
    if changes.fingerprint(load_week(user, offer.day)) != offer.fingerprint:
        raise ValidationError("Your plan or diet has changed since this was worked out. Ask for it again.")
    return changes.apply(user, Edits.from_json(offer.edits), request_key=key)
