"""What is shown before it is stored: the nearest plan where rules conflict, and the mend of a day."""

import datetime as dt

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.wording import describe_excess
from mealplanner.plans.entries import lock_plans
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.models import Change, Offer
from mealplanner.weeks.planning.autoplan import Refusal
from mealplanner.weeks.planning.mends import mend_of
from mealplanner.weeks.planning.wording import describe
from mealplanner.weeks.week import load_week


def offer_nearest(user: User, refusal: Refusal) -> Offer:
    return Offer.objects.create(
        user=user,
        kind=Offer.Kind.NEAREST,
        day=refusal.conflict.day,
        explanation=refusal.explanation,
        conflicts=[describe(demand, user.energy_unit) for demand in refusal.conflict.demands],
        edits=refusal.nearest.as_json(),
        fingerprint=refusal.fingerprint or changes.fingerprint(refusal.week),
    )


def offer_mend(user: User, date: dt.date) -> Offer:
    week = load_week(user, date)
    day = week[date.weekday()]
    passed = [status for status in day.statuses if status.over]
    if not passed:
        raise ValidationError(f"{date:%A} is not over any limit.")
    before, edits = changes.fingerprint(week), mend_of(week, day)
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
        fingerprint=before,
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
