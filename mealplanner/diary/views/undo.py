"""The diary's own address for the one undo."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary.models import Weight
from mealplanner.plans import undo_views, undoing
from mealplanner.plans.models import Change, Entry
from mealplanner.plans.recording import Edit, state_of

Step = tuple[Any, ...]  # a kind, its subject and, for most kinds, the value to go back to


def announce_change(request: UserRequest, change: Change, text: str, back: str) -> HttpResponse:
    return undo_views.announce(request, change, text, back, route="diary:undo")


def announce(request: UserRequest, text: str, back: str, *steps: Step) -> HttpResponse:
    """For a caller that has made its change outside `undoing.recording`, and names the way back itself."""
    user = request.user
    change = Change(user=user, what=text.removesuffix("."))
    for kind, subject, *values in steps:
        if kind == "weight":
            now = Weight.objects.filter(user=user, day=subject).values_list("kilograms", flat=True).first()
            change.steps.append([kind, subject, *values, now])
        elif kind == "forgotten":
            change.steps += [[kind, pk, *values] for pk in subject]
        elif kind == "label":
            change.steps.append([kind, subject, *values[0]])
        elif entry := Entry.objects.filter(user=user, pk=subject).first():
            value = values[0] if values else None
            before = {"status": {"status": value}, "amount": value}.get(kind) or {"removed": kind == "remove"}
            change.edits.append(Edit(entry=subject, before=before, after=state_of(entry)))
    change.save()
    return announce_change(request, change, text, back)


@require_POST
def undo(request: UserRequest, key: str) -> HttpResponse:
    """`key` is the change's id."""
    if key.isdigit() and len(key) < 19 and request.user.plan_changes.filter(pk=key).exists():
        return undo_views.undo(request, int(key))
    messages.info(request, undoing.ALREADY)
    return redirect("diary:home")
