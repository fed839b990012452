"""Sharing meals from a page: what the person is told, and its undo."""

from urllib.parse import urlencode

from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.plans import portions
from mealplanner.shopping.dates import Span
from mealplanner.web.redirects import local_path

_SALT = "mealplanner.shopping.sharing"
_REFUSALS_SHOWN = 3
_NOT_YOURS = "That portion has been changed by its owner, or its day has passed, so it stays as it is."


@require_POST
def share_days(request: UserRequest) -> HttpResponse:
    back = local_path(request.POST.get("next", "")) or reverse("households:home")
    try:
        span = Span.asked_for(request.POST, request.user.today())
        report(request, portions.share_days(request.user, span.first, span.last), back)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(back)


@require_POST
def undo_sharing(request: UserRequest) -> HttpResponse:
    back = reverse("households:home")
    try:
        given, withdrawn, back = signing.loads(request.GET.get("change", ""), salt=_SALT)
        if portions.revise(request.user, take_back=given, give_again=withdrawn) < len(given) + len(withdrawn):
            messages.warning(request, _NOT_YOURS)
    except signing.BadSignature:
        messages.error(request, "That can no longer be undone.")
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(back)


def report(request: UserRequest, shared: portions.Shared, back: str) -> None:
    if shared.given:
        count = len(shared.given)
        text = f"Planned {count} portion{'s' * (count > 1)} for {', '.join(shared.names)}."
        undo = _undo([portion.pk for portion in shared.given], shared.replaced, back)
        messages.success(request, text, extra_tags=undo)
    if shared.refusals:
        unshown = len(shared.refusals) - _REFUSALS_SHOWN
        rest = f" And {unshown} more." if unshown > 0 else ""
        messages.error(request, f"Not shared: {' '.join(shared.refusals[:_REFUSALS_SHOWN])}{rest}")
    elif not shared.given:
        messages.info(
            request, "Nothing to share: no planned meal of yours is one that a housemate still needs."
        )


def take_back(request: UserRequest, portion: int, back: str) -> None:
    if not portions.revise(request.user, take_back=[portion]):
        raise ValidationError(_NOT_YOURS)
    messages.success(request, "The portion is out of their plan.", extra_tags=_undo([], [portion], back))


def _undo(given: list[int], withdrawn: list[int], back: str) -> str:
    change = signing.dumps([given, withdrawn, back], salt=_SALT, compress=True)
    return f"undo:{reverse('shopping:undo_sharing')}?{urlencode({'change': change})}"
