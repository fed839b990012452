"""Each change is announced with a way back. The steps wait in the session, so no weight shows in a URL."""

import datetime as dt
import secrets
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import records
from mealplanner.foods import personal
from mealplanner.plans import entries
from mealplanner.plans.models import Entry

_SESSION_KEY = "diary_undo"
_KEPT = 10

Step = tuple[Any, ...]  # a kind that `_take` knows, then its arguments, all fit for JSON


def announce(request: UserRequest, text: str, back: str, *steps: Step) -> HttpResponse:
    key = secrets.token_hex(8)
    waiting = list(request.session.get(_SESSION_KEY, {}).items())[1 - _KEPT :]
    request.session[_SESSION_KEY] = dict(waiting) | {key: {"back": back, "steps": steps}}
    messages.success(request, text, extra_tags=f"undo:{reverse('diary:undo', args=[key])}")
    return redirect(back)


@require_POST
def undo(request: UserRequest, key: str) -> HttpResponse:
    waiting = dict(request.session.get(_SESSION_KEY, {}))
    change = waiting.pop(key, None)
    if change is None:
        messages.info(request, "That has been undone already, or is too long ago to undo.")
        return redirect("diary:home")
    try:
        with transaction.atomic():
            for step in change["steps"]:
                _take(request.user, *step)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        request.session[_SESSION_KEY] = waiting
        messages.success(request, "Undone.")
    return redirect(change["back"])


def _take(user: User, kind: str, subject: Any, value: Any = None) -> None:
    if kind == "weight":
        records.set_weight(user, dt.date.fromisoformat(subject), value)
    elif kind == "forgotten":
        personal.set_forgotten(user, subject, value)
    elif kind == "label":
        personal.revert_label(user, subject, *value)
    elif entry := Entry.objects.filter(user=user, pk=subject).first():
        if kind == "status":
            entries.set_status(entry, value)
        elif kind == "amount":
            entries.change(entry, **value)
        else:
            {"remove": entries.remove, "restore": entries.restore}[kind](entry)
