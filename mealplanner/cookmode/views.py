from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import capfirst
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.cookmode.page import is_dish, page_of
from mealplanner.plans import entries, undoing
from mealplanner.plans.models import Entry
from mealplanner.plans.undo_views import announce
from mealplanner.web.disk import unless_full
from mealplanner.web.prefetch import is_prefetch
from mealplanner.web.redirects import local_path
from recommender import feedback

_PAGES_WITH_DISHES = ("/days/", "/week/", "/diary/")


@require_safe
@never_cache
def cook(request: UserRequest, pk: int) -> HttpResponse:
    entry = _own_entry(request, pk)
    if not is_dish(entry):
        return redirect("panel:day", entry.day)
    is_seen = request.method == "GET" and not is_prefetch(request)
    if is_seen and (recipe := entry.readable_recipe):
        with unless_full("a view"):
            feedback.record(request.user.pk, recipe.pk, "view")
    page = page_of(entry, with_method="method" in request.GET)
    return render(request, "cookmode/cook.html", page | {"back": _way_back(request, entry)})


@require_POST
def eaten(request: UserRequest, pk: int) -> HttpResponse:
    entry = _own_entry(request, pk)
    back = _way_back(request, entry)
    if entry.day > request.user.today():
        messages.error(request, "That meal is still to come. Move it to today, and then mark it as eaten.")
        return redirect(back)
    with undoing.recording(request.user) as change:
        entries.set_status(entry, Entry.Status.EATEN)
    return announce(request, change, f"{capfirst(entry.title)} is marked as eaten.", back)


def _own_entry(request: UserRequest, pk: int) -> Entry:
    return get_object_or_404(Entry.objects.of(request.user.pk).select_related("recipe", "user"), pk=pk)


def _way_back(request: UserRequest, entry: Entry) -> str:
    """To the planner, the week or the diary: whichever the dish was opened from."""
    if given := local_path(request.GET.get("next", "")):
        return given
    own_site, referrer = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    came_from = local_path(urlsplit(referrer).path) if referrer.startswith(own_site) else ""
    return came_from if came_from.startswith(_PAGES_WITH_DISHES) else reverse("panel:day", args=[entry.day])
