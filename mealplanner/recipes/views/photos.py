"""Adding, replacing and removing a photo, from wherever a recipe is shown."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from mealplanner.accounts.requests import UserRequest
from mealplanner.recipes import own_photos
from mealplanner.recipes.models import PhotoChange, Recipe
from mealplanner.recipes.photos import MAX_PHOTO_BYTES, PhotoError, prepare_photo
from mealplanner.recipes.views.lookup import readable_or_404
from mealplanner.web.errors import error_response
from mealplanner.web.limits import rate_limited
from mealplanner.web.redirects import local_path


def _way_back(request: UserRequest, recipe: Recipe) -> str:
    return local_path(request.GET.get("next", "")) or recipe.get_absolute_url()


def _announce(request: UserRequest, recipe: Recipe, change: PhotoChange, said: str) -> None:
    undo_url = reverse("recipes:undo_photo", args=[recipe.pk, change.pk])
    back = urlencode({"next": _way_back(request, recipe)})
    messages.success(request, said, extra_tags=f"undo:{undo_url}?{back}")


@require_POST
@rate_limited("recipe_photos")
def add(request: UserRequest, pk: int) -> HttpResponse:
    recipe, is_scripted = readable_or_404(request, pk), "HX-Request" in request.headers
    try:
        if not (uploads := request.FILES.getlist("photo")):
            raise PhotoError("Choose a photo first.")
        prepared = prepare_photo(uploads[0].read(MAX_PHOTO_BYTES + 1))
    except PhotoError as error:
        if is_scripted:
            return error_response(request, 400, str(error))
        messages.error(request, str(error))
    else:
        if change := own_photos.set_photo(request.user, recipe, prepared):
            done = "Photo replaced." if change.before else "Photo added."
            who = "Only you see it." if change.is_own or recipe.is_private else "Everyone here sees it."
            _announce(request, recipe, change, f"{done} {who}")
    return HttpResponseClientRefresh() if is_scripted else redirect(_way_back(request, recipe))


@require_POST
def remove(request: UserRequest, pk: int) -> HttpResponse:
    recipe = readable_or_404(request, pk)
    place = own_photos.Place.of(request.user, recipe)
    # A doubled tap or a stale tab must not take a photo that the person was not looking at.
    if request.POST.get("shown", place.name) != place.name:
        messages.info(request, "That photo had already been replaced or removed.")
    elif change := own_photos.set_photo(request.user, recipe, None):
        _announce(request, recipe, change, "Photo removed.")
    else:
        messages.info(request, "There is no photo of yours to remove.")
    return redirect(_way_back(request, recipe))


@require_POST
def undo(request: UserRequest, pk: int, change: int) -> HttpResponse:
    recipe, found = readable_or_404(request, pk), PhotoChange.objects.filter(pk=change).first()
    if found is None:
        messages.info(request, "That has been undone already, or is too long ago to undo.")
    elif found.user_id != request.user.pk:
        raise Http404
    else:
        said = "The earlier photo is back." if found.before else "The photo was taken off again."
        try:
            own_photos.undo(found)
            messages.success(request, said)
        except own_photos.CannotUndo as error:
            messages.error(request, str(error))
    return redirect(_way_back(request, recipe))
