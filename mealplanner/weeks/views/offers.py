"""A nearest plan or a mend, shown before anything is stored."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.requests import UserRequest
from mealplanner.panel.views.items import amount_of
from mealplanner.plans.days import Day
from mealplanner.plans.undo_views import announce
from mealplanner.plans.undo_views import undo as undo
from mealplanner.web.actions import next_url
from mealplanner.weeks import changes, offers
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.models import Offer
from mealplanner.weeks.views.layout import columns, weekly_standing
from mealplanner.weeks.week import load_week
from mealplanner.weeks.wording import describe_miss


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def offer_page(request: UserRequest, pk: int) -> HttpResponse:
    offer = get_object_or_404(request.user.plan_offers.all(), pk=pk)
    back = next_url(request, reverse("weeks:week", args=[offer.day]))
    if request.method == "POST":
        return _accept(request, offer, back)
    week, edits = load_week(request.user, offer.day), Edits.from_json(offer.edits)
    after = changes.preview(week, edits)
    touched = {item.day for item in edits.add} | {offer.day}
    shown = [column for column in columns(after, {}) if column.day.date in touched]
    unit = request.user.energy_unit
    context = {
        "offer": offer,
        "back": back,
        "has_edits": bool(edits),
        "is_stale": changes.fingerprint(week) != offer.fingerprint,
        "steps": _steps(week[offer.day.weekday()], edits),
        "days": [(column, [describe_miss(status, unit) for status in column.missed]) for column in shown],
        "new_ids_from": changes.PREVIEW_IDS_FROM,
    }
    return render(request, "weeks/offer.html", context | weekly_standing(after))


def _accept(request: UserRequest, offer: Offer, back: str) -> HttpResponse:
    try:
        change = offers.accept(offer)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    done = f"{offer.day:%A} is mended." if offer.kind == Offer.Kind.MEND else "The nearest plan is in place."
    return announce(request, change, done, back)


def _steps(day: Day, edits: Edits) -> list[str]:
    steps = []
    for entry in day.entries:
        if entry.pk in edits.resize:
            then, now = (
                amount_of(each, entry.grams, day.user) for each in (edits.resize[entry.pk], entry.servings)
            )
            steps.append(f"Have {then} of {entry.title} at {entry.meal}, in place of {now}.")
        elif entry.pk in edits.remove:
            steps.append(f"Take {entry.title} out of {entry.meal}.")
    added = ((amount_of(item.servings, item.grams, day.user), item) for item in edits.add)
    return [*steps, *(f"Add {amount} of {item.title} to {item.meal}." for amount, item in added)]
