"""Pages that a browser fetches ahead, so that they are there without a connection."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page

from mealplanner.web.middleware import Handler


def is_prefetch(request: HttpRequest) -> bool:
    """Such a page has not been looked at."""
    return request.headers.get("Purpose") == "prefetch"


def compress_prefetched(get_response: Handler) -> Handler:
    """There are about a hundred of them, and nobody asked to spend mobile data on them."""
    compressed = gzip_page(get_response)

    def middleware(request: HttpRequest) -> HttpResponse:
        return compressed(request) if is_prefetch(request) else get_response(request)

    return middleware
