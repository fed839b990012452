"""The Undo button of pages that work without a script."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.plans import undoing
from mealplanner.plans.models import Change
from mealplanner.web.actions import next_url, undo_tag


def announce(request: UserRequest, change: Change, text: str, back: str, route: str = "undo") -> HttpResponse:
    """Says what was done, with its Undo, on the page `back`."""
    if change.pk:
        Change.objects.filter(pk=change.pk).update(back=back)
    tag = undo_tag(route, change.pk) if change.pk else ""
    messages.success(request, undoing.with_followers(text, change), extra_tags=tag)
    if change.notes:
        messages.warning(request, " ".join(undoing.in_short(change.notes)))
    return redirect(back)


@require_POST
def undo(request: UserRequest, pk: int, home: str = "panel:today") -> HttpResponse:
    change = get_object_or_404(request.user.plan_changes.all(), pk=pk)
    undone = undoing.undo(change)
    level = messages.WARNING if undone.left else messages.SUCCESS if undone.is_done else messages.INFO
    messages.add_message(request, level, " ".join([undone.message, *undoing.in_short(undone.left)]))
    return redirect(next_url(request, change.back or home))
