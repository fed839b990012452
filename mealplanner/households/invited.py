"""An invitation that was opened by someone who is not signed in."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import resolve

from mealplanner.accounts import destination
from mealplanner.accounts.requests import UserRequest
from mealplanner.households import membership
from mealplanner.households.models import Invitation


def waiting_secret(request: HttpRequest) -> str:
    path = destination.of(request)
    page = resolve(path) if path else None
    return page.kwargs["secret"] if page and page.view_name == "households:join" else ""


def accept_waiting(request: UserRequest) -> None:
    """The sign-up page has said what joining shares, and has a button for not joining."""
    secret = waiting_secret(request)
    if not secret:
        return
    destination.take(request)
    if "alone" in request.POST:
        return
    try:
        member = membership.join(request.user, secret)
    except ValidationError as error:
        messages.warning(request, f"Your account is made, but you have not joined. {error.messages[0]}")
    else:
        messages.success(request, f"You have joined {member.household.name}.")


def waiting_invitation(request: HttpRequest) -> dict[str, Callable[[], Invitation | None]]:
    """A context processor, for the pages before sign-in."""

    def found() -> Invitation | None:
        secret = waiting_secret(request)
        return membership.invitation_for(secret) if secret else None

    return {"household_invitation": found}
