from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict

from mealplanner.web.errors import error_response

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        return response

    return middleware


def _holds_nul(values: QueryDict) -> bool:
    return any("\0" in name or "\0" in "".join(texts) for name, texts in values.lists())


def refuse_nul_characters(get_response: Handler) -> Handler:
    """PostgreSQL cannot store or compare NUL, so no view should ever see one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or _holds_nul(request.GET) or _holds_nul(request.POST):
            return error_response(request, 400, "Text cannot contain NUL characters.")
        return get_response(request)

    return middleware
