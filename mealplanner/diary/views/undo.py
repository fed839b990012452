"""The diary's own address for the one undo."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.plans import undo_views, undoing
from mealplanner.plans.models import Change


def announce_change(request: UserRequest, change: Change, text: str, back: str) -> HttpResponse:
    return undo_views.announce(request, change, text, back, route="diary:undo")


@require_POST
def undo(request: UserRequest, key: str) -> HttpResponse:
    """`key` is the change's id."""
    if key.isdigit() and len(key) < 19 and request.user.plan_changes.filter(pk=key).exists():
        return undo_views.undo(request, int(key))
    messages.info(request, undoing.ALREADY)
    return redirect("diary:home")
