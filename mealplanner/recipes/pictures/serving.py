"""Drawings by their address. The address holds the whole picture, so they are served like static files."""

from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.urls import get_script_prefix
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page

from mealplanner.recipes.pictures.drawing import draw
from mealplanner.recipes.pictures.picture import COVERED, Picture
from mealplanner.web.middleware import Handler

_FOLDER = "pictures/"
_WEEK = 7 * 24 * 3600


def drawing_src(code: str) -> str:
    return f"{get_script_prefix()}{_FOLDER}{code or COVERED}.svg"


def serve_drawings(get_response: Handler) -> Handler:
    """Ahead of sessions and rate limits, which would cost a page of cards several queries for each."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD") or not request.path_info.startswith(f"/{_FOLDER}"):
            return get_response(request)
        picture = Picture.from_code(request.path_info.removeprefix(f"/{_FOLDER}").removesuffix(".svg"))
        return _drawn(request, picture) if picture else HttpResponseNotFound()

    return middleware


@gzip_page
@cache_control(public=True, max_age=_WEEK)
def _drawn(request: HttpRequest, picture: Picture) -> HttpResponse:
    return HttpResponse(draw(picture), content_type="image/svg+xml")
