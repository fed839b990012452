import json
from dataclasses import asdict

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.offline.files import site_version, static_files
from mealplanner.offline.pages import last_opened, pages_to_store
from mealplanner.recipes.pictures.serving import drawing_src


@login_not_required
@require_safe
@never_cache
def worker(request: HttpRequest) -> HttpResponse:
    """Its text changes with the site, which is how a browser learns of a new version."""
    files = [static(name) for name in static_files()]
    site = json.dumps({"version": site_version(), "files": files, "standIn": drawing_src("")})
    script = f'import {{ start }} from "{static("js/offline/worker.js")}";\n\nstart({site});\n'
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")


@login_not_required
@require_safe
def no_connection(request: HttpRequest) -> HttpResponse:
    """It stays stored after a sign-out, so it is made without the request."""
    return HttpResponse(render_to_string("offline/no_connection.html"))


@require_safe
@never_cache
def pages(request: UserRequest) -> HttpResponse:
    opened = last_opened(request.GET.getlist("opened"), request.user.today())
    return JsonResponse(
        {
            "person": request.user.mark,
            "version": site_version(),
            "opened": list(opened),
            "pages": [asdict(page) for page in pages_to_store(request.user, opened.values())],
        }
    )


@require_safe
@never_cache
def session(request: UserRequest) -> HttpResponse:
    """For changes that have waited: the token of the page that made them may be out of date."""
    return JsonResponse({"person": request.user.mark, "token": get_token(request)})
