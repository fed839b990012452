from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict

from mealplanner.web.errors import error_response

Handler = Callable[[HttpRequest], HttpResponse]


def client_address(get_response: Handler) -> Handler:
    """Takes the address that the outermost proxy saw. Entries before it are only the client's claims."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.TRUSTED_PROXIES:
            hops = request.headers.get("X-Forwarded-For", "").split(",")
            with suppress(IndexError, ValueError):
                request.META["REMOTE_ADDR"] = str(ip_address(hops[-settings.TRUSTED_PROXIES].strip()))
        return get_response(request)

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        return response

    return middleware


def _holds_nul(values: QueryDict) -> bool:
    return any("\0" in name or "\0" in "".join(texts) for name, texts in values.lists())


def refuse_unusable_input(get_response: Handler) -> Handler:
    """No view sees an oversized body, or a NUL, which PostgreSQL can neither store nor compare."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        around_files = settings.FORM_BYTES if request.content_type == "multipart/form-data" else 0
        if not length.isdecimal() or int(length[:20]) > settings.LARGEST_REQUEST + around_files:
            limit = settings.LARGEST_REQUEST // 1024**2
            return error_response(request, 413, f"A request can be at most {limit:,} MB.")
        if "\0" in request.path or _holds_nul(request.GET) or _holds_nul(request.POST):
            return error_response(request, 400, "Text cannot contain NUL characters.")
        return get_response(request)

    return middleware
