"""Sharing meals from a page, and what the person is told."""

from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.wording import listed
from mealplanner.plans import portions, undoing
from mealplanner.plans.models import Change
from mealplanner.plans.undo_views import announce
from mealplanner.web.redirects import local_path
from mealplanner.web.spans import Span

_RELEASED_SALT = "mealplanner.shopping.sharing"
_NOT_YOURS = "That portion has been changed by its owner, or its day has passed, so it stays as it is."
_NOTHING = "Nothing to share: no planned meal of yours is one that a housemate still needs."


@require_POST
def share_days(request: UserRequest) -> HttpResponse:
    back = local_path(request.POST.get("next", "")) or reverse("households:home")
    try:
        span = Span.asked_for(request.POST, request.user.today())
        with undoing.recording(request.user) as change:
            shared = portions.share_days(request.user, span.first, span.last)
            change.what = in_words(shared)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        report(request, shared, back, change)
    return redirect(back)


@require_POST
def undo_sharing(request: UserRequest) -> HttpResponse:
    """For the Undo button of a page that an earlier release drew. No such link is made any more."""
    back = reverse("households:home")
    try:
        given, withdrawn, back = signing.loads(request.GET.get("change", ""), salt=_RELEASED_SALT)
        with undoing.recording(request.user):
            revised = portions.revise(request.user, take_back=given, give_again=withdrawn)
        if revised < len(given) + len(withdrawn):
            messages.warning(request, _NOT_YOURS)
    except signing.BadSignature:
        messages.error(request, "That can no longer be undone.")
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(back)


def in_words(shared: portions.Shared) -> str:
    count = len(shared.given)
    return f"Planned {count} portion{'s' * (count > 1)} for {listed(shared.names)}" if count else ""


def report(request: UserRequest, shared: portions.Shared, back: str, change: Change | None = None) -> None:
    if shared.given:
        announce(request, change or Change(), f"{in_words(shared)}.", back)
    elif not shared.refusals and not shared.occupied:
        messages.info(request, _NOTHING)
    report_left_out(request, shared)


def report_left_out(request: UserRequest, shared: portions.Shared) -> None:
    if shared.refusals:
        messages.error(request, f"Not shared: {' '.join(undoing.in_short(shared.refusals))}")
    if shared.occupied:
        reasons = " ".join(undoing.in_short([each.reason for each in shared.occupied]))
        messages.warning(request, f"Not shared: {reasons} You can replace it under Leftovers and sharing.")


def take_back(request: UserRequest, portion: int, back: str) -> None:
    with undoing.recording(request.user) as change:
        if not portions.revise(request.user, take_back=[portion]):
            raise ValidationError(_NOT_YOURS)
    announce(request, change, "The portion is out of their plan.", back)
