"""A nearest plan or a mend, shown before anything is stored."""

import datetime as dt

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.households.sharing import household_members
from mealplanner.panel.views.items import amount_of
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry
from mealplanner.plans.undo_views import announce
from mealplanner.plans.undo_views import undo as undo
from mealplanner.plans.undoing import rename
from mealplanner.web.actions import next_url
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from mealplanner.weeks.models import Habits, Offer
from mealplanner.weeks.origins import previewed_pots
from mealplanner.weeks.planning import offers
from mealplanner.weeks.planning.wording import describe_miss
from mealplanner.weeks.views.layout import columns, weekly_standing
from mealplanner.weeks.week import load_week


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def offer_page(request: UserRequest, pk: int) -> HttpResponse:
    offer = get_object_or_404(request.user.plan_offers.all(), pk=pk)
    back = next_url(request, reverse("weeks:week", args=[offer.day]))
    if request.method == "POST":
        return _accept(request, offer, back)
    week, edits = load_week(request.user, offer.day), Edits.from_json(offer.edits)
    after = changes.preview(week, edits)
    altered = {*edits.remove, *edits.resize, *edits.recook}
    touched = {offer.day, *(item.day for item in edits.add)}
    touched.update(day.date for day in week if any(entry.pk in altered for entry in day.entries))
    habits, is_stale = Habits.of(request.user.pk), changes.fingerprint(week) != offer.fingerprint
    every_day = [] if is_stale else columns(after, pots=previewed_pots(after, edits), habits=habits)
    shown = [column for column in every_day if column.day.date in touched]
    unit = request.user.energy_unit
    context = {
        "offer": offer,
        "back": back,
        "has_edits": bool(edits),
        "is_stale": is_stale,
        "housemates": _housemates(request.user, edits),
        "steps": [step for day in week for step in _steps(day, edits, offer.day)],
        "days": [(column, [describe_miss(status, unit) for status in column.missed]) for column in shown],
        "new_ids_from": changes.PREVIEW_IDS_FROM,
    }
    return render(request, "weeks/offer.html", context | weekly_standing(after, habits))


def _accept(request: UserRequest, offer: Offer, back: str) -> HttpResponse:
    try:
        change = offers.accept(offer)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    is_mend = offer.kind == Offer.Kind.MEND
    rename(change, f"Mended {offer.day:%A}" if is_mend else "Used the nearest plan")
    done = f"{offer.day:%A} is mended." if is_mend else "The nearest plan is in place."
    return announce(request, change, done, back)


def _housemates(user: User, edits: Edits) -> list[str]:
    served = {item.housemate_id for item in edits.add}
    return [member.user.username for member in household_members(user.pk) if member.user_id in served]


def _steps(day: Day, edits: Edits, mended: dt.date) -> list[str]:
    """A mend can reach other days, where the leftovers of its dishes are."""

    def meal_of(dish: Entry | Item) -> str:
        return dish.meal if day.date == mended else f"{day.date:%A}’s {dish.meal}"

    steps = []
    for entry in day.entries:
        if entry.pk in edits.resize:
            then, now = (
                amount_of(each, entry.grams, day.user) for each in (edits.resize[entry.pk], entry.servings)
            )
            steps.append(f"Have {then} of {entry.title} at {meal_of(entry)}, in place of {now}.")
        elif entry.pk in edits.remove:
            steps.append(f"Take {entry.title} out of {meal_of(entry)}.")
    for item in edits.add:
        if item.day == day.date and not item.housemate_id:
            amount = amount_of(item.servings, item.grams, day.user)
            steps.append(f"Add {amount} of {item.title} to {meal_of(item)}.")
    return steps
