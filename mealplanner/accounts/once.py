"""A form that is sent twice, by a doubled tap or a reload, does its work once.

A form takes part by holding `{% request_key %}`. The same key with other answers is another request, so a
page that was gone back to can still be used.
"""

import hashlib
import secrets
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from mealplanner.accounts.middleware import deleted_meanwhile
from mealplanner.accounts.models import Submission
from mealplanner.accounts.requests import user_of
from mealplanner.web.errors import error_response
from mealplanner.web.middleware import Handler
from mealplanner.web.seats import standing_aside

FIELD = "request_key"
REMEMBERED_FOR = timedelta(minutes=10)
LONGEST_WAIT_SECONDS = 30.0
_PAUSE_SECONDS = 0.1
_DOUBLED_TAP = timedelta(seconds=5)

View = TypeVar("View", bound=Callable[..., Any])


def stores_request_key(view: View) -> View:
    """For a view that keeps the key with what it makes, and so can tell whether that was undone since."""
    view.stores_request_key = True  # type: ignore[attr-defined]
    return view


def secret_for(request: HttpRequest) -> str:
    """A new secret, which a repeat of this request gets too: it can be shown again without being stored."""
    if not request.POST.get(FIELD):
        return secrets.token_hex(32)
    salt = f"secret of a request {user_of(request).times_withdrawn}"  # a withdrawn one must not come back
    return salted_hmac(salt, _identity(request), algorithm="sha256").hexdigest()


class OnceMiddleware:
    """A repeat waits for the first, and is led where that was led.

    Only a redirect without an error counts as done. Any other answer, such as a form with its faults marked,
    is worked out again.
    """

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if claim := getattr(request, "submission", None):
            _settle(claim, request, response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_arguments: Any) -> HttpResponse | None:
        takes_part = request.POST.get(FIELD) and not hasattr(view, "stores_request_key")
        # htmx sends a form's fields for previews, which make nothing.
        if not takes_part or "HX-Request" in request.headers or not request.user.is_authenticated:
            return None
        user, key = user_of(request), hashlib.sha256(_identity(request)).hexdigest()
        user.submissions.filter(sent_at__lt=timezone.now() - REMEMBERED_FOR).delete()
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while True:
            try:
                submission, is_first = user.submissions.get_or_create(request_key=key)
            except IntegrityError as error:  # Django shows a middleware only the errors of views.
                if answer := deleted_meanwhile(request, error):
                    return answer
                raise
            if is_first:
                request.submission = submission  # type: ignore[attr-defined]
                return None
            if submission.led_to:
                return _repeated(submission, request)
            if time.monotonic() > deadline:
                return error_response(request, 409, "This form is still being saved. Reload in a moment.")
            with standing_aside():
                time.sleep(_PAUSE_SECONDS)


def _identity(request: HttpRequest) -> bytes:
    fields = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
    digest = hashlib.sha256(ascii((request.user.pk, request.get_full_path(), fields)).encode())
    for name in sorted(request.FILES):
        for file in request.FILES.getlist(name):
            digest.update(ascii((name, file.name, file.size)).encode())
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.digest()


def _waiting_messages(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    waiting = [[each.level, str(each.message), each.extra_tags or ""] for each in storage]
    storage.used = False  # they are still to be shown
    return waiting


def _settle(claim: Submission, request: HttpRequest, response: HttpResponse) -> None:
    row = Submission.objects.filter(pk=claim.pk)
    if isinstance(response, HttpResponseRedirect):
        said = _waiting_messages(request)
        if all(level < messages.ERROR for level, *_ in said):
            if request.session.modified:  # the page that a waiting repeat is led to may read it
                request.session.save()
            row.update(led_to=response.url, said=said)
            return
    row.delete()


def _repeated(first: Submission, request: HttpRequest) -> HttpResponse:
    """The browser has dropped the first answer, and with it the cookie that held the messages."""
    waiting = _waiting_messages(request)
    for message in first.said:
        if message not in waiting:
            messages.add_message(request, *message)
    if timezone.now() - first.sent_at > _DOUBLED_TAP:
        messages.info(request, "That form had been sent already, so it counted once.")
    return HttpResponseRedirect(first.led_to)
