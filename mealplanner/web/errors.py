"""Errors as JSON under /api/, and as a page elsewhere."""

import re
import sys
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.exceptions import (
    DisallowedHost,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
    ValidationError,
)
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from mealplanner.web import disk
from mealplanner.web.dates import parse_day

if TYPE_CHECKING:
    from rest_framework.response import Response

_DATE_IN_PATH = re.compile(r"/([0-9]{1,4}[-.][0-9]{1,2}[-.][0-9]{1,4})/")

HEADINGS = {
    400: "That request could not be read",
    403: "This page is not open to you",
    404: "There is nothing here",
    429: "Please wait a moment",
    500: "Something went wrong",
    503: "Back in a moment",
}


class Busy(ValidationError):
    """A refusal that is no fault of the request, which can be sent again after `seconds`."""

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


def error_response(request: HttpRequest, status: int, message: str, heading: str = "") -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    # The pages' own scripts ask for JSON, and show the words of an outage.
    if request.headers.get("HX-Request") or (
        status == 503 and request.headers.get("Accept") == "application/json"
    ):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    context = {"heading": heading or HEADINGS.get(status, HTTPStatus(status).phrase), "message": message}
    # Without the request the page has no menus, but needs neither the session nor the database.
    with_menus = status < 500 and hasattr(request, "user")
    return HttpResponse(
        render_to_string("web/error.html", context, request if with_menus else None), status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "This site is not set up for this address. Its admin can set MEALPLANNER_URL."
    elif isinstance(exception, RequestDataTooBig):
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 1024**2
        message = f"The request is too large: apart from its files, it can be at most {most:g} MB."
    elif isinstance(exception, TooManyFilesSent):
        message = f"Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files at once, or zip them first."
    elif isinstance(exception, TooManyFieldsSent):
        message = f"The request has too many fields: the limit is {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,}."
    else:
        message = "The request is malformed."
    return error_response(request, 400, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, str(exception) or "Your account is not allowed to do this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(request, 403, f"The form is out of date. Go back, reload and try again. ({reason})")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if written := _DATE_IN_PATH.search(request.path):
        try:
            parse_day(written[1])
        except ValueError as error:
            return error_response(request, 404, f"{written[1]} is not a day that can be opened. {error}")
    return error_response(request, 404, "It may have been removed, or belong to someone else.")


def server_error(request: HttpRequest) -> HttpResponse:
    is_outage = isinstance(sys.exception(), OperationalError | InterfaceError)
    # PostgreSQL stops when its log cannot grow, and often shares a disk with the data folder.
    if disk.is_disk_full(sys.exception()) or (is_outage and disk.is_full(settings.DATA_DIR)):
        # 503 and not 507: clients keep a change that meets an outage, and send it again.
        response = error_response(request, 503, disk.FULL, "The disk is full")
        response["Retry-After"] = "60"
        return response
    if is_outage:
        response = error_response(request, 503, "The database is not answering. Please try again shortly.")
        response["Retry-After"] = "5"
        return response
    return error_response(request, 500, "The fault has been logged. Please try again.")


def api_exception_handler(error: Exception, context: dict[str, Any]) -> "Response | None":
    """Like DRF's own, but Django's ValidationError is a 400 too, so that services need not know DRF."""
    # DRF reads the settings that name this module, and workers have no use for it.
    from rest_framework import exceptions
    from rest_framework.response import Response
    from rest_framework.views import exception_handler

    if isinstance(error, Busy):
        return Response({"detail": error.message}, status=429, headers={"Retry-After": str(error.seconds)})
    if isinstance(error, ValidationError):
        by_field = hasattr(error, "error_dict")
        error = exceptions.ValidationError(
            error.message_dict if by_field else {"detail": " ".join(error.messages)}
        )
    return exception_handler(error, context)
